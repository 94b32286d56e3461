#include "scenes.h"

namespace grassbake::test {
namespace {

using testing::HasSubstr;

Recipe levelOf(std::vector<LayerRecipe> layers) {
    Recipe recipe = recipeOn(terrain({{0, 0}, {40, 40}}, 5), 40);
    recipe.layers = std::move(layers);
    return recipe;
}

/// The most by which the layers together miss a density of 40, as a share of it, in any square of 4 m.
double worstGap(const Recipe& recipe) {
    std::vector<GrownRoot> all;
    for (size_t layer = 0; layer < recipe.layers.size(); ++layer)
        std::ranges::copy(rootsOf(recipe, layer), std::back_inserter(all));
    double worst = 0;
    for (int square = 0; square < 100; ++square) {
        const glm::dvec2 corner = glm::ivec2(square % 10, square / 10) * 4;
        worst = std::max(worst, std::abs(shareIn(all, {corner, corner + 4.0}, 40) - 1));
    }
    return worst;
}

TEST(Avoid, LayersShareTheGroundWithoutGapsWhateverTheirOrder) {
    const Recipe recipe = levelOf({
        {.name = "grass", .avoid = {{"Clover"}, {"wheat"}}},
        {.name = "clover", .noise = Noise{.size = 6, .soft = 0.6}, .avoid = {{"wheat"}}},
        {.name = "wheat", .near = {{.shape = outlineOf({{5, 5}, {30, 9}, {12, 30}}), .soft = 6}}},
    });
    EXPECT_LT(worstGap(recipe), 0.05);
    for (size_t layer = 0; layer < 3; ++layer)
        EXPECT_GT(rootsOf(recipe, layer).size(), 8000U);
}

TEST(Avoid, ALayerCountsOnlyOnTheGroundThatItCanGrowOn) {
    Mesh bare = named("Verge", terrain({{20, 0}, {40, 40}}));
    bare.uvSets.clear();
    const Mesh lawn =
        named("Lawn", terrain({{0, 0}, {20, 40}}, 2, [](double, double z) { return std::max(z - 20, 0.0); }));
    Recipe recipe = levelOf({{.name = "grass", .avoid = {{"turf"}}},
                             {.name = "turf",
                              .maxSlope = 20,
                              .names = {{"Lawn"}},
                              .visibility = {lookupOf(greyImage(1, 1, [](uint32_t, uint32_t) { return 255; }))}}});
    recipe.ground[0].scene = sceneOf({lawn, bare});
    const auto grass = rootsOf(recipe);
    EXPECT_EQ(shareIn(grass, {{0, 0}, {19.9, 19.9}}, 40), 0);
    EXPECT_NEAR(shareIn(grass, {{0, 20}, {20, 40}}, 40), std::sqrt(2), 0.02) << "too steep for turf";
    EXPECT_NEAR(shareIn(grass, {{20, 0}, {40, 40}}, 40), 1, 0.01);
}

TEST(Avoid, TakesAStrengthAndInverts) {
    Recipe recipe = levelOf({{.avoid = {{.layer = "wheat", .strength = 0.6}}},
                             {.name = "wheat", .near = {{.shape = outlineOf({{0, 0}, {20, 0}, {20, 40}, {0, 40}})}}}});
    EXPECT_NEAR(shareIn(rootsOf(recipe), {{0, 0}, {20, 40}}, 40), 0.4, 0.01);
    recipe.layers[0].avoid[0].invert = true;
    EXPECT_NEAR(shareIn(rootsOf(recipe), {{0, 0}, {20, 40}}, 40), 1, 0.01);
    EXPECT_NEAR(shareIn(rootsOf(recipe), {{20, 0}, {40, 40}}, 40), 0.4, 0.01);
}

TEST(Avoid, ACycleOrAnUnknownLayerIsRefused) {
    const auto errorWith = [](std::string last) {
        return errorOf([&] {
            return Baker(levelOf({{.name = "rye", .avoid = {{"oats"}}}, {.name = "oats", .avoid = {{last, 1}}}}));
        });
    };
    EXPECT_THAT(errorWith("rye"), HasSubstr(R"(avoid-cycle: layer "rye" avoids "oats", which avoids "rye")"));
    EXPECT_THAT(errorWith("oats"), HasSubstr(R"(layer "oats" avoids "oats")"));
    EXPECT_THAT(errorWith("ryes"), HasSubstr("avoid-unknown-layer"));
}

Recipe clearedLevel() {
    return levelOf({{.avoid = {{.layer = "fern", .radius = 0.6}}},
                    {.name = "fern", .density = 0.4, .avoid = {{.layer = "bush", .radius = 3}}},
                    {.name = "bush", .density = 0.01}});
}

TEST(Clearings, RemoveExactlyTheRootsWithinTheirRadius) {
    Recipe recipe = clearedLevel();
    for (const size_t layer : {0U, 1U}) {
        const std::vector<GrownRoot> others = rootsOf(recipe, layer + 1);
        const RootSet cleared = setOf(rootsOf(recipe, layer));
        const double radius = std::exchange(recipe.layers[layer].avoid, {}).front().radius;
        std::vector<GrownRoot> expected = rootsOf(recipe, layer);
        const size_t removed = std::erase_if(expected, [&](const GrownRoot& root) {
            return std::ranges::any_of(
                others, [&](const GrownRoot& other) { return glm::distance(root.position, other.position) <= radius; });
        });
        EXPECT_GT(removed, expected.size() / 5);
        EXPECT_TRUE(setOf(expected) == cleared) << layer;
    }
}

TEST(Clearings, AreTheSameInARegionAndInAThinnerBake) {
    Recipe recipe = clearedLevel();
    std::vector<GrownRoot> whole = rootsOf(recipe);
    recipe.densityScale = 0.3;
    EXPECT_TRUE(std::ranges::includes(setOf(whole), setOf(rootsOf(recipe))));

    recipe.densityScale = 1;
    recipe.region = {{0, 0}, {17, 40}};
    std::erase_if(whole, [](const GrownRoot& root) { return root.position.x >= 17; });
    EXPECT_TRUE(setOf(rootsOf(recipe)) == setOf(whole));
}

TEST(Noise, ThatIsNamedIsSharedAndInverted) {
    const Noise patches{.size = 6, .coverage = 0.3, .name = "damp"};
    Recipe recipe = levelOf({{.name = "moss", .noise = patches}, {.name = "sedge", .seed = 5, .noise = patches}});
    EXPECT_GT(worstGap(recipe), 0.9);
    recipe.layers[1].noise = Noise{.size = 6, .coverage = 0.3, .name = "damp", .invert = true};
    EXPECT_LT(worstGap(recipe), 0.05);
}

} // namespace
} // namespace grassbake::test
