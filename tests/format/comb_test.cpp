#include "common/grass_files.h"

#include <grassbake/blade.h>

#include <gtest/gtest.h>

namespace grassbake::test {
namespace {

/// The blades of a level lawn in one chunk, whose roots all have `bearing`.
std::vector<ColoredBlade> combed(const Look& look, uint32_t bearing = glsl::kLooksBearing) {
    TestLayer lawn{{.name = "lawn", .hasColor = true, .look = look}, randomRoots(2000, {0, 0, 0}, 7)};
    for (TestRoot& root : lawn.roots)
        root.color = withBearing(root.color, bearing);
    const Reader file(writeGrass({lawn}));
    const Layer& layer = file.layers()[0];
    ChunkData data;
    file.read(layer, layer.chunks.at(0), data);
    std::vector<ColoredBlade> blades(data.roots.size());
    decodeBlades(layer, layer.chunks[0], data.roots, data.colors, blades);
    for (size_t index = 0; index < blades.size(); ++index) {
        const Blade one = BladeDecoder(layer, layer.chunks[0])(data.roots[index], 0, bearing);
        EXPECT_TRUE(one.up == blades[index].up && one.facing == blades[index].facing) << index;
    }
    return blades;
}

Look lookWith(float comb, float bearing) {
    Look look = defaultLook();
    look.comb = comb;
    look.combBearing = bearing;
    return look;
}

glm::vec2 meanLean(const std::vector<ColoredBlade>& blades) {
    glm::vec3 sum(0);
    for (const ColoredBlade& blade : blades)
        sum += blade.up;
    return glm::vec2(sum.x, sum.z) / static_cast<float>(blades.size());
}

TEST(Comb, ABearingIsClockwiseFromMinusZ) {
    for (int degrees = -360; degrees <= 360; ++degrees) {
        const float angle = glm::radians(static_cast<float>(degrees));
        ASSERT_LT(glm::distance(glsl::towardBearing(static_cast<float>(degrees) / 360),
                                glm::vec2(std::sin(angle), -std::cos(angle))),
                  1e-4F)
            << degrees;
    }
}

TEST(Comb, BladesLeanFurtherTowardTheLooksBearingOrTheirRootsOwn) {
    const glm::vec2 half = meanLean(combed(lookWith(0.5F, 90)));
    const glm::vec2 full = meanLean(combed(lookWith(1, 90)));
    EXPECT_GT(half.x, 0.2F);
    EXPECT_GT(full.x, half.x + 0.15F);
    EXPECT_NEAR(full.y, 0, 0.03F);
    EXPECT_LT(glm::distance(meanLean(combed(lookWith(1, 90), 170)), meanLean(combed(lookWith(1, 240)))), 1e-4F);
}

TEST(Comb, ItOnlyRotatesBladesAndNeverIntoTheGround) {
    for (const float bend : {0.0F, 0.2F, 1.0F}) {
        for (const float comb : {1 / 2.8F, 1.0F}) { // at the first, a blade that faces away has no side to turn to
            Look look = lookWith(0, -45);
            look.bend = bend;
            const std::vector<ColoredBlade> before = combed(look);
            look.comb = comb;
            const std::vector<ColoredBlade> after = combed(look);
            for (size_t index = 0; index < after.size(); ++index) {
                const ColoredBlade& blade = after[index];
                ASSERT_TRUE(blade.base == before[index].base && blade.height == before[index].height &&
                            blade.forward == before[index].forward && blade.color == before[index].color);
                ASSERT_NEAR(glm::length(blade.up), 1, 1e-4);
                ASSERT_NEAR(glm::length(blade.facing), 1, 1e-4);
                ASSERT_NEAR(glm::dot(blade.up, blade.facing), 0, 1e-4);
                ASSERT_GE(blade.up.y, 0);
            }
        }
    }
}

TEST(Comb, WhatIsRigidTurnsButDoesNotLean) {
    Look stone = lookWith(1, 180);
    stone.stiffness = 1;
    stone.bend = 0;
    for (const ColoredBlade& blade : combed(stone)) {
        ASSERT_NEAR(blade.up.y, 1, 1e-5);
        ASSERT_GT(blade.facing.z, 0.9F);
    }
}

TEST(Comb, WithoutItNoBearingChangesABladeAndTheLookIsNoLonger) {
    const std::vector<ColoredBlade> plain = combed(defaultLook());
    EXPECT_TRUE(std::ranges::equal(plain, combed(lookWith(0, 70), 9), {}, &ColoredBlade::up, &ColoredBlade::up));
    EXPECT_EQ(lookValues(defaultLook()).size(), 32U);
    EXPECT_EQ(lookValues(lookWith(1, 0)).size(), 34U);
}

} // namespace
} // namespace grassbake::test
