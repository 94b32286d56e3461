#include "scenes.h"

namespace grassbake::test {
namespace {

constexpr Rect kPlot{{0, 0}, {32, 32}};

/// Black on the left half and `right` on the other, with a transition too narrow to matter.
MapLookup halves(int right = 255) {
    return lookupOf(greyImage(1024, 2, [&](uint32_t x, uint32_t /*y*/) { return x < 512 ? 0 : right; }));
}

/// The roots for each square metre in the strip of the plot from `x0` to `x1`.
double densityIn(const std::vector<GrownRoot>& roots, double x0, double x1) {
    return countWhere(roots, [&](glm::dvec3 at) { return at.x >= x0 && at.x < x1; }) / ((x1 - x0) * 32);
}

TEST(Maps, ValuesAreLinearAndTheThinnedGrassStaysEven) {
    for (const int grey : {255, 128, 8}) {
        Recipe recipe = recipeOn(terrain(kPlot), 50);
        recipe.layers[0].visibility = {halves(grey)};
        const auto roots = rootsOf(recipe);
        const double density = 50 * grey / 255.0;
        EXPECT_EQ(densityIn(roots, 0, 15.98), 0);
        EXPECT_NEAR(densityIn(roots, 16, 32), density, density * 0.02);
        EXPECT_GT(closestPair(roots, density), 0.65);
    }
}

TEST(Maps, SmallTrianglesAndLargeOnesReadADarkMapAlike) {
    const auto grow = [](uint32_t cells) {
        Recipe recipe = recipeOn(terrain(kPlot, cells), 100);
        recipe.layers[0].visibility = {
            lookupOf(greyImage(16, 16, [](uint32_t x, uint32_t y) { return x == 9 && y == 4 ? 255 : (x * y) % 7; }))};
        return static_cast<double>(rootsOf(recipe).size());
    };
    EXPECT_NEAR(grow(4), grow(128), 2);
}

TEST(Maps, SixteenBitsGiveTheSameFileAsEight) {
    Recipe recipe = recipeOn(terrain(kPlot, 5), 20);
    const Image narrow = greyImage(9, 7, [](uint32_t x, uint32_t y) { return (x * 37 + y * 91) % 256; });
    recipe.layers[0].visibility = {lookupOf(narrow)};
    const auto fromNarrow = bakeFile(recipe);

    const Image wide = Image::allocate(9, 7, 1, SampleType::U16);
    for (size_t index = 0; index < wide.pixelCount(); ++index)
        wide.samples<uint16_t>()[index] = static_cast<uint16_t>(narrow.samples<uint8_t>()[index] * 257);
    recipe.layers[0].visibility = {lookupOf(wide)};
    EXPECT_TRUE(fromNarrow->bytes == bakeFile(recipe)->bytes);
}

TEST(Maps, ProjectRepeatInvertAndRemap) {
    Mesh bare = terrain(kPlot, 3);
    bare.uvSets.clear();
    Recipe recipe = recipeOn(bare, 30);
    MapLookup& map = recipe.layers[0].visibility.emplace_back(halves(102));
    EXPECT_THAT(errorOf([&] { return bakeFile(recipe); }), testing::HasSubstr("mesh \"Terrain\" has no UVs"));

    map.rect = {{-16, 0}, {0, 16}};
    EXPECT_NEAR(densityIn(rootsOf(recipe), 0, 32), 12, 0.1) << "the right edge carries on";
    map.repeat = true;
    map.remap = {.low = 0, .high = 0.8, .invert = true};
    const auto roots = rootsOf(recipe);
    EXPECT_NEAR(densityIn(roots, 16, 24), 30, 0.4);
    EXPECT_NEAR(densityIn(roots, 24, 32), 15, 0.4);
}

TEST(Maps, TheChosenUvSetIsUsedAndEachGroundHasItsOwnImage) {
    Mesh mesh = terrain(kPlot);
    mesh.uvSets.push_back(mesh.uvSets[0]);
    for (glm::vec2& uv : mesh.uvSets[1])
        uv.x = 1 - uv.x;
    Recipe recipe = recipeOn(mesh, 10);
    recipe.ground.push_back(recipe.ground[0]);
    recipe.ground[1].placement.translate.x = 32;
    MapLookup& map = recipe.layers[0].visibility.emplace_back(halves());
    map.images.push_back(halves(51).images[0]);
    map.uvSet = 1;

    const auto roots = rootsOf(recipe);
    EXPECT_NEAR(densityIn(roots, 0, 16), 10, 0.2);
    EXPECT_EQ(densityIn(roots, 16.1, 32), 0);
    EXPECT_NEAR(densityIn(roots, 32, 48), 2, 0.1);
}

TEST(Factors, VertexColourScalesTheDensity) {
    Mesh mesh = terrain(kPlot);
    Recipe recipe = recipeOn(mesh, 30);
    recipe.layers[0].vertexColor = {.channel = Channel::Green};
    EXPECT_THAT(errorOf([&] { return bakeFile(recipe); }), testing::StartsWith("mesh-no-color"));

    for (const glm::vec2 uv : mesh.uvSets[0])
        mesh.colors.emplace_back(1, uv.x, 0, 1);
    recipe.ground[0].scene = sceneOf({mesh});
    EXPECT_NEAR(densityIn(rootsOf(recipe), 4, 12), 7.5, 0.2);
}

TEST(Factors, AltitudeIsFullInItsRangeAndFadesOutside) {
    Recipe recipe = recipeOn(terrain(kPlot, 2, [](double x, double /*z*/) { return 5000 + x * 0.75; }), 24);
    recipe.layers[0].altitude = {.min = 5009, .max = 5015, .soft = 3};
    const auto roots = rootsOf(recipe);
    EXPECT_EQ(densityIn(roots, 0, 8) + densityIn(roots, 24, 32), 0);
    EXPECT_NEAR(densityIn(roots, 8, 12), 15, 0.5);
    EXPECT_NEAR(densityIn(roots, 12, 20), 30, 0.5);
}

TEST(Factors, ASlopeRangeKeepsABandOfABall) {
    Recipe recipe = recipeOn(ball(8), 30);
    recipe.layers[0].maxSlope = 180;
    recipe.layers[0].slope = {.min = 60, .max = 90};
    const auto roots = rootsOf(recipe);
    EXPECT_NEAR(static_cast<double>(roots.size()), 6032, 90) << "a quarter of the ball";
    EXPECT_EQ(countWhere(roots, [](glm::dvec3 at) { return at.y < -0.02 || at.y > 4.02; }), 0);
}

TEST(Factors, NoiseCoversItsShareInPatches) {
    Recipe recipe = recipeOn(terrain({{0, 0}, {192, 192}}), 2);
    recipe.layers[0].noise = {.size = 4, .coverage = 0.3, .soft = 0.1};
    const auto roots = rootsOf(recipe);
    EXPECT_NEAR(static_cast<double>(roots.size()), 192 * 192 * 2 * 0.3, 450);
    EXPECT_LT(closestPair(roots, 2), 1) << "within a patch the density is full";
}

TEST(Appearance, SizeFollowsItsMapAndTapersWithTheMask) {
    const auto sizeAt = [](const Recipe& recipe, double x) {
        for (const GrownRoot& root : rootsOf(recipe))
            if (std::abs(root.position.x - x) < 1)
                return glsl::sizeFromCode(glsl::rootSizeCode(root.packed));
        return 0.0F;
    };
    Recipe recipe = recipeOn(terrain(kPlot), 5);
    recipe.layers[0].sizeMap = halves();
    EXPECT_EQ(sizeAt(recipe, 5), 0.25F);
    EXPECT_EQ(sizeAt(recipe, 25), 1);

    recipe.layers[0] = {.density = 5, .visibility = {halves(128)}, .taper = 1, .minSize = 0};
    EXPECT_EQ(sizeAt(recipe, 25), 0.5F);
}

TEST(Appearance, ColourComesFromAMapOrFromTheGroundsMaterials) {
    const Image redThenBlue = Image::allocate(2, 1, 3, SampleType::U8);
    std::ranges::copy(std::array<uint8_t, 6>{200, 10, 0, 0, 10, 100}, redThenBlue.samples<uint8_t>());
    Recipe recipe = recipeOn(terrain(kPlot), 2);
    recipe.layers[0].colorMap = lookupOf(redThenBlue);
    for (const GrownRoot& root : rootsOf(recipe)) {
        const double blue = std::clamp((root.position.x - 8) / 16, 0.0, 1.0);
        ASSERT_NEAR(root.color & 255, 200 * (1 - blue), 0.6);
        ASSERT_NEAR(root.color >> 16 & 255, 100 * blue, 0.6);
    }

    const auto scene = sceneOf({terrain({{0, 0}, {3, 9}}), terrain({{3, 0}, {6, 9}})});
    scene->meshes[1].material = 1;
    scene->materials = {{.baseColor = {0.2159F, 1, 0}}, {.uvTransform = glm::mat3x2(0, 0, 0, 0, 0.75, 0)}};
    recipe.ground[0] = {.scene = scene, .textures = {{}, redThenBlue}};
    recipe.layers[0] = {.colorFromGround = true};
    for (const GrownRoot& root : rootsOf(recipe))
        ASSERT_EQ(root.color, root.position.x < 3 ? 0xFF00FF80 : 0xFF640A00);
}

TEST(Appearance, GroundsThatShareATextureKeepTheirOwnTints) {
    const Image white = greyImage(2, 2, [](uint32_t, uint32_t) { return 255; });
    Recipe recipe{.layers = {{.density = 2, .colorFromGround = true}}};
    for (const int tile : {0, 1, 2}) {
        const auto scene = sceneOf({terrain({{4 * tile, 0}, {4 * tile + 4, 4}})});
        scene->materials = {{.baseColor = {tile % 2, 1, 0}}};
        recipe.ground.push_back({.scene = scene, .textures = {white}});
    }
    const auto roots = rootsOf(recipe);
    ASSERT_GT(roots.size(), 80U);
    for (const GrownRoot& root : roots)
        ASSERT_EQ(root.color, root.position.x >= 4 && root.position.x < 8 ? 0xFF00FFFF : 0xFF00FF00);
}

} // namespace
} // namespace grassbake::test
