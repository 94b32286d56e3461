#include "scenes.h"

#include <grassbake/level_scene.h>

#include <set>

namespace grassbake::test {
namespace {

/// 33 × 33 samples over 64 × 32 m that rise along X only, from 100 m by `rise`.
Recipe rampHeightmap(double rise) {
    Heightmap heightmap{.size = glm::dvec2(64, 32), .heightScale = rise, .heightOffset = 100};
    heightmap.heights = Image::allocate(33, 33, 1, SampleType::F32);
    for (uint32_t index = 0; index < 33 * 33; ++index)
        heightmap.heights.samples<float>()[index] = static_cast<float>(index % 33) / 32;
    return {.ground = {{.file = "ramp.exr", .heightmap = heightmap}}, .layers = {{.density = 5}}};
}

TEST(Heightmaps, GrowWhatTheSameMeshGrows) {
    const Mesh ramp = terrain({{0, 0}, {64, 32}}, 32, [](double x, double /*z*/) { return 100 + x / 4; });
    EXPECT_EQ(setOf(rootsOf(rampHeightmap(16))), setOf(rootsOf(recipeOn(ramp, 5))));
}

TEST(Heightmaps, OfTheLongestSideReachTheirLastSample) {
    constexpr uint32_t kLast = kMaxHeightmapSide - 1;
    static_assert(kLast == 32'768);
    for (const glm::uvec2 last : {glm::uvec2(kLast, 1), glm::uvec2(1, kLast)}) {
        Recipe recipe = rampHeightmap(0);
        Heightmap& heightmap = *recipe.ground[0].heightmap;
        heightmap = {.size = glm::dvec2(last), .heightScale = 0.5};
        heightmap.heights =
            greyImage(last.x + 1, last.y + 1, [](uint32_t x, uint32_t y) { return std::max(x, y) == kLast ? 255 : 0; });
        const auto roots = rootsOf(recipe);
        EXPECT_GE(countWhere(roots, [](glm::dvec3 at) { return std::max(at.x, at.z) > kLast - 1; }), 3);
        for (const GrownRoot& root : roots)
            ASSERT_NEAR(root.position.y,
                        std::max({root.position.x, root.position.z, kLast - 1.0}) / 2 - (kLast - 1) / 2.0, 0.005);
    }
}

TEST(Heightmaps, FlipTurnAndMove) {
    Recipe recipe = rampHeightmap(16);
    recipe.ground[0].heightmap->flipX = true;
    recipe.ground[0].placement = {.rotate = {0, 90, 0}, .translate = {1000, -100, 0}}; // +X turns to -Z
    const auto roots = rootsOf(recipe);
    EXPECT_NEAR(static_cast<double>(roots.size()), 64 * 32 * 5 * std::sqrt(17.0) / 4, 60);
    for (const GrownRoot& root : roots) {
        ASSERT_NEAR(root.position.y, 16 + root.position.z / 4, 0.002);
        ASSERT_NEAR(root.position.x, 1016, 16);
        ASSERT_NEAR(glsl::rootNormal(root.packed).z, -0.2425, 0.02);
    }
}

TEST(Heightmaps, HolesComeFromAMapOrFromMissingHeights) {
    Recipe recipe = rampHeightmap(0);
    Heightmap& heightmap = *recipe.ground[0].heightmap;
    heightmap.holes = greyImage(4, 1, [](uint32_t x, uint32_t /*y*/) { return x == 0 ? 0 : 255; });
    std::fill_n(heightmap.heights.samples<float>() + 32 * 33, 33, NAN);
    const auto roots = rootsOf(recipe);
    EXPECT_NEAR(static_cast<double>(roots.size()), 48 * 31 * 5, 90);
    EXPECT_EQ(countWhere(roots, [](glm::dvec3 at) { return at.x < 16 || at.z >= 31; }), 0);
    EXPECT_EQ(levelScene(recipe).meshes.at(0).triangles.size(), 24U * 31 * 2);

    heightmap.size.reset();
    EXPECT_THAT(errorOf([&] { return bakeFile(recipe); }), testing::HasSubstr("--size"));
}

TEST(Displacement, MovesRootsAlongTheNormalAcrossChunks) {
    Recipe recipe = recipeOn(ball(8), 20);
    recipe.layers[0].maxSlope = 180;
    recipe.layers[0].chunkSize = 2;
    const size_t undisplaced = rootsOf(recipe).size();
    recipe.ground[0].displacement = {lookupOf(greyImage(1, 1, [](uint32_t, uint32_t) { return 255; })), 6};

    const auto roots = rootsOf(recipe);
    EXPECT_EQ(roots.size(), undisplaced);
    for (const GrownRoot& root : roots)
        ASSERT_NEAR(glm::length(root.position), 11, 0.02);
    EXPECT_NEAR(glm::length(levelScene(recipe).meshes.at(0).positions.at(900)), 11, 1e-5);
}

TEST(Names, PickGroundByNodeMeshOrMaterialInAnyCase) {
    const auto strip = [](double x) { return terrain({{x, 0}, {x + 10, 10}}); };
    const auto scene = sceneOf({named("Field", strip(0)), named("Field_LOD1", strip(10)), named("Patch", strip(20))});
    scene->nodes = {{"Level"}, {"Café", 0}, {"Child", 1}};
    scene->instances[2].node = 2;
    Recipe recipe = recipeOn({}, 10);
    recipe.ground[0].scene = scene;
    const auto stripsWith = [&](NameFilter ground, NameFilter layer) {
        recipe.ground[0].names = std::move(ground);
        recipe.layers[0].names = std::move(layer);
        std::set<int> strips;
        for (const GrownRoot& root : rootsOf(recipe))
            strips.insert(static_cast<int>(root.position.x / 10));
        return strips;
    };
    EXPECT_EQ(stripsWith({.exclude = {"*_lod?", "UCX_*"}}, {}), (std::set{0, 2}));
    EXPECT_EQ(stripsWith({.include = {"caf?"}}, {}), (std::set{2}));
    EXPECT_EQ(stripsWith({.include = {"field*"}}, {.exclude = {"FIELD"}}), (std::set{1}));
    EXPECT_THAT(errorOf([&] { return stripsWith({.exclude = {"Feild"}}, {}); }), testing::StartsWith("name-not-found"));
}

TEST(Instances, MirroringKeepsTheFrontAndScaleCountsOnce) {
    Recipe recipe = recipeOn(terrain({{0, 0}, {5, 5}}, 3), 20);
    recipe.ground[0].placement.scale = {-4, 9, 2};
    const auto roots = rootsOf(recipe);
    EXPECT_NEAR(static_cast<double>(roots.size()), 4000, 40);
    EXPECT_EQ(glsl::rootNormal(roots.at(0).packed), glm::vec3(0, 1, 0));
}

} // namespace
} // namespace grassbake::test
