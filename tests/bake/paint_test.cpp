#include "scenes.h"

namespace grassbake::test {
namespace {

/// Half as dense by its rules, on ground that spans four pages.
Recipe halfGrown(Paint paint) {
    Recipe recipe = recipeOn(terrain({{-16, -16}, {16, 16}}, 3), 40);
    recipe.layers[0].altitude = {.min = 10, .strength = 0.5};
    paint.pageSize = 16;
    recipe.layers[0].paint = std::move(paint);
    return recipe;
}

TEST(Paint, AddsToAndTakesFromTheRules) {
    const auto roots = rootsOf(halfGrown(
        {.pages = {pageOf({PaintKind::Density, -1, 0}, [](uint32_t x, uint32_t) { return x < 256 ? 0 : 64; }),
                   pageOf({PaintKind::Density, 0, -1}, [](uint32_t, uint32_t z) { return z < 256 ? 192 : 255; })}}));
    EXPECT_EQ(shareIn(roots, {{-16, 0}, {-8.1, 16}}, 40), 0);
    EXPECT_NEAR(shareIn(roots, {{-8, 0}, {0, 16}}, 40), 0.25, 0.01);
    EXPECT_NEAR(shareIn(roots, {{0, -16}, {16, -8}}, 40), 0.75, 0.01);
    EXPECT_NEAR(shareIn(roots, {{0, -8}, {16, 0}}, 40), 1, 0.01);
    EXPECT_NEAR(shareIn(roots, {{0, 0}, {16, 16}}, 40), 0.5, 0.01);
}

TEST(Paint, ThatIsNeutralChangesNoRoot) {
    const auto neutral = [](uint32_t, uint32_t) { return Paint::kNeutral; };
    Recipe recipe =
        halfGrown({.pages = {pageOf({PaintKind::Density, 0, 0}, neutral), pageOf({PaintKind::Size, 0, 0}, neutral)}});
    const RootSet painted = setOf(rootsOf(recipe));
    recipe.layers[0].paint.reset();
    EXPECT_TRUE(setOf(rootsOf(recipe)) == painted);
}

TEST(Paint, GrowsOnBareGroundButNotOnABlockerOrBetweenRows) {
    Recipe recipe = halfGrown(
        {.bare = true, .pages = {pageOf({PaintKind::Density, 0, 0}, [](uint32_t, uint32_t) { return 255; })}});
    recipe.layers[0].altitude = {.min = 10};
    recipe.layers[0].rows = {.spacing = 1, .coverage = 0.25};
    recipe.blockers = {{.shape = curveOf({{-20, 8}, {20, 8}}), .margin = 4}};
    const auto roots = rootsOf(recipe);
    EXPECT_NEAR(static_cast<double>(roots.size()), 40 * 16 * 8 * 0.25, 40);
    EXPECT_EQ(shareIn(roots, {{0, 4.01}, {16, 11.99}}, 40), 0);

    MemoryFile file;
    const LayerReport report = Baker(recipe).bake(file).layers[0];
    EXPECT_NEAR(static_cast<double>(report.removed[ruleNamed("altitude")]), 40 * 768, 3000);
    EXPECT_NEAR(static_cast<double>(report.removed[ruleNamed("rows")]), 40 * 256 * 0.75, 400);
}

TEST(Paint, SetsSizeAndColour) {
    Image red = Image::allocate(Paint::kPageTexels, Paint::kPageTexels, 4, SampleType::U8);
    for (size_t texel = 0; texel < red.pixelCount(); ++texel)
        red.samples<uint32_t>()[texel] = texel % Paint::kPageTexels < 256 ? 0xFF0000FF : 0x0000FF00;
    Recipe recipe = halfGrown({.pages = {pageOf({PaintKind::Size, -1, -1}, [](uint32_t, uint32_t) { return 0; }),
                                         {{PaintKind::Color, 0, 0}, {.image = red}}}});
    recipe.layers[0].look.tipColor = {0, 0, 1};
    for (const GrownRoot& root : rootsOf(recipe)) {
        const glm::dvec3 at = root.position;
        ASSERT_EQ(glsl::rootSizeCode(root.packed), at.x < 0 && at.z < 0 ? 7U : 31U);
        ASSERT_EQ(root.color & 0xFF00, 0U) << "the colour of clear texels must not show";
        if (std::abs(at.x - 8) > 0.04) {
            ASSERT_EQ(root.color, at.x >= 0 && at.x < 8 && at.z >= 0 ? 0xFF0000FF : 0xFFFF0000);
        }
    }
}

TEST(Rows, RunAlongTheirBearingFarFromTheOriginToo) {
    Recipe recipe = recipeOn(terrain({{0, 0}, {40, 40}}), 40);
    recipe.ground[0].placement.translate = {5e5, 0, -4e6};
    recipe.layers[0].rows = {.spacing = 0.8, .bearing = 30, .coverage = 0.3, .soft = 0, .offset = 0.1};
    const auto roots = rootsOf(recipe);
    EXPECT_NEAR(static_cast<double>(roots.size()) / (40 * 1600), 0.3, 0.005);
    const glm::dvec3 right(std::cos(M_PI / 6), 0, std::sin(M_PI / 6));
    EXPECT_EQ(
        countWhere(roots,
                   [&](glm::dvec3 at) { return std::abs(std::remainder(glm::dot(at, right) - 0.1, 0.8)) > 0.121; }),
        0);
}

TEST(Maps, TurnCounterClockwiseAboutTheirMiddle) {
    for (const bool isProjected : {true, false}) {
        Recipe recipe = recipeOn(terrain({{0, 0}, {40, 40}}, 2), 10);
        MapLookup& map = recipe.layers[0].visibility.emplace_back(
            lookupOf(greyImage(64, 64, [](uint32_t x, uint32_t) { return x >= 48 ? 255 : 0; })));
        map.rotate = 90;
        if (isProjected)
            map.rect = {{0, 0}, {40, 40}};
        const auto roots = rootsOf(recipe);
        EXPECT_NEAR(shareIn(roots, {{0, 0}, {40, 9}}, 10), 1, 0.02) << "its right side is now toward -Z";
        EXPECT_EQ(shareIn(roots, {{0, 11}, {40, 40}}, 10), 0);
    }
}

TEST(Maps, OfClassesAreNotBlended) {
    Recipe recipe = recipeOn(terrain({{0, 0}, {40, 40}}), 10);
    recipe.layers[0].visibility = {lookupOf(greyImage(2, 1, [](uint32_t x, uint32_t) { return x == 0 ? 255 : 0; }))};
    recipe.layers[0].visibility[0].classes = {3};
    recipe.layers[0].visibility[0].strength = 0.9;
    const auto roots = rootsOf(recipe);
    EXPECT_NEAR(shareIn(roots, {{15, 0}, {20, 40}}, 10), 1, 0.02);
    EXPECT_NEAR(shareIn(roots, {{20, 0}, {25, 40}}, 10), 0.1, 0.01);
}

TEST(CombMaps, GiveEachRootABearingThatTurnsWithTheMap) {
    const auto degreesWith = [](const Image& image, Rect rect, double rotate) {
        Recipe recipe = recipeOn(terrain({{0, 0}, {4, 4}}), 10);
        recipe.layers[0].combMap = {.rect = rect, .rotate = rotate, .images = {image}};
        return bearingOf(rootsOf(recipe).at(0).color) * 360.0 / 255;
    };
    const auto flow = [](uint8_t right, uint8_t up) {
        Image image = Image::allocate(1, 1, 3, SampleType::U8);
        *image.samples<glm::u8vec3>() = {right, up, 0};
        return image;
    };
    const Rect upright{{0, 0}, {4, 4}};
    EXPECT_NEAR(degreesWith(flow(255, 255), upright, 0), 45, 1.5);
    EXPECT_NEAR(degreesWith(flow(255, 255), upright, 90), 315, 1.5);
    EXPECT_NEAR(degreesWith(flow(255, 255), {{0, 4}, {4, 0}}, 0), 135, 1.5);
    EXPECT_NEAR(degreesWith(greyImage(1, 1, [](uint32_t, uint32_t) { return 191; }), upright, 0), 270, 1.5);
    EXPECT_EQ(degreesWith(flow(128, 128), upright, 0), 360) << "no flow leaves the look's bearing";
}

} // namespace
} // namespace grassbake::test
