#pragma once

#include "plant_store.h"

#include <grassbake/cut_cache.h>
#include <grassbake/grass.h>

#include <future>

namespace grassbake {

/// What the shaders are told of a frame.
struct FrameConstants {
    glsl::FrameState frame;
    std::vector<glsl::ViewState> views;
    std::vector<glsl::LayerState> layers;
    std::array<std::vector<glsl::TramplerState>, 2> tramplers; ///< now, and before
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
    [[nodiscard]] size_t pageListOffset() const { return pageListOffset_; }
    /// All that reads the runtime's memory on the queue that updates it.
    [[nodiscard]] gpu::Access readers() const;

    // grass_commands.cpp
    /// The uploads of a frame go between these two.
    void beginUploads(VkCommandBuffer commands);
    void endUploads(VkCommandBuffer commands) const;
    void upload(VkCommandBuffer commands, const Delivery& delivery) const;
    void upload(VkCommandBuffer commands, const CutCache& cache, const CutCache::Changes& changes) const;
    void upload(VkCommandBuffer commands, const FrameConstants& constants) const;
    void cull(VkCommandBuffer commands, uint32_t slot, uint32_t view, const View& sight, uint32_t chunkCount,
              Timestamp picked) const;
    void bindCamera(VkCommandBuffer commands, uint32_t slot, uint32_t view, const DrawCamera& camera,
                    bool isMultiview) const;
    /// These two bind the pipelines of `material`, or if that is null, draw with the host's.
    void drawBlades(VkCommandBuffer commands, uint32_t view, const BladeMaterial* material, bool hasNearShadow) const;
    void drawPlants(VkCommandBuffer commands, uint32_t view, const PlantStore& plants, const BladeMaterial* material,
                    bool hasCuts) const;

private:
    struct ViewBuffers {
        gpu::Buffer blades;
        gpu::Buffer results;
    };
    /// The start of the Scratch of scratch.glsl, as each cull must find it.
    struct ScratchHead {
        VkDispatchIndirectCommand batchGroups{0, 0, 1};
        uint32_t counts[5]{};
    };
    /// In the Results of cull.glsl.
    static constexpr size_t kBladeGroupsOffset =
        sizeof(glsl::CullResults) + sizeof(glsl::PlantDraw) * glsl::kMaxResidentPlants * glsl::kLodCount;
    static constexpr size_t kTramplersBytes = glsl::kMaxPresses * sizeof(glsl::TramplerState);

    /// One buffer holds the tramplers of both moments, the FrameState, each ViewState, and then the LayerStates, which
    /// begin at the offset that one more view would have. Each is aligned as far as any device requires.
    static constexpr size_t kStateBytes = 768;
    static_assert(sizeof(glsl::FrameState) <= kStateBytes && sizeof(glsl::ViewState) <= kStateBytes);
    static constexpr size_t kFrameStateOffset = 2 * kTramplersBytes;
    [[nodiscard]] static size_t viewStateOffset(size_t view) { return kFrameStateOffset + (1 + view) * kStateBytes; }
    /// For each draw in turn, the triangles of one run of blades.
    [[nodiscard]] static std::vector<uint16_t> runIndices();
    [[nodiscard]] size_t setIndex(uint32_t slot, uint32_t view) const;

    /// With a cold driver cache, compiling pipelines is most of the time to the first picture.
    [[nodiscard]] std::launch launch() const { return gpu_.runJob ? std::launch::deferred : std::launch::async; }
    void createBuffers(const GrassLimits& limits);
    void createSets(uint32_t framesInFlight);
    /// Binds `pipeline`, unless it is `bound` already.
    void switchTo(VkCommandBuffer commands, VkPipeline pipeline, VkPipeline& bound) const;
    void bindSet(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t slot, uint32_t view) const;

    const gpu::Context gpu_;
    const SlotLayout stagingLayout_;
    const size_t pageListOffset_; ///< in pool_
    const size_t cutTableBytes_;
    size_t allocatedBytes_ = 0;
    bool initialised_ = false;

    gpu::Buffer constants_, staging_, chunks_, pool_, cuts_, scratch_, indices_;
    gpu::Buffer readback_; ///< the results of each set's cull
    std::vector<ViewBuffers> views_;
    gpu::Texture placeholder_; ///< bound, and never read, where the host gives no image
    gpu::Owned<VkSampler> nearest_, repeating_, comparing_;

    gpu::DescriptorSets sets_, uploadSet_;
    gpu::Owned<VkPipelineLayout> layout_, uploadLayout_;
    gpu::Owned<VkPipeline> upload_, buildPyramid_, buildPyramidMultisampled_, cullChunks_, cullBlades_, orderBlades_,
        listDraws_, poseBlades_;
};

} // namespace grassbake
