#include "scenes.h"

namespace grassbake::test {
namespace {

TEST(Explain, GivesTheDensityThatIsBaked) {
    Recipe recipe = dressedLevel();
    recipe.layers[0].density = 2000;
    recipe.layers[0].tuftBlades = 1;
    Baker baker(recipe);
    int between = 0;
    for (int place = 0; place < 60; ++place) {
        const glm::dvec2 corner = glm::dvec2(place * 17 % 40, place * 7 % 39) - 20.0;
        Recipe square = recipe;
        square.region = {corner, corner + 1.0};
        double sum = 0;
        for (int sample = 0; sample < 400; ++sample) {
            const glm::dvec2 at = corner + (glm::dvec2(glm::ivec2(sample % 20, sample / 20)) + 0.5) / 20.0;
            sum += baker.explain(0, {at.x, 0, at.y}).back().total / 400;
        }
        EXPECT_NEAR(static_cast<double>(rootsOf(square).size()) / 2000, sum, 0.03) << corner.x << ", " << corner.y;
        between += sum > 0.1 && sum < 0.9 ? 1 : 0;
    }
    EXPECT_GT(between, 15);
}

TEST(Explain, NamesEachRuleAndWhatItFound) {
    Recipe recipe =
        recipeOn(terrain({{0, 0}, {20, 20}}, 2, [](double x, double) { return std::max(x - 10, 0.0) * 3; }), 40);
    recipe.layers[0].altitude = {.min = 1, .soft = 2};
    recipe.blockers = {{.shape = curveOf({{0, 0}, {0, 20}}), .margin = 1, .soft = 4}};
    recipe.blockers[0].shape.name = "lane";
    Baker baker(recipe);
    const auto wordsAt = [&](glm::dvec3 point) {
        std::string words;
        for (const RuleEffect& effect : baker.explain(0, point))
            words += effect.key + " (" + effect.detail + ") " + std::to_string(std::lround(100 * effect.total)) + "; ";
        return words;
    };
    EXPECT_EQ(wordsAt({3, 7, 5}), "altitude (0.0 m) 50; blockers (3.0 m from lane) 25; ");
    EXPECT_EQ(wordsAt({15, 0, 5}), "max_slope (72°) 0; ");
    EXPECT_EQ(wordsAt({25, 0, 5}), "");
}

} // namespace
} // namespace grassbake::test
