#include "scenes.h"

namespace grassbake::test {
namespace {

Recipe tufted() {
    Recipe recipe = recipeOn(terrain({{0, 0}, {16, 16}}), 160);
    recipe.layers[0].tuftBlades = 8;
    recipe.layers[0].look.tuftRadius = 0.3F;
    return recipe;
}

/// No blade stands on the road from X = 6 to 10, and yet tufts away from it spread in full.
void expectNoSpill(const Recipe& recipe) {
    for (const Blade& blade : bladesOf(recipe)) {
        if (glm::length(blade.offset) > 0) {
            ASSERT_GE(std::abs(blade.base.x - 8), 1.999);
        }
    }
    for (const GrownRoot& root : rootsOf(recipe)) {
        if (std::abs(root.position.x - 8) > 2.45) {
            ASSERT_EQ(glsl::rootSpread(root.packed), 1);
        }
    }
}

TEST(Tufts, DensityCountsBladesAndTheRootsAreEven) {
    Recipe recipe = tufted();
    recipe.ground[0].placement.scale = glm::dvec3(2);
    const auto file = bakeFile(recipe);
    const auto blades = static_cast<double>(Reader(file).directory().bladeCount());
    EXPECT_NEAR(blades, 32 * 32 * 160, 800);
    EXPECT_LT(static_cast<double>(file->size()) / blades, 1.1);
    EXPECT_GT(closestPair(rootsOf(recipe), 20), 0.65);
}

TEST(Tufts, LieInTheGroundsPlane) {
    Recipe recipe = tufted();
    recipe.ground[0].scene = sceneOf({terrain({{0, 0}, {4, 4}}, 1, [](double x, double) { return x; })});
    recipe.layers[0].look.upright = 1;
    for (const Blade& blade : bladesOf(recipe))
        ASSERT_NEAR(blade.base.y, blade.base.x, 0.01);
}

TEST(Tufts, DoNotSpillOntoAMapsBlackAtAnyResolution) {
    for (const uint32_t texels : {64U, 4096U}) {
        Recipe recipe = tufted();
        recipe.layers[0].visibility = {lookupOf(greyImage(texels, 8, [&](uint32_t x, uint32_t /*y*/) {
            return x >= texels * 3 / 8 && x < texels * 5 / 8 ? 0 : 255;
        }))};
        expectNoSpill(recipe);
    }
}

TEST(Tufts, DoNotSpillOntoABlocker) {
    Recipe recipe = tufted();
    recipe.blockers = {{.shape = {.scene = sceneOf({terrain({{6, -1}, {10, 17}})})}}};
    expectNoSpill(recipe);
}

} // namespace
} // namespace grassbake::test
