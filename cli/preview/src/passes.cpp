#include "passes.h"

#include <screen.vert.h>

#include <array>

namespace grassbake {

void beginPass(const gpu::Context& gpu, VkCommandBuffer commands, const PassTargets& targets) {
    const auto attachment = [&](const gpu::Texture* texture, VkImageLayout layout) {
        return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = texture == nullptr ? VK_NULL_HANDLE : VkImageView{texture->view},
                                         .imageLayout = layout,
                                         .loadOp = targets.clearDepth ? VK_ATTACHMENT_LOAD_OP_CLEAR
                                                                      : VK_ATTACHMENT_LOAD_OP_LOAD,
                                         .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
    };
    std::array colors{attachment(targets.color, kColorTarget), attachment(targets.motion, kColorTarget)};
    auto& [color, motion] = colors;
    motion.clearValue.color.float32[0] = kNoMotion;
    if (targets.resolved != nullptr) {
        color.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
        color.resolveImageView = targets.resolved->view;
        color.resolveImageLayout = kColorTarget;
    }
    VkRenderingAttachmentInfo depth = attachment(targets.depth, kDepthTarget);
    depth.clearValue.depthStencil.depth = targets.clearDepth.value_or(0);

    const VkRect2D area{{}, (targets.color != nullptr ? targets.color : targets.depth)->extent};
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = area,
                               .layerCount = 1,
                               .colorAttachmentCount = targets.motion != nullptr  ? 2U
                                                       : targets.color != nullptr ? 1U
                                                                                  : 0U,
                               .pColorAttachments = colors.data(),
                               .pDepthAttachment = targets.depth != nullptr ? &depth : nullptr};
    gpu.vkCmdBeginRendering(commands, &info);
    const VkViewport viewport{0, 0, static_cast<float>(area.extent.width), static_cast<float>(area.extent.height),
                              0, 1};
    gpu.vkCmdSetViewport(commands, 0, 1, &viewport);
    gpu.vkCmdSetScissor(commands, 0, 1, &area);
}

gpu::Owned<VkPipeline> screenPipeline(const gpu::Context& gpu, VkPipelineLayout layout, const RenderTarget& target,
                                      std::span<const uint32_t> fragmentShader) {
    return gpu.createPipeline(
        {.layout = layout,
         .target = target,
         .shaders = {{VK_SHADER_STAGE_VERTEX_BIT, spirv_screen_vert}, {VK_SHADER_STAGE_FRAGMENT_BIT, fragmentShader}},
         .testsDepth = target.depthFormat != VK_FORMAT_UNDEFINED,
         .writesDepth = false});
}

void bindGraphics(const gpu::Context& gpu, VkCommandBuffer commands, VkPipeline pipeline, VkPipelineLayout layout,
                  const std::vector<VkDescriptorSet>& sets) {
    gpu.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    if (!sets.empty())
        gpu.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0,
                                    static_cast<uint32_t>(sets.size()), sets.data(), 0, nullptr);
}

} // namespace grassbake
