#include <grassbake/error.h>
#include <grassbake/gpu.h>

#include <algorithm>
#include <array>
#include <deque>

namespace grassbake::gpu {
namespace {

constexpr VkSpecializationMapEntry kWords[] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}, {3, 12, 4}};

Owned<VkShaderModule> createModule(const Context& gpu, std::span<const uint32_t> spirv) {
    return gpu.create(gpu.vkCreateShaderModule, gpu.vkDestroyShaderModule,
                      VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                               spirv.size_bytes(), spirv.data()});
}

VkPipelineShaderStageCreateInfo stageInfo(VkShaderStageFlagBits stage, VkShaderModule module,
                                          const VkSpecializationInfo* constants) {
    return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, module, "main", constants};
}

/// Of all the target's colour attachments. Throws Error if the device cannot draw into such a pass.
std::vector<VkFormat> colorFormatsOf(const Context& gpu, const GraphicsPipelineInfo& info) {
    const RenderTarget& target = info.target;
    std::vector<VkFormat> formats = target.otherColorFormats;
    if (target.colorFormat != VK_FORMAT_UNDEFINED) {
        if (std::cmp_less_equal(std::countr_one(info.writtenColors), formats.size()) && !gpu.independentBlend)
            throw Error(
                "render-target", "writing only some of the colour attachments needs Vulkan's independentBlend feature",
                "Enable it and set HostDevice::independentBlend, or draw in a pass with one colour attachment.");
        formats.insert(formats.begin(), target.colorFormat);
    }
    gpu.requireLimit("maxColorAttachments", gpu.properties.limits.maxColorAttachments, formats.size());
    return formats;
}

} // namespace

Owned<VkPipelineLayout> Context::createLayout(const std::vector<VkDescriptorSetLayout>& sets) const {
    const VkPushConstantRange constants{VK_SHADER_STAGE_ALL, 0, 128};
    return create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                  VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0,
                                             static_cast<uint32_t>(sets.size()), sets.data(), 1, &constants});
}

Owned<VkPipeline> Context::createPipeline(VkPipelineLayout layout, std::span<const uint32_t> computeShader,
                                          const char* label) const {
    const Owned<VkShaderModule> module = createModule(*this, computeShader);
    const uint32_t threads = std::bit_floor(std::min(
        {properties.limits.maxComputeWorkGroupInvocations, properties.limits.maxComputeWorkGroupSize[0], 512U}));
    const VkSpecializationInfo constants{1, kWords, sizeof(threads), &threads};
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = stageInfo(VK_SHADER_STAGE_COMPUTE_BIT, module, &constants),
                                           .layout = layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(device, pipelineCache, 1, &info, allocationCallbacks, &pipeline),
          "build a pipeline");
    name(VK_OBJECT_TYPE_PIPELINE, pipeline, label);
    return {*this, pipeline, vkDestroyPipeline};
}

Owned<VkPipeline> Context::createPipeline(const GraphicsPipelineInfo& info) const {
    std::vector<Owned<VkShaderModule>> modules;
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    std::deque<VkSpecializationInfo> constants;
    for (const auto& [stage, spirv, words] : info.shaders) {
        const size_t count = std::min(words.size(), std::size(kWords));
        constants.push_back({static_cast<uint32_t>(count), kWords, count * sizeof(uint32_t), words.data()});
        stages.push_back(stageInfo(stage, modules.emplace_back(createModule(*this, spirv)), &constants.back()));
    }

    const RenderTarget& target = info.target;
    const std::vector<VkFormat> colorFormats = colorFormatsOf(*this, info);
    const auto colorCount = static_cast<uint32_t>(colorFormats.size());
    const VkVertexInputBindingDescription vertices{0, info.vertexStride, VK_VERTEX_INPUT_RATE_VERTEX};
    const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                     .vertexBindingDescriptionCount = info.attributes.empty() ? 0U : 1U,
                                                     .pVertexBindingDescriptions = &vertices,
                                                     .vertexAttributeDescriptionCount =
                                                         static_cast<uint32_t>(info.attributes.size()),
                                                     .pVertexAttributeDescriptions = info.attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = info.topology};
    const VkPipelineTessellationStateCreateInfo tessellation{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 3};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{.sType =
                                                               VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                           .rasterizationSamples = target.samples,
                                                           .alphaToCoverageEnable = info.alphaToCoverage};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = info.testsDepth,
        .depthWriteEnable = info.writesDepth,
        .depthCompareOp = target.reversedDepth ? VK_COMPARE_OP_GREATER_OR_EQUAL : VK_COMPARE_OP_LESS_OR_EQUAL};
    std::vector<VkPipelineColorBlendAttachmentState> attachments(colorCount); // which write nothing
    for (uint32_t index = 0; target.colorFormat != VK_FORMAT_UNDEFINED && index < colorCount; ++index)
        if ((info.writtenColors >> index & 1) != 0)
            attachments[index] = {.blendEnable = info.blends,
                                  .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
                                  .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                  .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                  .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                    VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = colorCount,
                                                    .pAttachments = attachments.data()};
    constexpr std::array kDynamic{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0,
                                                   kDynamic.size(), kDynamic.data()};
    const bool hasStencil = target.depthFormat >= VK_FORMAT_D16_UNORM_S8_UINT;
    const VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                  .viewMask = target.viewMask,
                                                  .colorAttachmentCount = colorCount,
                                                  .pColorAttachmentFormats = colorFormats.data(),
                                                  .depthAttachmentFormat = target.depthFormat,
                                                  .stencilAttachmentFormat =
                                                      hasStencil ? target.depthFormat : VK_FORMAT_UNDEFINED};

    const VkGraphicsPipelineCreateInfo pipelineInfo{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = target.renderPass == VK_NULL_HANDLE ? &rendering : nullptr,
        .stageCount = static_cast<uint32_t>(stages.size()),
        .pStages = stages.data(),
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pTessellationState = info.topology == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST ? &tessellation : nullptr,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = info.layout,
        .renderPass = target.renderPass,
        .subpass = target.subpass};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(device, pipelineCache, 1, &pipelineInfo, allocationCallbacks, &pipeline),
          "build a pipeline");
    name(VK_OBJECT_TYPE_PIPELINE, pipeline, info.name);
    return {*this, pipeline, vkDestroyPipeline};
}

} // namespace grassbake::gpu
