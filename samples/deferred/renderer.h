#pragma once

#include <grassbake/grass.h>

#include <array>

constexpr VkExtent2D kSize{640, 360};
constexpr uint32_t kCascades = 3;
constexpr uint32_t kShadowTexels = 1024;

/// A deferred renderer with reversed depth. A frame's view 0 is the camera's, and the rest are the cascades'.
class Renderer {
public:
    Renderer(const grassbake::gpu::Context& gpu, const grassbake::Grass& grass);

    /// The cascades, the depth prepass and the G-buffer. Nothing later reads the grass's buffers.
    void drawGrass(VkCommandBuffer commands, const grassbake::Frame& frame);
    /// Lights the G-buffer, blends it with the earlier frames, and copies the picture to pixels().
    void shade(VkCommandBuffer commands, const grassbake::Frame& frame);

    /// 8-bit sRGB and alpha, once the GPU has finished.
    [[nodiscard]] std::span<const std::byte> pixels() const { return pixels_.mapped; }

private:
    using Texture = grassbake::gpu::Texture;
    template <class Handle>
    using Owned = grassbake::gpu::Owned<Handle>;

    /// Moves images that have been sampled into attachments, and those back again.
    void beginWriting(VkCommandBuffer commands, const std::vector<const Texture*>& images) const;
    void endWriting(VkCommandBuffer commands, const std::vector<const Texture*>& images) const;
    /// Clears the colours, and the depth if there are none.
    void beginPass(VkCommandBuffer commands, VkExtent2D size, const std::vector<const Texture*>& colors,
                   VkImageView depth) const;
    void drawScreen(VkCommandBuffer commands, VkPipeline pipeline, const std::vector<const Texture*>& colors) const;

    const grassbake::gpu::Context& gpu_;
    const grassbake::Grass& grass_;
    uint32_t frameNumber_ = 0;
    glm::mat4 jitteredToClip_{1};

    Texture cascades_, depth_, albedo_, normal_, motion_, lit_, picture_;
    std::array<Texture, 2> history_;
    std::array<Owned<VkImageView>, kCascades> cascadeLayers_;
    Owned<VkSampler> nearest_, linear_, comparing_;
    grassbake::gpu::Buffer constants_, pixels_;
    grassbake::gpu::DescriptorSets screenSets_; ///< one for each history
    Owned<VkPipelineLayout> grassLayout_, screenLayout_;
    grassbake::BladeMaterial depthOnly_;
    Owned<VkPipeline> blades_, plants_, light_, taa_;
};
