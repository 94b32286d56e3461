#pragma once

#include <grassbake/gpu.h>

#include <optional>

namespace grassbake {

constexpr VkImageLayout kUndefined = VK_IMAGE_LAYOUT_UNDEFINED;
constexpr VkImageLayout kSampled = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
constexpr VkImageLayout kColorTarget = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout kDepthTarget = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
constexpr VkImageUsageFlags kSampledDepth = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;

/// Marks a pixel that has no motion vector.
constexpr float kNoMotion = 1000;

/// Attachments in kColorTarget and kDepthTarget. Any may be null.
struct PassTargets {
    const gpu::Texture* color = nullptr;
    const gpu::Texture* resolved = nullptr;
    const gpu::Texture* motion = nullptr;
    const gpu::Texture* depth = nullptr;
    std::optional<float> clearDepth; ///< also clears the colour, to black, and the motion to kNoMotion
};

/// Begins dynamic rendering over the whole of the targets.
void beginPass(const gpu::Context& gpu, VkCommandBuffer commands, const PassTargets& targets);

/// For three vertices, which cover the picture wherever nothing has been drawn.
[[nodiscard]] gpu::Owned<VkPipeline> screenPipeline(const gpu::Context& gpu, VkPipelineLayout layout,
                                                    const RenderTarget& target,
                                                    std::span<const uint32_t> fragmentShader);

void bindGraphics(const gpu::Context& gpu, VkCommandBuffer commands, VkPipeline pipeline, VkPipelineLayout layout,
                  const std::vector<VkDescriptorSet>& sets);

} // namespace grassbake
