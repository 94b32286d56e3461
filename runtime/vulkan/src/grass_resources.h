#pragma once

#include <grassbake/grass.h>

namespace grassbake {

/// The head of the Queue block in cull.glsl.
struct QueueHead {
    VkDispatchIndirectCommand workgroups{0, 0, 1};
    uint32_t batchCount = 0;
    uint32_t visibleChunks = 0;
    uint32_t padding = 0;
};

/// The constants of a frame go up in one piece: its FrameState, each ViewState, and then, as if at one view more, the
/// LayerStates. No device asks for a coarser alignment than this.
[[nodiscard]] constexpr size_t viewStateOffset(size_t view) {
    static_assert(sizeof(glsl::FrameState) <= 512 && sizeof(glsl::ViewState) <= 256);
    return 512 + 256 * view;
}

struct ViewBuffers {
    gpu::Buffer queue;
    gpu::Buffer blades;
    gpu::Buffer results;
};

/// Every Vulkan object that Grass owns. The shaders in shaders/runtime say what each buffer holds.
class GrassResources {
public:
    GrassResources(const gpu::Context& gpu, const GrassLimits& limits, size_t cutTableBytes);

    [[nodiscard]] BladeMaterial createMaterial(const gpu::Context& gpu, const RenderTarget& target) const;
    /// Records what must be done once, before the first frame.
    void initialise(const gpu::Context& gpu, VkCommandBuffer commands) const;
    /// Points a view's set for `frameSlot` at the host's images.
    void bindImages(const gpu::Context& gpu, const Frame& frame, uint32_t frameSlot, uint32_t view) const;
    [[nodiscard]] VkDescriptorSet set(uint32_t frameSlot, uint32_t view) const {
        return sets.sets[frameSlot * views.size() + view];
    }
    /// What a finished frame's cull found, and then zeros until the next cull that finds any blades.
    [[nodiscard]] glsl::CullResults takeResults(uint32_t frameSlot, uint32_t view) const;

    size_t allocatedBytes = 0;
    gpu::Buffer constants, tramplers;
    gpu::Buffer staging, chunks, pageList, pool;
    gpu::Buffer cutTable, cutCells;
    gpu::Buffer masks, sums, pyramid; ///< scratch, which views use in turn
    gpu::Buffer indices;
    gpu::Buffer readback; ///< the results of each view of each frame in flight
    std::vector<ViewBuffers> views;

    gpu::DescriptorSets sets;
    gpu::Owned<VkPipelineLayout> layout;
    gpu::Owned<VkPipeline> upload, buildPyramid, buildPyramidMultisampled, cullChunks, cullBlades, poseBlades;

private:
    void createBuffers(const gpu::Context& gpu, const GrassLimits& limits, size_t cutTableBytes);
    void createSets(const gpu::Context& gpu, uint32_t framesInFlight);

    gpu::Texture placeholder_; ///< bound, and never read, where the host gives no image
    gpu::Owned<VkSampler> nearest_, repeating_, comparing_;
};

} // namespace grassbake
