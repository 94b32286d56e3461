#pragma once

#include "plant_store.h"

#include <grassbake/cut_cache.h>
#include <grassbake/grass.h>

namespace grassbake {

/// What the shaders are told of a frame.
struct FrameConstants {
    glsl::FrameState frame;
    std::vector<glsl::ViewState> views;
    std::vector<glsl::LayerState> layers;
    std::vector<glsl::TramplerState> tramplers;
};

/// Every Vulkan object that Grass owns, and the commands on them. The shaders in shaders/runtime say what each buffer
/// holds. Each view has a descriptor set for each frame in flight, and frames take those slots in turn.
class GrassResources {
public:
    GrassResources(const HostDevice& device, const GrassLimits& limits, size_t cutTableBytes);

    [[nodiscard]] BladeMaterial createMaterial(const RenderTarget& target) const;
    /// Points a slot's sets at the host's images, and at `plants`, which may be null.
    void bindImages(const Frame& frame, const PlantStore* plants, uint32_t slot) const;
    /// Reads a finished frame's results and zeroes them, since a later frame may not cull the view.
    [[nodiscard]] glsl::CullResults takeResults(uint32_t slot, uint32_t view) const;

    [[nodiscard]] const gpu::Context& context() const { return gpu_; }
    [[nodiscard]] VkDescriptorSetLayout setLayout() const { return sets_.layout; }
    [[nodiscard]] VkDescriptorSet set(uint32_t slot, uint32_t view) const { return sets_.sets[setIndex(slot, view)]; }
    [[nodiscard]] CulledBuffers culled(uint32_t view) const { return {views_.at(view).blades, views_[view].results}; }
    [[nodiscard]] VkBuffer chunks() const { return chunks_; }
    [[nodiscard]] std::span<std::byte> staging() const { return staging_.mapped; }
    [[nodiscard]] size_t allocatedBytes() const { return allocatedBytes_; }

    // grass_commands.cpp
    /// The uploads of a frame go between these two.
    void beginUploads(VkCommandBuffer commands);
    void endUploads(VkCommandBuffer commands) const;
    void upload(VkCommandBuffer commands, uint32_t slot, const Delivery& delivery) const;
    void upload(VkCommandBuffer commands, const CutCache& cache, const CutCache::Changes& changes) const;
    void upload(VkCommandBuffer commands, const FrameConstants& constants) const;
    void cull(VkCommandBuffer commands, uint32_t slot, uint32_t view, const View& sight, uint32_t chunkCount,
              Timestamp picked) const;
    void bindCamera(VkCommandBuffer commands, uint32_t slot, uint32_t view, const DrawCamera& camera) const;
    /// These two bind the pipelines of `material`, or if that is null, draw with the host's.
    void drawBlades(VkCommandBuffer commands, uint32_t view, const BladeMaterial* material, bool hasNearShadow) const;
    void drawPlants(VkCommandBuffer commands, uint32_t view, const PlantStore& plants, const BladeMaterial* material,
                    bool hasCuts) const;

private:
    struct ViewBuffers {
        gpu::Buffer queue;
        gpu::Buffer blades;
        gpu::Buffer results;
    };
    /// The head of the Queue buffer in cull.glsl.
    struct QueueHead {
        VkDispatchIndirectCommand workgroups{0, 0, 1};
        uint32_t batchCount = 0;
        uint32_t visibleChunks = 0;
        uint32_t padding = 0;
    };

    /// The largest alignment that Vulkan lets a device require of a buffer descriptor's offset.
    static constexpr size_t kAlignment = 256;
    static_assert(sizeof(glsl::FrameState) <= 2 * kAlignment && sizeof(glsl::ViewState) <= kAlignment &&
                  sizeof(glsl::CullResults) <= kAlignment);
    /// One buffer holds a frame's FrameState, each ViewState, and then the LayerStates, which begin at the offset that
    /// one more view would have.
    [[nodiscard]] static size_t viewStateOffset(size_t view) { return (2 + view) * kAlignment; }
    /// For each LOD in turn, the triangles of one run of blades.
    [[nodiscard]] static std::vector<uint16_t> runIndices();
    [[nodiscard]] size_t setIndex(uint32_t slot, uint32_t view) const;

    void createBuffers(const GrassLimits& limits, size_t cutTableBytes);
    void createSets(uint32_t framesInFlight);
    /// Binds `pipeline`, unless it is `bound` already.
    void switchTo(VkCommandBuffer commands, VkPipeline pipeline, VkPipeline& bound) const;
    void bindSet(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t slot, uint32_t view) const;

    const gpu::Context gpu_;
    const SlotLayout stagingLayout_;
    size_t allocatedBytes_ = 0;
    bool initialised_ = false;

    gpu::Buffer constants_, tramplers_;
    gpu::Buffer staging_, chunks_, pageList_, pool_;
    gpu::Buffer cutTable_, cutCells_;
    gpu::Buffer masks_, sums_, pyramid_; ///< scratch, which views use in turn
    gpu::Buffer indices_;
    gpu::Buffer readback_; ///< the results of each set's cull
    std::vector<ViewBuffers> views_;
    gpu::Texture placeholder_; ///< bound, and never read, where the host gives no image
    gpu::Owned<VkSampler> nearest_, repeating_, comparing_;

    gpu::DescriptorSets sets_;
    gpu::Owned<VkPipelineLayout> layout_;
    gpu::Owned<VkPipeline> upload_, buildPyramid_, buildPyramidMultisampled_, cullChunks_, cullBlades_, poseBlades_,
        listDraws_;
};

} // namespace grassbake
