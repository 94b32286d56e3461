#pragma once

#include "preview/preview.h"

namespace grassbake {

/// The images that a preview draws into, and the way from their radiance to an sRGB picture.
class Picture {
public:
    Picture(const Device& device, const PreviewOptions& options);

    /// Throws Error for a size that it cannot draw.
    void resize(VkExtent2D size);

    [[nodiscard]] const RenderTarget& target() const { return target_; }
    [[nodiscard]] const gpu::Texture& depth() const { return depth_; }
    [[nodiscard]] const gpu::Texture& finished() const { return finished_; }
    [[nodiscard]] double aspect() const {
        return static_cast<double>(finished_.extent.width) / finished_.extent.height;
    }

    // A frame has two passes into target(), between which depth() can be sampled.
    void beginFirstPass(VkCommandBuffer commands) const;
    void endFirstPass(VkCommandBuffer commands) const;
    void beginSecondPass(VkCommandBuffer commands) const;
    /// Ends the second pass and fills finished(). An `exposure` of 0 passes values through.
    void finish(VkCommandBuffer commands, float exposure) const;

    /// finished(), as 8-bit RGB. Waits for the device.
    [[nodiscard]] Image read() const;
    /// As Preview::readMotion(). `toClipBefore` takes this frame's clip space to the last one's.
    [[nodiscard]] Image readMotion(const glm::dmat4& toClipBefore, bool cameraAlone) const;

private:
    /// The texels of an image of four bytes each. It is in `layout` before and after.
    [[nodiscard]] gpu::Buffer download(const gpu::Texture& texture, VkImageLayout layout) const;
    [[nodiscard]] const gpu::Texture* motion() const { return target_.motionAttachment > 0 ? &motion_ : nullptr; }
    [[nodiscard]] bool multisamples() const { return target_.samples != VK_SAMPLE_COUNT_1_BIT; }
    [[nodiscard]] const gpu::Texture& color() const { return multisamples() ? samples_ : radiance_; }

    const Device& device_;
    const gpu::Context& gpu_;
    const RenderTarget target_;
    const uint32_t supersampling_;
    gpu::Owned<VkSampler> sampler_;
    gpu::DescriptorSets set_;
    gpu::Owned<VkPipelineLayout> layout_;
    gpu::Owned<VkPipeline> toneMap_;
    gpu::Texture samples_, depth_, radiance_, motion_, finished_;
};

} // namespace grassbake
