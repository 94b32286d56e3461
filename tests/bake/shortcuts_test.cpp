// The baker skips work that cannot matter. These tests compare it with what the rules say, root by root.

#include "scenes.h"

#include "bake/level_scene.h"

#include <random>

namespace grassbake::test {
namespace {

Recipe hillsAsHeightmap(double density) {
    Heightmap heightmap{.size = glm::dvec2(40, 30), .heightScale = 1};
    heightmap.heights = Image::allocate(81, 61, 1, SampleType::F32);
    for (uint32_t row = 0; row < 61; ++row)
        for (uint32_t column = 0; column < 81; ++column)
            heightmap.heights.samples<float>()[row * 81 + column] = static_cast<float>(hills(column / 2.0, row / 2.0));
    return {.ground = {{.file = "hills.exr", .heightmap = heightmap}}, .layers = {{.density = density}}};
}

std::vector<std::array<double, 2>> placesOf(const std::vector<GrownRoot>& roots,
                                            const std::function<bool(glm::dvec3)>& keep = {}) {
    std::vector<std::array<double, 2>> places;
    for (const GrownRoot& root : roots)
        if (!keep || keep(root.position))
            places.push_back({root.position.x, root.position.z});
    std::ranges::sort(places);
    return places;
}

TEST(Shortcuts, ASparseLayerOnAHeightmapFindsThePointsThatAMeshDoes) {
    for (const double density : {0.2, 1.5, 6.0}) {
        for (const Placement& placement :
             {Placement{}, {.scale = {-1, 1, 3}, .rotate = {0, 31, 0}, .translate = {-20.1, 2047, 3e5}}}) {
            for (const Diagonal diagonal : {Diagonal::Falling, Diagonal::Rising}) {
                Recipe recipe = hillsAsHeightmap(density);
                recipe.ground[0].placement = placement;
                recipe.ground[0].heightmap->diagonal = diagonal;
                recipe.layers[0].maxSlope = diagonal == Diagonal::Falling ? 35 : 90;
                Recipe asMesh = recipeOn(levelScene(recipe).meshes[0], density);
                asMesh.layers = recipe.layers;
                const auto places = placesOf(rootsOf(recipe));
                EXPECT_GT(places.size(), 50U);
                EXPECT_TRUE(places == placesOf(rootsOf(asMesh))) << density;
            }
        }
    }
}

TEST(Shortcuts, ASparseLayerReportsWhatTheSlopeRemoved) {
    const auto lostShare = [](double density) {
        Recipe recipe = hillsAsHeightmap(density);
        recipe.layers[0].maxSlope = 30;
        MemoryFile file;
        const LayerReport report = Baker(recipe).bake(file).layers[0];
        return static_cast<double>(report.removed[ruleNamed("slope")]) / static_cast<double>(report.blades);
    };
    EXPECT_GT(lostShare(50), 0.1);
    EXPECT_NEAR(lostShare(2) / lostShare(50), 1, 0.05);
}

TEST(Shortcuts, BarrenGroundLosesNoRootBesideIt) {
    const Recipe onHeightmap = hillsAsHeightmap(60);
    for (const Recipe& plain : {onHeightmap, recipeOn(levelScene(onHeightmap).meshes[0], 60),
                                recipeOn(terrain({{0, 0}, {40, 30}}, 2, hills), 60)}) {
        const std::vector<GrownRoot> all = rootsOf(plain);
        const double middle =
            (std::ranges::min(all, {}, [](const GrownRoot& root) { return root.position.y; }).position.y +
             std::ranges::max(all, {}, [](const GrownRoot& root) { return root.position.y; }).position.y) /
                2 +
            1e-4;
        const auto expectKept = [&](const Recipe& recipe, const std::function<bool(glm::dvec3)>& keep, Rule rule) {
            const auto kept = placesOf(all, keep);
            EXPECT_TRUE(placesOf(rootsOf(recipe)) == kept) << kRuleNames[rule];
            MemoryFile file;
            const auto removed = static_cast<double>(Baker(recipe).bake(file).layers[0].removed[rule]);
            EXPECT_NEAR(removed / static_cast<double>(all.size() - kept.size()), 1, 0.05) << kRuleNames[rule];
        };

        Recipe high = plain;
        high.layers[0].altitude = AltitudeRange{.min = middle};
        expectKept(
            high, [&](glm::dvec3 at) { return at.y > middle; }, ruleNamed("altitude"));

        Recipe boxed = plain;
        boxed.blockers = {{.shape = {.scene = sceneOf({closedBox({-5, -90, -5}, {25.0001, 90, 35})})}}};
        expectKept(
            boxed, [](glm::dvec3 at) { return at.x > 25.0001; }, ruleNamed("blocker"));

        Recipe flooded = plain;
        flooded.blockers = {
            {.shape = {.scene = sceneOf({terrain({{-5, -5}, {45, 35}}, 1, [&](double, double) { return middle; })})},
             .clearance = 90,
             .depth = 0.5}};
        expectKept(
            flooded, [&](glm::dvec3 at) { return at.y > middle + 0.5; }, ruleNamed("blocker"));
    }
}

TEST(Shortcuts, GroundThatOneRuleClearsIsCountedAgainstThatRule) {
    // The first grid's triangles lie within columns, and many of the second's cross their edges.
    for (const uint32_t cells : {96U, 13U}) {
        Recipe recipe = recipeOn(terrain({{0, 0}, {96, 96}}, cells), 40);
        const std::vector<GrownRoot> all = rootsOf(recipe);
        recipe.layers[0].altitude = AltitudeRange{.max = 50};
        recipe.layers[0].near = {{.shape = outlineOf({{-9, -9}, {24.0001, -9}, {24.0001, 99}, {-9, 99}})}};
        const auto removedBy = [&](Rule rule) {
            MemoryFile file;
            return static_cast<double>(Baker(recipe).bake(file).layers[0].removed[rule]) /
                   static_cast<double>(all.size());
        };
        EXPECT_TRUE(placesOf(rootsOf(recipe)) == placesOf(all, [](glm::dvec3 at) { return at.x < 24.0001; }));
        EXPECT_NEAR(removedBy(ruleNamed("near")), 0.75, 0.02) << cells;
        EXPECT_EQ(removedBy(ruleNamed("altitude")), 0) << cells;

        recipe.layers[0].visibility = {lookupOf(greyImage(1, 1, [](uint32_t, uint32_t) { return 102; }))};
        EXPECT_NEAR(removedBy(ruleNamed("map")), 0.6, 0.02) << cells;
        EXPECT_NEAR(removedBy(ruleNamed("near")), 0.3, 0.02) << cells;

        recipe.layers[0].visibility = {lookupOf(greyImage(1, 1, [](uint32_t, uint32_t) { return 0; }))};
        EXPECT_NEAR(removedBy(ruleNamed("map")), 1, 0.02) << cells;
    }
}

TEST(Shortcuts, AMapOfAnyFinenessIsReadAsItsTexelsSay) {
    constexpr int kSide = 16;
    const auto isWhite = [](int x, int y) { return (x & 15) < 7 || ((x & 15) * 7 + (y & 15) * (y & 15)) % 5 < 2; };
    const Recipe plain = recipeOn(terrain({{-12, -12}, {12, 12}}, 24), 150);
    const std::vector<GrownRoot> all = rootsOf(plain);
    for (const double texelSide : {0.03125, 0.25, 1.0, 4.0}) {
        for (const bool repeat : {false, true}) {
            MapLookup map = lookupOf(greyImage(kSide, kSide, [&](uint32_t x, uint32_t y) {
                return isWhite(static_cast<int>(x), static_cast<int>(y)) ? 255 : 0;
            }));
            map.rect = {glm::dvec2(-5), glm::dvec2(kSide * texelSide - 5)};
            map.repeat = repeat;
            Recipe recipe = plain;
            recipe.layers[0].visibility = {map};
            const auto places = placesOf(rootsOf(recipe));

            size_t wrong = 0;
            for (const GrownRoot& root : all) {
                const glm::ivec2 first =
                    glm::floor((glm::dvec2(root.position.x, root.position.z) + 5.0) / texelSide - 0.5);
                int whites = 0;
                for (const glm::ivec2 step : {glm::ivec2(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
                    const glm::ivec2 texel = repeat ? first + step : glm::clamp(first + step, 0, kSide - 1);
                    whites += isWhite(texel.x, texel.y) ? 1 : 0;
                }
                const bool grows = std::ranges::binary_search(places, std::array{root.position.x, root.position.z});
                wrong += whites == (grows ? 0 : 4) ? 1 : 0;
            }
            EXPECT_EQ(wrong, 0U) << texelSide << " m, repeating: " << repeat;
        }
    }
}

TEST(Shortcuts, ASparseLayerIsKeptFromInsideAFineMeshAndItsMargin) {
    Recipe recipe = recipeOn(terrain({{-12, -12}, {12, 12}}), 1);
    const std::vector<GrownRoot> all = rootsOf(recipe);
    recipe.blockers = {{.shape = {.scene = sceneOf({ball(8)})}, .margin = 1}};
    ASSERT_GT(recipe.blockers[0].shape.scene->meshes[0].triangles.size(), all.size());
    const std::vector<GrownRoot> kept = rootsOf(recipe);
    const auto isOutside = [](glm::dvec3 at) { return glm::length(at) > 9.01; };
    EXPECT_EQ(countWhere(kept, [](glm::dvec3 at) { return glm::length(at) < 8.8; }), 0);
    EXPECT_TRUE(placesOf(kept, isOutside) == placesOf(all, isOutside));
}

/// Horizontal, to the part of a triangle between two heights.
double gapTo(const std::array<glm::dvec3, 3>& corners, glm::dvec3 at, double low, double high) {
    std::vector<glm::dvec3> polygon(corners.begin(), corners.end());
    for (const auto& [height, side] : {std::pair(low, 1.0), {high, -1.0}}) {
        std::vector<glm::dvec3> kept;
        for (size_t index = 0; index < polygon.size(); ++index) {
            const glm::dvec3 from = polygon[index];
            const glm::dvec3 to = polygon[(index + 1) % polygon.size()];
            if ((from.y - height) * side >= 0)
                kept.push_back(from);
            if ((from.y < height) != (to.y < height))
                kept.push_back(glm::mix(from, to, (height - from.y) / (to.y - from.y)));
        }
        polygon = kept;
    }
    double gap = HUGE_VAL;
    for (size_t index = 0; index < polygon.size(); ++index) {
        const glm::dvec3 flat(1, 0, 1);
        const glm::dvec3 from = (polygon[index] - at) * flat;
        const glm::dvec3 along = (polygon[(index + 1) % polygon.size()] - polygon[index]) * flat;
        const double share = glm::clamp(-glm::dot(from, along) / (glm::dot(along, along) + 1e-18), 0.0, 1.0);
        gap = std::min(gap, glm::length(from + along * share));
    }
    return gap;
}

TEST(Shortcuts, AWideMarginIsExactAroundTurnedInstances) {
    constexpr double kMargin = 9;
    std::mt19937 random(3);
    const auto upTo = [&](int most) { return static_cast<double>(random() % static_cast<unsigned>(100 * most)) / 100; };
    const auto scene = sceneOf({closedBox({-0.5, -1, -0.3}, {0.5, 2, 0.3})});
    scene->instances.clear();
    std::vector<std::array<glm::dvec3, 3>> triangles;
    for (int count = 0; count < 7; ++count) {
        const glm::dvec2 at(upTo(90) - 10, upTo(70) - 10);
        const Placement placement{.rotate = {upTo(60), upTo(360), 0}, .translate = {at.x, hills(at.x, at.y), at.y}};
        scene->instances.push_back({.toWorld = placement.matrix()});
        const Mesh placed = inWorldSpace(scene->meshes[0], placement.matrix());
        for (const glm::uvec3 corners : placed.triangles)
            triangles.push_back(
                {placed.positions[corners.x], placed.positions[corners.y], placed.positions[corners.z]});
    }
    const auto gapAt = [&](glm::dvec3 at) {
        double gap = HUGE_VAL;
        for (const auto& corners : triangles)
            gap = std::min(gap, gapTo(corners, at, at.y - 0.05, at.y + 2));
        return gap;
    };

    Recipe recipe = recipeOn(terrain({{0, 0}, {70, 50}}, 30, hills), 1);
    const std::vector<GrownRoot> all = rootsOf(recipe);
    recipe.blockers = {{.shape = {.scene = scene}, .margin = kMargin}};
    const auto places = placesOf(rootsOf(recipe));
    EXPECT_LT(places.size(), all.size() * 19 / 20);
    for (const GrownRoot& root : all) {
        if (const double gap = gapAt(root.position); std::abs(gap - kMargin) > 1e-3) {
            EXPECT_EQ(std::ranges::binary_search(places, std::array{root.position.x, root.position.z}), gap > kMargin)
                << gap;
        }
    }
}

} // namespace
} // namespace grassbake::test
