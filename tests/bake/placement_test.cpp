#include "scenes.h"

#include <rapidcheck.h>

#include <numbers>

namespace grassbake::test {
namespace {

TEST(Placement, LevelGroundGetsItsDensityEvenlySpaced) {
    for (const double density : {0.002, 3.0, 50.0, 20'000.0}) {
        const double side = std::sqrt(15'000 / density);
        const auto roots = rootsOf(recipeOn(terrain({{-side / 3, 0}, {side * 2 / 3, side}}, 7), density));
        EXPECT_NEAR(static_cast<double>(roots.size()), 15'000, 100) << density;
        EXPECT_GT(closestPair(roots, density), 0.65) << density;
    }
}

TEST(Placement, AnyPrefixOfTheChunksIsAnEvenThinning) {
    EXPECT_TRUE(rc::check([] {
        Recipe recipe = recipeOn(terrain({{0, 0}, {16, 16}}), *rc::gen::inRange(17, 40));
        recipe.layers[0].seed = *rc::gen::arbitrary<uint64_t>();
        const double share = 1.0 / *rc::gen::inRange(8, 100);
        std::vector<GrownRoot> roots = rootsOf(recipe);
        std::erase_if(roots, [&](const GrownRoot& root) { return root.rank > share; });
        RC_ASSERT(closestPair(roots, recipe.layers[0].density * share) > 0.6);
    }));
}

TEST(Placement, APrefixThinsSmoothAndSpeckledGroundAlike) {
    Recipe recipe = recipeOn(terrain({{0, 0}, {16, 16}}), 60);
    recipe.layers[0].visibility = {
        lookupOf(greyImage(32, 32, [](uint32_t x, uint32_t y) { return x < 16 || (x + y) % 2 == 0 ? 255 : 0; }))};
    const std::vector<GrownRoot> all = rootsOf(recipe);
    const auto isSmooth = [](glm::dvec3 at) { return at.x < 8; };
    for (const double share : {0.1, 0.3}) {
        std::vector<GrownRoot> kept = all;
        std::erase_if(kept, [&](const GrownRoot& root) { return root.rank > share; });
        EXPECT_NEAR(countWhere(kept, isSmooth) / countWhere(all, isSmooth) / share, 1, 0.06) << share;
    }
}

TEST(Placement, TriangulationDoesNotMoveBlades) {
    const Rect area{{-7.3, 11.1}, {9.4, 25}};
    EXPECT_EQ(setOf(rootsOf(recipeOn(terrain(area, 1), 60))), setOf(rootsOf(recipeOn(terrain(area, 137), 60))));
}

TEST(Placement, LongSliversCoverTheSameGroundAsTwoTriangles) {
    Mesh fan{.positions = {{0, 0, 0}}};
    for (uint32_t step = 0; step <= 800; ++step) // up the far Z edge, and back down the far X edge
        fan.positions.emplace_back(std::min(step, 400U) / 8.0, 0, std::min(800 - step, 400U) / 8.0);
    for (uint32_t corner = 1; corner <= 800; ++corner)
        fan.triangles.emplace_back(0, corner, corner + 1);
    fan.normals.resize(fan.positions.size(), {0, 1, 0});
    Recipe slivers = recipeOn(fan, 10);
    slivers.layers[0].chunkSize = 4;
    EXPECT_EQ(setOf(rootsOf(slivers)), setOf(rootsOf(recipeOn(terrain({{0, 0}, {50, 50}}), 10))));
}

TEST(Placement, MoreDensityOnlyAddsBladesAndAPinKeepsThatTrueAcrossTiles) {
    Recipe sparse = recipeOn(terrain({{0, 0}, {20, 20}}), 20);
    Recipe dense = recipeOn(terrain({{0, 0}, {20, 20}}), 100);
    sparse.layers[0].tileSide = 32;
    EXPECT_TRUE(std::ranges::includes(setOf(rootsOf(dense)), setOf(rootsOf(sparse))));

    dense.layers[0].tileSide = 64;
    EXPECT_THAT(errorOf([&] { return bakeFile(dense); }), testing::HasSubstr("tile side of 64 m does not suit"));
}

TEST(Placement, TheSeedAndTheLayerNameEachGiveOtherBlades) {
    Recipe recipe = recipeOn(terrain({{0, 0}, {10, 10}}), 20);
    const RootSet first = setOf(rootsOf(recipe));
    for (const LayerRecipe& other :
         {LayerRecipe{.density = 20, .seed = 1}, LayerRecipe{.name = "rye", .density = 20}}) {
        recipe.layers = {other};
        RootSet shared;
        std::ranges::set_intersection(first, setOf(rootsOf(recipe)), std::back_inserter(shared));
        EXPECT_LT(shared.size(), 5U);
    }
}

TEST(Placement, ABallIsCoveredByAreaAndGrowsOutward) {
    Recipe recipe = recipeOn(ball(8), 30);
    recipe.layers[0].maxSlope = 180;
    const auto roots = rootsOf(recipe);
    const double expected = 4 * std::numbers::pi * 64 * 30;
    EXPECT_NEAR(static_cast<double>(roots.size()), expected, expected * 0.01);
    for (const GrownRoot& root : roots) {
        ASSERT_NEAR(glm::length(root.position), 8, 0.015);
        ASSERT_GT(glm::dot(glm::dvec3(glsl::rootNormal(root.packed)), root.position / 8.0), 0.997);
    }

    recipe.layers[0].maxSlope = 45; // a cap, whose area is in proportion to its height
    EXPECT_NEAR(static_cast<double>(rootsOf(recipe).size()), expected * (1 - std::sqrt(0.5)) / 2, expected * 0.005);
}

TEST(Placement, RootsStayOnASlopeFarFromTheOrigin) {
    const glm::dvec2 corner(512'345.13, -5'412'345.21);
    const auto height = [&](double /*x*/, double z) { return 6'300'000 + (z - corner.y) / 2; };
    const auto roots = rootsOf(recipeOn(terrain({corner, corner + 20.0}, 3, height), 20));
    EXPECT_NEAR(static_cast<double>(roots.size()), 8000 * std::sqrt(1.25), 90);
    for (const GrownRoot& root : roots)
        ASSERT_NEAR(root.position.y, height(0, root.position.z), 0.0006);
}

TEST(Placement, FloorsFarAboveEachOtherBothGrow) {
    Recipe recipe = recipeOn({}, 40);
    const Rect area{{0, 0}, {10, 10}};
    recipe.ground[0].scene = sceneOf({terrain(area), terrain(area, 1, [](double, double) { return 30'000.25; })});
    const auto roots = rootsOf(recipe);
    EXPECT_NEAR(countWhere(roots, [](glm::dvec3 at) { return at.y == 0; }), 4000, 40);
    EXPECT_NEAR(countWhere(roots, [](glm::dvec3 at) { return at.y == 30'000.25; }), 4000, 40);
}

TEST(Placement, AbsurdJobsAreRefusedWithTheirCause) {
    using testing::StartsWith;
    const auto refusal = [](double side, double density) {
        return errorOf([&] { return bakeFile(recipeOn(terrain({{0, 0}, {side, side}}), density)); });
    };
    EXPECT_THAT(refusal(5000, 1e5), StartsWith("too-many-blades"));
    EXPECT_THAT(refusal(1e12, 40), StartsWith("too-far"));

    Recipe wall = recipeOn(terrain({{0, 0}, {9, 9}}), 40);
    wall.ground[0].placement.rotate.x = 90;
    EXPECT_THAT(errorOf([&] { return bakeFile(wall); }), testing::HasSubstr("--up z"));
    wall.ground[0].placement.up = UpAxis::Z;
    EXPECT_NEAR(static_cast<double>(rootsOf(wall).size()), 81 * 40, 40);
}

} // namespace
} // namespace grassbake::test
