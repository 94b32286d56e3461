// The runtime in hosts unlike the preview, through its public API alone.

#include "host.h"

namespace grassbake::test {
namespace {

using testing::HasSubstr;

/// Flipped, smaller, off to one side, between pixels, over the edge, and with other depths.
constexpr VkViewport kViewports[] = {{0, 128, 192, -128, 0, 1},  {0, 0, 120, 80, 0, 1},
                                     {96, 128, 96, -64, 0, 1},   {30.5F, 20.25F, 130.5F, 90.5F, 0, 1},
                                     {-40, -20, 260, 160, 0, 1}, {0, 0, 192, 128, 0.25F, 0.75F},
                                     {0, 128, 192, -128, 1, 0}};

std::string describe(const VkViewport& viewport) {
    return testing::PrintToString(
        std::tuple(viewport.x, viewport.y, viewport.width, viewport.height, viewport.minDepth, viewport.maxDepth));
}

TEST_F(Host, OcclusionRemovesHiddenBladesAndNoPixelUnderAnyViewport) {
    for (const VkViewport& viewport : kViewports) {
        SCOPED_TRACE(describe(viewport));
        const auto draw = [&](const Occluders& occluders) {
            frame.views[0].occluders = occluders;
            drawWall(depth, glm::scale(frame.views[0].toClip, glm::vec3(0.25)), viewport); // nearer than any blade
            Image image = drawGrass(viewport, false);
            return std::pair(std::move(image), grass.statistics().views[0].drawnBlades);
        };
        const auto [plain, all] = draw({});
        const auto [occluded, fewer] = draw({depth.view, VK_SAMPLE_COUNT_1_BIT, reverses(viewport), viewport});
        EXPECT_GT(meanColor(plain).g, 0.002);
        EXPECT_EQ(differingPixels(plain, occluded), 0U);
        EXPECT_LT(fewer, 0.85 * all);
    }
}

TEST_F(Host, ShadowsFallInTheSamePlaceUnderAnyViewport) {
    frame.light.toSun = glm::normalize(glm::vec3(0.2, 0.3, 1));
    const glm::vec3 lawnCentre = -frame.eye;
    const glm::mat4 toSun = glm::orthoRH_ZO(-14.0F, 14.0F, -8.0F, 8.0F, -30.0F, 30.0F) *
                            glm::lookAt(lawnCentre, lawnCentre - frame.light.toSun, glm::vec3(0, 1, 0));
    const gpu::Texture map = createDepth();
    const Image sunlit = drawGrass(kWhole, true);
    for (ShadowMap* shadow : {&frame.nearShadow, &frame.wideShadow}) {
        drawWall(map, toSun, kWhole);
        *shadow = {map.view, toSun};
        const Image expected = drawGrass(kWhole, true);
        const size_t shaded = differingPixels(sunlit, expected, 12);
        ASSERT_GT(shaded, 1000U);
        for (const VkViewport& viewport : kViewports) {
            drawWall(map, toSun, viewport);
            shadow->viewport = viewport;
            EXPECT_LT(differingPixels(drawGrass(kWhole, true), expected, 12), shaded / 4) << describe(viewport);
        }
        *shadow = {};
    }
}

TEST_F(Host, AViewportWithNoAreaOrDepthIsRefused) {
    for (std::optional<VkViewport>* viewport :
         {&frame.views[0].occluders.viewport, &frame.nearShadow.viewport, &frame.wideShadow.viewport}) {
        for (const VkViewport& bad : {VkViewport{0, 0, 0, 9, 0, 1}, {0, 0, 9, 9}, {NAN, 0, 9, 9, 0, 1}}) {
            *viewport = bad;
            EXPECT_THAT(errorOf([&] { grass.update(VK_NULL_HANDLE, frame); }), HasSubstr("Give each viewport"));
        }
        viewport->reset();
    }
}

TEST_F(Host, GrassDrawsIntoTheFirstOfSeveralColourAttachmentsAndLeavesTheOthers) {
    const Image alone = drawGrass(kWhole, true);
    const gpu::Texture second = createColor();
    const auto expectDrawn = [&](bool writesColor) {
        const Image first = read(color);
        EXPECT_TRUE(writesColor ? differingPixels(first, alone) == 0 : meanColor(first) == glm::dvec3(0, 0, 1));
        EXPECT_EQ(meanColor(read(second)), glm::dvec3(0, 0, 1));
    };
    RenderTarget target{.colorFormat = kColorFormat, .depthFormat = kDepthFormat, .otherColorFormats = {kColorFormat}};
    const RenderTarget depthAlone{.depthFormat = kDepthFormat, .otherColorFormats = {kColorFormat, kColorFormat}};
    for (const RenderTarget& dynamic : {target, depthAlone}) {
        const BladeMaterial material = grass.createMaterial(dynamic);
        drawFrame([&](VkCommandBuffer commands) {
            pass(commands, {&color, &second}, depth, kWhole, true,
                 [&] { grass.draw(commands, 0, material, {frame.views[0].toClip}); });
        });
        expectDrawn(dynamic.colorFormat != VK_FORMAT_UNDEFINED);
    }

#define GRASSBAKE_FIND(name) reinterpret_cast<PFN_##name>(gpu.vkGetDeviceProcAddr(gpu.device, #name))
    const auto cleared = [](VkFormat format, VkImageLayout last) {
        return VkAttachmentDescription{.format = format,
                                       .samples = VK_SAMPLE_COUNT_1_BIT,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                       .finalLayout = last};
    };
    const std::array attachments{cleared(kColorFormat, kColorLayout), cleared(kColorFormat, kColorLayout),
                                 cleared(kDepthFormat, kDepthLayout)};
    const VkAttachmentReference uses[] = {{0, kColorLayout}, {1, kColorLayout}, {2, kDepthLayout}};
    const VkSubpassDescription subpass{
        .colorAttachmentCount = 2, .pColorAttachments = uses, .pDepthStencilAttachment = &uses[2]};
    const auto renderPass = gpu.create(GRASSBAKE_FIND(vkCreateRenderPass), GRASSBAKE_FIND(vkDestroyRenderPass),
                                       VkRenderPassCreateInfo{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 3,
                                                              attachments.data(), 1, &subpass});
    const std::array<VkImageView, 3> views{color.view, second.view, depth.view};
    const auto framebuffer =
        gpu.create(GRASSBAKE_FIND(vkCreateFramebuffer), GRASSBAKE_FIND(vkDestroyFramebuffer),
                   VkFramebufferCreateInfo{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, renderPass, 3,
                                           views.data(), kImageSize.width, kImageSize.height, 1});
    target.renderPass = renderPass;
    const BladeMaterial material = grass.createMaterial(target);
    drawFrame([&](VkCommandBuffer commands) {
        const std::array clears{kBlue, kBlue, VkClearValue{.depthStencil = {1, 0}}};
        const VkRenderPassBeginInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                         nullptr,
                                         renderPass,
                                         framebuffer,
                                         {{}, kImageSize},
                                         3,
                                         clears.data()};
        GRASSBAKE_FIND(vkCmdBeginRenderPass)(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
        setViewport(commands, kWhole);
        grass.draw(commands, 0, material, {frame.views[0].toClip});
        GRASSBAKE_FIND(vkCmdEndRenderPass)(commands);
    });
    expectDrawn(true);
#undef GRASSBAKE_FIND
}

TEST_F(Host, ColourAttachmentsThatTheDeviceCannotTakeAreRefused) {
    RenderTarget target{.colorFormat = kColorFormat, .depthFormat = kDepthFormat, .otherColorFormats = {kColorFormat}};
    const Grass withoutFeature({gpu.getInstanceProcAddr, gpu.instance, gpu.physicalDevice, gpu.device});
    EXPECT_THAT(errorOf([&] { return withoutFeature.createMaterial(target); }), HasSubstr("independentBlend"));
    target.otherColorFormats.resize(gpu.properties.limits.maxColorAttachments, kColorFormat);
    EXPECT_THAT(errorOf([&] { return grass.createMaterial(target); }), HasSubstr("maxColorAttachments"));
}

} // namespace
} // namespace grassbake::test
