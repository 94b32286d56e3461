// What a modern renderer's passes need: cascades, a prepass, jitter and two eyes.

#include "host.h"

#include <own_material.frag.h>
#include <own_material.vert.h>

namespace grassbake::test {
namespace {

class Passes : public Host {
protected:
    Passes() {
        device().run([&](VkCommandBuffer commands) { pass(commands, {}, map, kWhole, true, [] {}); });
    }

    /// The sun's view of a square about the middle of the lawn.
    [[nodiscard]] glm::mat4 toSun(float radius, bool reversed = false) const {
        const glm::vec3 centre = -frame.eye;
        const float depth = reversed ? -30.0F : 30.0F;
        return glm::orthoRH_ZO(-radius, radius, -radius, radius, -depth, depth) *
               glm::lookAt(centre, centre - frame.light.toSun, glm::vec3(0, 1, 0));
    }

    /// The share of a view's picture that its blades cover.
    double coverageOf(uint32_t view) {
        frame.debugView = DebugView::Mask;
        const BladeMaterial material = grass.createMaterial({kColorFormat, kDepthFormat});
        drawFrame([&](VkCommandBuffer commands) {
            pass(commands, {&color}, depth, kWhole, true,
                 [&] { grass.draw(commands, view, material, {frame.views[view].toClip}); });
        });
        return meanColor(read(color)).r;
    }

    const gpu::Texture map = createDepth(); ///< it starts with no shadow in it
};

TEST_F(Passes, CascadesShadeTheSameInAnAtlasOrApartAndReversedOrNot) {
    frame.light.toSun = glm::normalize(glm::vec3(0.2, 0.3, 1));
    const Image sunlit = drawGrass(kWhole, true);
    const gpu::Texture maps[] = {createDepth(), createDepth()};
    const auto shadeWith = [&](bool reversed, const std::array<VkViewport, 2>& viewports, bool isAtlas) {
        const gpu::Owned<VkPipelineLayout> layout = gpu.createLayout({});
        const gpu::Owned<VkPipeline> wall = wallPipeline(layout, reversed);
        frame.cascades = {{maps[0].view, toSun(3, reversed), 0.03F, viewports[0]},
                          {maps[isAtlas ? 0 : 1].view, toSun(12, reversed), 0.03F, viewports[1]}};
        const VkViewport cleared{0, 0, 1, 1, reversed ? 1.0F : 0.0F, reversed ? 0.0F : 1.0F};
        device().run([&](VkCommandBuffer commands) {
            for (size_t index = 0; index < 2; ++index)
                pass(commands, {}, maps[isAtlas ? 0 : index], cleared, !isAtlas || index == 0, [&] {
                    setViewport(commands, viewports[index]);
                    recordWall(commands, layout, wall, frame.cascades[index].toClip);
                });
        });
        return drawGrass(kWhole, true);
    };
    const Image expected = shadeWith(false, {kWhole, kWhole}, false);
    const size_t shaded = differingPixels(sunlit, expected, 40);
    ASSERT_GT(shaded, 500U);
    EXPECT_LT(differingPixels(shadeWith(true, {kWhole, kWhole}, false), expected, 40), shaded / 20);
    for (const bool reversed : {false, true})
        EXPECT_LT(
            differingPixels(shadeWith(reversed, {{{0, 0, 96, 128, 0, 1}, {96, 0, 96, 128, 0, 1}}}, true), expected, 40),
            shaded / 4);

    frame.cascades.pop_back();
    EXPECT_GT(differingPixels(drawGrass(kWhole, true), expected, 40), shaded / 4) << "the second cascade did nothing";
}

TEST_F(Passes, CascadesWithoutImagesOrBesideANearMapAreRefused) {
    const auto refusal = [&] { return errorOf([&] { grass.update(VK_NULL_HANDLE, frame); }); };
    frame.cascades.resize(1);
    EXPECT_THAT(refusal(), testing::HasSubstr("up to four cascades"));
    frame.cascades.assign(5, {depth.view});
    EXPECT_THAT(refusal(), testing::HasSubstr("up to four cascades"));
    frame.cascades.resize(1);
    frame.nearShadow = frame.cascades[0];
    EXPECT_THAT(refusal(), testing::HasSubstr("up to four cascades"));
}

TEST_F(Passes, AShadowViewHasFarFewerTrianglesAndIsAsDark) {
    frame.detail.bladePixels = 0.25F;
    frame.detail.segmentPixels = 2;
    frame.cascades = {{map.view, toSun(6)}};
    frame.views.push_back({.toClip = toSun(6)});
    const double whole = coverageOf(1);
    const ViewStatistics all = grass.statistics().views[1];
    frame.views[1].shadow = ShadowView{.texels = kImageSize.width};
    const double coarse = coverageOf(1);
    EXPECT_LT(grass.statistics().views[1].drawnBlades, 0.6 * all.drawnBlades);
    EXPECT_LT(grass.statistics().views[1].triangles, 0.4 * static_cast<double>(all.triangles));
    ASSERT_GT(whole, 0.02);
    EXPECT_NEAR(coarse / whole, 1, 0.12);
}

TEST_F(Passes, AShadowViewLeavesOutOnlyBladesThatCannotCastIntoTheCamerasView) {
    frame.views[0].toClip = glm::scale(glm::mat4(1), {4, 4, 1}) * frame.views[0].toClip;
    frame.views.push_back({.toClip = toSun(12), .shadow = ShadowView{.texels = kImageSize.height}});
    frame.cascades = {{map.view, frame.views[1].toClip}};
    const BladeMaterial casting = grass.createMaterial({.depthFormat = kDepthFormat});
    const auto shade = [&] {
        drawFrame([&](VkCommandBuffer commands) {
            pass(commands, {}, map, kWhole, true, [&] { grass.draw(commands, 1, casting, {frame.views[1].toClip}); });
        });
        return std::pair(drawGrass(kWhole, true), grass.statistics().views[1].drawnBlades);
    };
    const auto [expected, all] = shade();
    frame.views[1].shadow->seenIn = 0;
    const auto [picture, fewer] = shade();
    EXPECT_LT(fewer, 0.8 * all);
    EXPECT_EQ(differingPixels(picture, expected), 0U);
}

TEST_F(Passes, AHostsMaterialCoversExactlyThePixelsOfTheBuiltInPrepass) {
    frame.debugView = DebugView::Mask;
    const double covered = meanColor(drawGrass(kWhole, true)).r;
    const BladeMaterial prepass = grass.createMaterial({.depthFormat = kDepthFormat});
    const gpu::DescriptorSets hostSet = gpu.createSets(std::array{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}, 1);
    const gpu::Owned<VkPipelineLayout> layout = gpu.createLayout({hostSet.layout, grass.descriptorSetLayout()});
    const gpu::Owned<VkPipeline> red =
        gpu.createPipeline({.layout = layout,
                            .target = {kColorFormat, kDepthFormat},
                            .shaders = {{VK_SHADER_STAGE_VERTEX_BIT, spirv_own_material_vert},
                                        {VK_SHADER_STAGE_FRAGMENT_BIT, spirv_own_material_frag}},
                            .writesDepth = false});
    drawFrame([&](VkCommandBuffer commands) {
        pass(commands, {}, depth, kWhole, true, [&] { grass.draw(commands, 0, prepass, {frame.views[0].toClip}); });
        pass(commands, {&color}, depth, kWhole, false, [&] {
            VkDescriptorSet set = grass.descriptorSet(0);
            gpu.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, red);
            gpu.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 1, 1, &set, 0, nullptr);
            gpu.push(commands, layout, frame.views[0].toClip);
            grass.drawIndirect(commands, 0);
        });
    });
    ASSERT_GT(covered, 0.02);
    EXPECT_EQ(meanColor(read(color)).r, covered);
}

TEST_F(Passes, AJitteredDrawLosesNoPixelToTheUnjitteredCull) {
    const BladeMaterial material = grass.createMaterial({kColorFormat, kDepthFormat});
    frame.views[0].toClip = glm::scale(glm::mat4(1), {3, 3, 1}) * frame.views[0].toClip;
    for (const glm::vec2 pixels : {glm::vec2(0.5, 0.5), {-0.5, 0.5}, {0.5, -0.5}, {-0.5, -0.5}}) {
        const glm::mat4 jittered =
            glm::translate(glm::mat4(1), {2.0F * pixels / glm::vec2(kImageSize.width, kImageSize.height), 0}) *
            frame.views[0].toClip;
        const auto draw = [&](bool culls) {
            frame.views[0].culls = culls;
            frame.views[0].occluders.depth = depth.view;
            drawWall(depth, glm::scale(jittered, glm::vec3(0.25)), kWhole);
            drawFrame([&](VkCommandBuffer commands) {
                pass(commands, {&color}, depth, kWhole, false, [&] { grass.draw(commands, 0, material, {jittered}); });
            });
            return read(color);
        };
        const Image all = draw(false);
        EXPECT_EQ(differingPixels(draw(true), all), 0U);
        EXPECT_LT(grass.statistics().views[0].drawnBlades, lawn().roots.size() / 2);
    }
}

TEST_F(Passes, OneCullServesBothEyesOfAMultiviewPass) {
    frame.debugView = DebugView::Mask;
    const glm::mat4 narrow = glm::scale(glm::mat4(1), {3, 3, 1}) * frame.views[0].toClip;
    const std::array eyes{glm::translate(narrow, {1.5, 0, 0}), glm::translate(narrow, {-1.5, 0, 0})};
    std::vector<Image> alone;
    for (const glm::mat4& eye : eyes) {
        frame.views[0].toClip = eye;
        alone.push_back(drawGrass(kWhole, true));
    }
    ASSERT_GT(differingPixels(alone[0], alone[1]), 1000U);

    frame.views[0] = {.toClip = eyes[0], .secondEye = SecondEye{eyes[1]}};
    viewMask = 0b11;
    const gpu::Texture colors = createColor(2);
    const gpu::Texture depths = createDepth(2);
    const BladeMaterial material =
        grass.createMaterial({.colorFormat = kColorFormat, .depthFormat = kDepthFormat, .viewMask = viewMask});
    drawFrame([&](VkCommandBuffer commands) {
        pass(commands, {&colors}, depths, kWhole, true,
             [&] { grass.draw(commands, 0, material, {.toClip = eyes[0], .secondEye = eyes[1]}); });
    });
    // Lavapipe differs in a few pixels at the edge of a multiview pass.
    EXPECT_LT(differingPixels(read(colors, 0), alone[0]), 12U);
    EXPECT_LT(differingPixels(read(colors, 1), alone[1]), 12U);
    EXPECT_LT(grass.statistics().views[0].drawnBlades, 0.8 * static_cast<double>(lawn().roots.size()));
}

} // namespace
} // namespace grassbake::test
