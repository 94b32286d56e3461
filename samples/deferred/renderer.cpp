#include "renderer.h"

#include <gbuffer.frag+plant.h>
#include <gbuffer.frag.h>
#include <gbuffer.vert+plant.h>
#include <gbuffer.vert.h>
#include <glm/ext/matrix_transform.hpp>
#include <light.frag.h>
#include <screen.vert.h>
#include <taa.frag.h>

using namespace grassbake;

namespace {

constexpr VkFormat kDepth = VK_FORMAT_D32_SFLOAT;
constexpr VkFormat kBytes = VK_FORMAT_R8G8B8A8_SRGB;
constexpr VkFormat kHalves = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr VkImageLayout kSampled = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

constexpr gpu::Access kSampling{VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, gpu::kShaderReads};
constexpr gpu::Access kDrawing{VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                   VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                               VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
                                   VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};

/// As in shaders/screen.glsl.
struct ScreenConstants {
    glm::mat4 fromClip;
    std::array<glm::mat4, kCascades> toCascade;
    glm::vec4 toSun, sunColor, skyColor, hazeColor;
    float historyShare;
};

VkImageLayout attachedLayout(const gpu::Texture& image) {
    return image.aspect == VK_IMAGE_ASPECT_COLOR_BIT ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
                                                     : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
}

/// Within half a pixel each way, in device coordinates. The steps are those of the R2 sequence, which spreads evenly.
glm::vec2 jitterOf(uint32_t frameNumber) {
    const glm::vec2 pixels =
        glm::fract(static_cast<float>(frameNumber % 16) * glm::vec2(0.7548777F, 0.5698403F)) - 0.5F;
    return 2.0F * pixels / glm::vec2(kSize.width, kSize.height);
}

} // namespace

Renderer::Renderer(const gpu::Context& gpu, const Grass& grass) : gpu_(gpu), grass_(grass) {
    constexpr VkImageUsageFlags kDepthUse = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    constexpr VkImageUsageFlags kColorUse =
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    cascades_ = gpu.createTexture(
        {.format = kDepth, .extent = {kShadowTexels, kShadowTexels}, .usage = kDepthUse, .layers = kCascades});
    for (uint32_t layer = 0; layer < kCascades; ++layer)
        cascadeLayers_[layer] =
            gpu.create(vkCreateImageView, vkDestroyImageView,
                       VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                             .image = cascades_.image,
                                             .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                             .format = kDepth,
                                             .subresourceRange = {cascades_.aspect, 0, 1, layer, 1}});
    depth_ = gpu.createTexture({kDepth, kSize, kDepthUse});
    for (Texture* image : {&albedo_, &picture_})
        *image = gpu.createTexture({kBytes, kSize, kColorUse});
    for (Texture* image : {&normal_, &motion_, &lit_, &history_[0], &history_[1]})
        *image = gpu.createTexture({kHalves, kSize, kColorUse});
    nearest_ = gpu.createSampler(VK_FILTER_NEAREST, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE);
    linear_ = gpu.createSampler(VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE);
    comparing_ = gpu.createSampler(VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, true);
    constants_ = gpu.createBuffer(sizeof(ScreenConstants), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    pixels_ = gpu.createBuffer(4ULL * kSize.width * kSize.height, 0, gpu::Memory::Readback);

    std::vector bindings(8, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    bindings[0] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    screenSets_ = gpu.createSets(bindings, 2);
    for (uint32_t set = 0; set < 2; ++set)
        gpu.write(screenSets_.sets[set], {{0, constants_, bindings[0]},
                                          {1, cascades_.view, comparing_},
                                          {2, depth_.view, nearest_},
                                          {3, albedo_.view, nearest_},
                                          {4, normal_.view, nearest_},
                                          {5, motion_.view, nearest_},
                                          {6, lit_.view, nearest_},
                                          {7, history_[1 - set].view, linear_}});
    screenLayout_ = gpu.createLayout({screenSets_.layout});
    grassLayout_ = gpu.createLayout({grass.descriptorSetLayout()});

    // The built-in material draws the cascades and the prepass, and the host's own fills the G-buffer.
    depthOnly_ = grass.createMaterial({.depthFormat = kDepth, .reversedDepth = true});
    const RenderTarget gbuffer{
        .colorFormat = kBytes, .depthFormat = kDepth, .reversedDepth = true, .otherColorFormats = {kHalves, kHalves}};
    const auto build = [&](VkPipelineLayout layout, const RenderTarget& target, std::span<const uint32_t> vertex,
                           std::span<const uint32_t> fragment) {
        return gpu.createPipeline(
            {.layout = layout,
             .target = target,
             .shaders = {{VK_SHADER_STAGE_VERTEX_BIT, vertex}, {VK_SHADER_STAGE_FRAGMENT_BIT, fragment}},
             .writesDepth = false,
             .writtenColors = ~0U});
    };
    blades_ = build(grassLayout_, gbuffer, spirv_gbuffer_vert, spirv_gbuffer_frag);
    plants_ = build(grassLayout_, gbuffer, spirv_gbuffer_vert_plant, spirv_gbuffer_frag_plant);
    light_ = build(screenLayout_, {.colorFormat = kHalves}, spirv_screen_vert, spirv_light_frag);
    taa_ = build(screenLayout_, {.colorFormat = kHalves, .otherColorFormats = {kBytes}}, spirv_screen_vert,
                 spirv_taa_frag);
}

void Renderer::beginWriting(VkCommandBuffer commands, const std::vector<const Texture*>& images) const {
    for (const Texture* image : images)
        gpu_.transition(commands, *image, VK_IMAGE_LAYOUT_UNDEFINED, attachedLayout(*image), 0,
                        kSampling | gpu::kTransfer, kDrawing);
}

void Renderer::endWriting(VkCommandBuffer commands, const std::vector<const Texture*>& images) const {
    for (const Texture* image : images)
        gpu_.transition(commands, *image, attachedLayout(*image), kSampled, 0, kDrawing, kSampling);
}

void Renderer::beginPass(VkCommandBuffer commands, VkExtent2D size, const std::vector<const Texture*>& colors,
                         VkImageView depth) const {
    const auto attach = [](VkImageView view, VkImageLayout layout, bool clears) {
        return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = view,
                                         .imageLayout = layout,
                                         .loadOp = clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD};
    };
    std::vector<VkRenderingAttachmentInfo> colorUses(colors.size());
    std::ranges::transform(colors, colorUses.begin(),
                           [&](const Texture* image) { return attach(image->view, attachedLayout(*image), true); });
    const VkRenderingAttachmentInfo depthUse = attach(depth, attachedLayout(depth_), colors.empty());
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {{}, size},
                               .layerCount = 1,
                               .colorAttachmentCount = static_cast<uint32_t>(colorUses.size()),
                               .pColorAttachments = colorUses.data(),
                               .pDepthAttachment = depth == VK_NULL_HANDLE ? nullptr : &depthUse};
    vkCmdBeginRendering(commands, &info);
    const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &info.renderArea);
}

void Renderer::drawGrass(VkCommandBuffer commands, const Frame& frame) {
    // Only the draws get the jitter. The cull and the motion vectors use the view's own matrix.
    jitteredToClip_ = glm::translate(glm::mat4(1), {jitterOf(frameNumber_), 0}) * frame.views[0].toClip;
    const std::vector<const Texture*> written{&cascades_, &depth_, &albedo_, &normal_, &motion_};
    beginWriting(commands, written);
    for (uint32_t cascade = 0; cascade < kCascades; ++cascade) {
        beginPass(commands, cascades_.extent, {}, cascadeLayers_[cascade]);
        grass_.draw(commands, 1 + cascade, depthOnly_, {frame.views[1 + cascade].toClip});
        vkCmdEndRendering(commands);
    }
    beginPass(commands, kSize, {}, depth_.view);
    grass_.draw(commands, 0, depthOnly_, {jitteredToClip_});
    vkCmdEndRendering(commands);
    gpu_.barrier(commands, kDrawing, kDrawing);

    beginPass(commands, kSize, {&albedo_, &normal_, &motion_}, depth_.view);
    VkDescriptorSet set = grass_.descriptorSet(0);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, grassLayout_, 0, 1, &set, 0, nullptr);
    gpu_.push(commands, grassLayout_, jitteredToClip_);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, blades_);
    grass_.drawIndirect(commands, 0);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, plants_);
    grass_.drawPlantsIndirect(commands, 0);
    vkCmdEndRendering(commands);
    endWriting(commands, written);
}

void Renderer::drawScreen(VkCommandBuffer commands, VkPipeline pipeline,
                          const std::vector<const Texture*>& colors) const {
    beginWriting(commands, colors);
    beginPass(commands, kSize, colors, VK_NULL_HANDLE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
    endWriting(commands, colors);
}

void Renderer::shade(VkCommandBuffer commands, const Frame& frame) {
    const uint32_t current = frameNumber_ % 2;
    if (frameNumber_ == 0)
        gpu_.transition(commands, history_[1], VK_IMAGE_LAYOUT_UNDEFINED, kSampled, 0, kDrawing, kSampling);
    const Light& light = frame.light;
    ScreenConstants constants{.fromClip = glm::inverse(jitteredToClip_),
                              .toSun = {glm::normalize(light.toSun), 0},
                              .sunColor = {light.sunColor, 0},
                              .skyColor = {light.skyColor, 0},
                              .hazeColor = {light.hazeColor, light.hazeDensity},
                              .historyShare = frameNumber_ == 0 ? 0 : 0.85F};
    for (uint32_t cascade = 0; cascade < kCascades; ++cascade)
        constants.toCascade[cascade] = frame.views[1 + cascade].toClip;
    gpu_.barrier(commands, kSampling, gpu::kTransfer);
    gpu_.update(commands, constants_, gpu::bytesOf(constants));
    gpu_.barrier(commands, gpu::kTransfer, kSampling);

    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, screenLayout_, 0, 1, &screenSets_.sets[current],
                            0, nullptr);
    drawScreen(commands, light_, {&lit_});
    drawScreen(commands, taa_, {&history_[current], &picture_});

    gpu_.transition(commands, picture_, kSampled, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, 0, kSampling, gpu::kTransfer);
    const VkBufferImageCopy all{.imageSubresource = {picture_.aspect, 0, 0, 1},
                                .imageExtent = {kSize.width, kSize.height, 1}};
    vkCmdCopyImageToBuffer(commands, picture_.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels_, 1, &all);
    gpu_.barrier(commands, gpu::kTransfer, gpu::kTransfer | gpu::kHostRead);
    ++frameNumber_;
}
