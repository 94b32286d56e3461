#include "scenes.h"

namespace grassbake::test {
namespace {

BakeReport reportOf(const Recipe& recipe) {
    MemoryFile file;
    return Baker(recipe).bake(file);
}

TEST(Estimate, IsWithinTwoPercentFromTinyBakesToLargeOnes) {
    for (const double density : {0.01, 3.0, 300.0}) {
        for (const int grey : {255, 3}) {
            Recipe recipe = recipeOn(terrain({{-60, -60}, {70, 60}}, 30, hills), density);
            recipe.layers[0].visibility = {lookupOf(
                greyImage(64, 64, [&](uint32_t x, uint32_t y) { return (x / 3 + y / 5) % 3 == 0 ? 0 : grey; }))};
            const BakeReport baked = reportOf(recipe);
            const BakeReport estimated = Baker(recipe).estimate();
            const auto expectClose = [&](uint64_t estimate, uint64_t truth) {
                EXPECT_NEAR(static_cast<double>(estimate), static_cast<double>(truth),
                            static_cast<double>(truth) * 0.02)
                    << density << " under " << grey;
            };
            expectClose(estimated.blades, baked.blades);
            if (baked.blades > 2000) // below that, the estimate of the tree's few nodes shows
                expectClose(estimated.bytes, baked.bytes);
        }
    }
}

TEST(Report, SaysWhatEachRuleRemoved) {
    Recipe recipe = recipeOn({}, 50);
    const auto level = [](double height) { return [=](double, double) { return height; }; };
    recipe.ground[0].scene = sceneOf({terrain({{0, 0}, {40, 40}}), terrain({{50, 0}, {60, 10}}, 1, level(99)),
                                      terrain({{70, 0}, {75, 10}}, 4, [](double x, double) { return x * 2.4; })});
    recipe.layers[0].visibility = {lookupOf(greyImage(1, 1, [](uint32_t, uint32_t) { return 51; }))};
    recipe.layers[0].altitude = {.max = 50};
    recipe.blockers = {{.scene = sceneOf({terrain({{0, 0}, {20, 10}})})}};

    const LayerReport layer = reportOf(recipe).layers.at(0);
    const auto removed = [&](Rule rule) { return static_cast<double>(layer.removed[static_cast<size_t>(rule)]); };
    EXPECT_NEAR(removed(Rule::Slope), 130 * 50, 1);
    EXPECT_NEAR(removed(Rule::Map), 1700 * 40, 700);
    EXPECT_NEAR(removed(Rule::Altitude), 100 * 10, 30);
    EXPECT_NEAR(removed(Rule::Blocker), 200 * 10, 30);
    EXPECT_NEAR(static_cast<double>(layer.blades), 1400 * 10, 60);
}

TEST(Budgets, AllowExactlyWhatTheyState) {
    Recipe recipe = recipeOn(terrain({{0, 0}, {30, 30}}), 40);
    const BakeReport exact = reportOf(recipe);
    EXPECT_LT(static_cast<double>(exact.bytes) / static_cast<double>(exact.blades), 8.5);
    for (const uint64_t fewerBlades : {0U, 1U}) {
        for (const uint64_t fewerBytes : {0U, 1U}) {
            recipe.maxBlades = exact.blades - fewerBlades;
            recipe.maxBytes = exact.bytes - fewerBytes;
            EXPECT_THAT(errorOf([&] { return reportOf(recipe); }),
                        testing::StartsWith(fewerBlades + fewerBytes == 0 ? "no error" : "over-budget"));
        }
    }
}

} // namespace
} // namespace grassbake::test
