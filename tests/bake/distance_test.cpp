#include "scenes.h"

#include "bake/drawn_shape.h"

#include <random>

namespace grassbake::test {
namespace {

Recipe field(double density = 40) {
    return recipeOn(terrain({{0, 0}, {40, 40}}, 7, [](double x, double z) { return 50 + x / 100 - z / 90; }), density);
}

double distanceToPath(glm::dvec2 point, std::span<const glm::dvec2> path) {
    double least = HUGE_VAL;
    for (size_t end = 1; end < path.size(); ++end) {
        const glm::dvec2 along = path[end] - path[end - 1];
        const double share = glm::clamp(glm::dot(point - path[end - 1], along) / glm::dot(along, along), 0.0, 1.0);
        least = std::min(least, glm::distance(point, path[end - 1] + along * share));
    }
    return least;
}

/// By the angles that its sides sweep, which is not how the baker tells.
bool isInside(glm::dvec2 point, std::span<const glm::dvec2> path) {
    double angle = 0;
    for (size_t end = 1; end < path.size(); ++end) {
        const glm::dvec2 from = path[end - 1] - point;
        const glm::dvec2 to = path[end] - point;
        angle += std::atan2(from.x * to.y - from.y * to.x, glm::dot(from, to));
    }
    return std::lround(angle / (2 * M_PI)) % 2 != 0;
}

TEST(Near, KeepsExactlyTheRootsInItsBandAroundAnyCurveOrOutline) {
    std::mt19937 random(16);
    const auto upTo = [&](uint32_t most) { return static_cast<double>(random() % (most * 100)) / 100; };
    const std::vector<GrownRoot> all = rootsOf(field(20));
    for (int round = 0; round < 24; ++round) {
        std::vector<glm::dvec2> points(3 + random() % 5);
        for (glm::dvec2& point : points)
            point = glm::dvec2(upTo(80), upTo(80)) - 20.0;
        const bool isClosed = round % 2 == 1;
        Near near{.shape = isClosed ? outlineOf(points, round % 4 == 1) : curveOf(points, round % 4 == 0),
                  .margin = round % 3 == 0 ? 0 : upTo(2),
                  .min = round % 5 < 2 ? upTo(3) : 0,
                  .invert = round % 7 == 0};
        near.max = near.min + (round % 6 == 3 ? 0 : upTo(9));
        Recipe recipe = field(20);
        recipe.layers[0].near = {near};
        const RootSet kept = setOf(rootsOf(recipe));

        const std::vector<glm::dvec2> path = pathOf(near.shape);
        size_t wrong = 0;
        for (const GrownRoot& root : all) {
            const glm::dvec2 at(root.position.x, root.position.z);
            const double toPath = distanceToPath(at, path);
            const double distance = (isClosed && isInside(at, path) ? 0 : toPath) - near.margin;
            const bool inBand = (near.min == 0 || distance >= near.min) && distance <= near.furthest();
            const double toEdge =
                std::min(std::abs(toPath - near.margin - near.min), std::abs(toPath - near.margin - near.furthest()));
            const bool grew = std::ranges::binary_search(kept, setOf({root}).front());
            wrong += toEdge > 1e-4 && grew != (inBand != near.invert) ? 1U : 0U;
        }
        EXPECT_EQ(wrong, 0U) << "round " << round;
    }
}

TEST(Near, FadesOverItsSoftEdgesAndOnlyAsFarAsItsStrength) {
    Recipe recipe = field();
    recipe.layers[0].near = {{.shape = curveOf({{0, -9}, {0, 99}}), .min = 10, .max = 14, .soft = 8, .strength = 0.8}};
    const auto roots = rootsOf(recipe);
    for (const auto& [from, share] : {std::pair(0, 0.2), {5, 0.6}, {11, 1}, {19, 0.4}, {30, 0.2}})
        EXPECT_NEAR(shareIn(roots, {{from, 0}, {from + 2, 40}}, 40), share, 0.02) << from;
}

TEST(Near, SeveralShapesCountAsOne) {
    Recipe recipe = field();
    recipe.layers[0].near = {{.shape = curveOf({{-9, 20}, {20, 20}}), .min = 2, .max = 5},
                             {.shape = curveOf({{20, 20}, {99, 20}}), .min = 2, .max = 5}};
    const auto roots = rootsOf(recipe);
    EXPECT_EQ(shareIn(roots, {{0, 18.01}, {40, 21.99}}, 40), 0) << "not even where one piece ends";
    EXPECT_NEAR(shareIn(roots, {{0, 22}, {40, 25}}, 40), 1, 0.02);

    recipe.layers[0].near.push_back({.shape = curveOf({{0, -9}, {0, 99}}), .min = 10, .invert = true});
    const auto both = rootsOf(recipe);
    EXPECT_NEAR(shareIn(both, {{0, 22}, {10, 25}}, 40), 1, 0.03);
    EXPECT_EQ(shareIn(both, {{10.01, 0}, {40, 40}}, 40), 0) << "an inverted one multiplies";
}

TEST(Near, AMeshCountsAtAnyHeightUnlessToldOtherwise) {
    Recipe recipe = field();
    const Mesh canopy = terrain({{10, 10}, {20, 20}}, 3, [](double, double) { return 70; });
    recipe.layers[0].near = {{.shape = {.scene = sceneOf({canopy})}, .max = 1}};
    EXPECT_NEAR(static_cast<double>(rootsOf(recipe).size()) / 40, 100 + 40 + M_PI, 2);
    recipe.layers[0].near[0].clearance = 10;
    EXPECT_TRUE(rootsOf(recipe).empty());
}

TEST(Lines, InAFileWithMeshesBlockAtAnyHeightAndGrowNothing) {
    Mesh road = sceneOfPath(curveOf({{30, -9}, {30, 99}})).meshes[0];
    Recipe recipe = field();
    recipe.ground[0].scene = sceneOf(
        {recipe.ground[0].scene->meshes[0], named("Road", road), named("Rock", closedBox({5, 40, 5}, {9, 60, 9}))});
    recipe.layers[0].visibility = {lookupOf(greyImage(1, 1, [](uint32_t, uint32_t) { return 255; }))};
    recipe.blockers = {{.shape = {.names = {{"Rock"}}}}};
    EXPECT_NEAR(shareIn(rootsOf(recipe), {{28, 0}, {32, 40}}, 40), 1, 0.02) << "lines need no UVs";

    recipe.blockers = {{.shape = {.names = {{"Road", "Rock"}}}, .margin = 2}};
    const auto roots = rootsOf(recipe);
    EXPECT_EQ(shareIn(roots, {{28.01, 0}, {31.99, 40}}, 40), 0);
    EXPECT_EQ(shareIn(roots, {{3.01, 5}, {10.99, 9}}, 40), 0);
    EXPECT_NEAR(shareIn(roots, {{12, 0}, {28, 40}}, 40), 1, 0.01);
}

TEST(Lines, WithNoWidthAreReported) {
    Recipe recipe = field();
    recipe.blockers = {{.shape = curveOf({{1, 1}, {9, 9}})}};
    EXPECT_EQ(Baker(recipe).warnings().at(0).id(), "line-no-width");
    recipe.blockers[0].margin = 1;
    EXPECT_TRUE(Baker(recipe).warnings().empty()) << "it lies on the ground, 50 m above its points";
}

TEST(Curves, PassThroughTheirPointsAndMoveOnlyNearTheOneThatMoves) {
    std::vector<glm::dvec2> points{{0, 0}, {10, 4}, {10, 4}, {11, 4}, {30, 0}, {40, 9}, {50, 0}, {60, 9}};
    const std::vector<glm::dvec2> before = pathOf({.curve = points});
    for (const glm::dvec2 point : points)
        EXPECT_EQ(std::ranges::count(before, point), 1);
    for (size_t corner = 2; corner < before.size(); ++corner)
        EXPECT_GT(glm::dot(glm::normalize(before[corner] - before[corner - 1]),
                           glm::normalize(before[corner - 1] - before[corner - 2])),
                  0.9);

    points.back().y = -20;
    const std::vector<glm::dvec2> after = pathOf({.curve = points});
    EXPECT_EQ(*(std::ranges::mismatch(before, after).in1 - 1), glm::dvec2(40, 9));
}

TEST(LayerBlockers, ThinTheirOwnLayerAlone) {
    Recipe recipe = field();
    recipe.layers.push_back({.name = "moss"});
    recipe.layers[0].blockers = {{.shape = outlineOf({{0, 0}, {20, 0}, {20, 40}, {0, 40}}), .strength = 0.75}};
    recipe.blockers = {{.shape = outlineOf({{0, 0}, {40, 0}, {40, 10}, {0, 10}})}};
    const auto grass = rootsOf(recipe);
    EXPECT_NEAR(shareIn(grass, {{0, 10}, {20, 40}}, 40), 0.25, 0.01);
    EXPECT_NEAR(shareIn(grass, {{20, 10}, {40, 40}}, 40), 1, 0.01);
    EXPECT_EQ(shareIn(grass, {{0, 0}, {40, 9.99}}, 40), 0);
    EXPECT_NEAR(shareIn(rootsOf(recipe, 1), {{0, 10}, {40, 40}}, 40), 1, 0.01);

    std::vector<GrownRoot> thinned;
    std::ranges::copy_if(grass, std::back_inserter(thinned),
                         [](const GrownRoot& root) { return root.position.x < 20; });
    EXPECT_GT(closestPair(thinned, 10), 0.45) << "what is left is evenly spaced";
}

} // namespace
} // namespace grassbake::test
