#include "scenes.h"

namespace grassbake::test {
namespace {

Mesh roadAt(double height) {
    return terrain({{8, -1}, {12, 21}}, 3, [=](double, double) { return height; });
}

std::vector<GrownRoot> growBeside(Blocker blocker) {
    Recipe recipe = recipeOn(terrain({{0, 0}, {20, 20}}), 40);
    recipe.blockers = {std::move(blocker)};
    return rootsOf(recipe);
}

/// The meshes are the parts of one object.
std::vector<GrownRoot> growAround(Blocker blocker, std::vector<Mesh> meshes) {
    blocker.shape.scene = sceneOf(std::move(meshes));
    return growBeside(std::move(blocker));
}

std::vector<GrownRoot> growAroundObjects(std::vector<Mesh> meshes) {
    const auto scene = sceneOf(std::move(meshes));
    scene->nodes.resize(scene->instances.size());
    for (Instance& instance : scene->instances)
        instance.node = instance.mesh;
    return growBeside({.shape = {.scene = scene}});
}

/// The share of full density that grows from `near` to `far` metres off the road's centre line.
double shareBesideRoad(const std::vector<GrownRoot>& roots, double near, double far) {
    return countWhere(roots, [&](glm::dvec3 at) { return std::abs(at.x - 10) >= near && std::abs(at.x - 10) < far; }) /
           ((far - near) * 2 * 20 * 40);
}

TEST(Blockers, BlockFromJustUnderTheGroundUpToTheClearance) {
    for (const double height : {-0.03, 0.0, 0.02, 1.9}) {
        const auto roots = growAround({}, {roadAt(height)});
        EXPECT_EQ(shareBesideRoad(roots, 0, 2), 0) << height;
        EXPECT_NEAR(shareBesideRoad(roots, 2, 3), 1, 0.03) << height;
    }
    for (const double height : {-0.5, 2.1, 12.0})
        EXPECT_NEAR(shareBesideRoad(growAround({.margin = 1}, {roadAt(height)}), 0, 3), 1, 0.02) << height;
    EXPECT_EQ(shareBesideRoad(growAround({.clearance = 15}, {roadAt(12)}), 0, 2), 0);
}

TEST(Blockers, AMarginIsBareAndASoftEdgeFadesIn) {
    const auto roots = growAround({.margin = 1, .soft = 4}, {roadAt(0)});
    EXPECT_EQ(shareBesideRoad(roots, 0, 3), 0);
    EXPECT_NEAR(shareBesideRoad(roots, 3, 5), 0.25, 0.02);
    EXPECT_NEAR(shareBesideRoad(roots, 5, 7), 0.75, 0.02);
    EXPECT_NEAR(shareBesideRoad(roots, 7, 10), 1, 0.02);
}

TEST(Blockers, NothingGrowsInsideAClosedOneEvenUnderABridge) {
    const auto roots = growAround({.margin = 0.5}, {closedBox({8, -3, -1}, {12, 9, 21}), roadAt(14)});
    EXPECT_EQ(shareBesideRoad(roots, 0, 2.5), 0) << "the walls, which pass through the clearance, give the margin";
    EXPECT_NEAR(shareBesideRoad(roots, 2.5, 4), 1, 0.03);
    EXPECT_NEAR(shareBesideRoad(growAround({}, {closedBox({8, 5, -1}, {12, 6, 21})}), 0, 2), 1, 0.02);
    EXPECT_NEAR(shareBesideRoad(growAround({}, {closedBox({8, -6, -1}, {12, -5, 21})}), 0, 2), 1, 0.02);
}

TEST(Blockers, WaterUnderTheGroundDoesNotOpenAClosedOne) {
    for (const double level : {-1.0, -5.0}) {
        const Mesh water = terrain({{-5, -5}, {25, 25}}, 1, [=](double, double) { return level; });
        const Mesh box = closedBox({8, -3, -1}, {12, 9, 21});
        // One mesh with the water's triangles among the box's; and the box as two materials.
        Mesh merged = box;
        const auto first = static_cast<uint32_t>(box.positions.size());
        merged.positions.insert(merged.positions.end(), water.positions.begin(), water.positions.end());
        merged.normals.insert(merged.normals.end(), water.normals.begin(), water.normals.end());
        for (const glm::uvec3 triangle : water.triangles)
            merged.triangles.insert(merged.triangles.begin() + 5, triangle + first);
        Mesh top = box;
        Mesh rest = box;
        const auto isTop = [&](glm::uvec3 at) {
            return box.positions[at.x].y + box.positions[at.y].y + box.positions[at.z].y == 27;
        };
        std::erase_if(top.triangles, std::not_fn(isTop));
        ASSERT_EQ(std::erase_if(rest.triangles, isTop), 2U);

        for (const auto& roots :
             {growAroundObjects({water, box}), growAround({}, {merged}), growAround({}, {top, water, rest})}) {
            EXPECT_EQ(shareBesideRoad(roots, 0, 2), 0) << level;
            EXPECT_NEAR(shareBesideRoad(roots, 2, 10), 1, 0.01) << level;
        }
    }
}

TEST(Blockers, ABridgeOverABuriedPipeKeepsItsGrass) {
    EXPECT_NEAR(shareBesideRoad(growAround({}, {roadAt(9), closedBox({8, -3, -1}, {12, -1, 21})}), 0, 2), 1, 0.02);
}

TEST(Blockers, SeparateObjectsCanCloseOneTogether) {
    Mesh floor = roadAt(-3);
    for (glm::uvec3& triangle : floor.triangles)
        std::swap(triangle.y, triangle.z);
    EXPECT_EQ(shareBesideRoad(growAroundObjects({roadAt(9), floor}), 0, 2), 0);
}

TEST(Blockers, OneMayReachFarPastTheGround) {
    const auto seaAt = [](double level) {
        return terrain({{-1e5, -1e5}, {1e5, 1e5}}, 1, [=](double, double) { return level; });
    };
    EXPECT_TRUE(growAround({}, {seaAt(1)}).empty());
    EXPECT_TRUE(setOf(growAround({}, {seaAt(-1), roadAt(0)})) == setOf(growAround({}, {roadAt(0)})));
}

TEST(Blockers, ARampBlocksOnlyWhereItIsLow) {
    const auto roots =
        growAround({.margin = 1}, {terrain({{8, 0}, {12, 20}}, 1, [](double, double z) { return z / 2; })});
    EXPECT_EQ(countWhere(roots, [](glm::dvec3 at) { return std::abs(at.x - 10) < 2 && at.z < 4.99; }), 0);
    EXPECT_NEAR(countWhere(roots, [](glm::dvec3 at) { return std::abs(at.x - 10) < 2 && at.z > 5; }), 2400, 40);
}

TEST(Blockers, NamedPartsOfTheGroundBlockAndGrowNothing) {
    Recipe recipe = recipeOn({}, 40);
    recipe.ground[0].scene = sceneOf({terrain({{0, 0}, {20, 20}}), named("Road.001", roadAt(0.1))});
    recipe.blockers = {{.shape = {.names = {.include = {"road*"}}}}};
    const auto roots = rootsOf(recipe);
    EXPECT_EQ(shareBesideRoad(roots, 0, 2), 0);
    EXPECT_NEAR(shareBesideRoad(roots, 2, 10), 1, 0.01);
}

TEST(Blockers, CountAsDeepAsTheyAreToldTo) {
    EXPECT_NEAR(shareBesideRoad(growAround({}, {roadAt(-0.3)}), 0, 2), 1, 0.03);
    EXPECT_EQ(shareBesideRoad(growAround({.depth = 0.4}, {roadAt(-0.3)}), 0, 2), 0);
}

TEST(Blockers, ThatAreClosedBlockWhateverTheirWinding) {
    const Mesh house = closedBox({8, -1, -1}, {12, 6, 21});
    const auto turned = [](glm::uvec3 corners) { return glm::uvec3(corners.z, corners.y, corners.x); };
    std::vector<Mesh> houses(5, house);
    for (size_t face = 0; face < house.triangles.size(); face += 2) {
        const glm::uvec4 quad(house.triangles[face], house.triangles[face + 1].z);
        for (const size_t half : {face, face + 1}) {
            houses[0].triangles[half] = turned(house.triangles[half]);
            houses[1].triangles.push_back(turned(house.triangles[half]));
        }
        houses[2].triangles.emplace_back(quad.w, quad.z, quad.y); // the back is split along the other diagonal
        houses[2].triangles.emplace_back(quad.w, quad.y, quad.x);
    }
    for (const size_t roof : {6U, 7U}) {
        houses[3].triangles[roof] = turned(house.triangles[roof]);
        houses[4].triangles.push_back(turned(house.triangles[roof]));
    }
    for (size_t index = 0; index < houses.size(); ++index) {
        const auto roots = growAround({}, {houses[index]});
        EXPECT_EQ(shareBesideRoad(roots, 0, 2), 0) << index;
        EXPECT_NEAR(shareBesideRoad(roots, 2, 3), 1, 0.03) << index;

        std::vector<Mesh> roofAndRest(2, houses[index]);
        const auto isRoof = [&](glm::uvec3 corners) { return (corners.x & corners.y & corners.z & 2) != 0; };
        std::erase_if(roofAndRest[0].triangles, std::not_fn(isRoof));
        std::erase_if(roofAndRest[1].triangles, isRoof);
        EXPECT_EQ(shareBesideRoad(growAroundObjects(roofAndRest), 0, 2), 0) << index;

        const Mesh bridge = inWorldSpace(houses[index], Placement{.translate = {0, 5, 0}}.matrix());
        EXPECT_NEAR(shareBesideRoad(growAroundObjects({bridge, roadAt(-1)}), 0, 2), 1, 0.03) << index;
    }
}

TEST(Blockers, ThatTouchNoGroundAreNamed) {
    const auto isNamed = [](Mesh mesh, double margin = 0) {
        Recipe recipe = recipeOn(terrain({{0, 0}, {20, 20}}, 20, [](double x, double) { return x; }), 1);
        recipe.region = {{0, 0}, {1, 1}};
        recipe.blockers = {{.shape = {.file = "rock.glb", .scene = sceneOf({closedBox({1, 0, 1}, {2, 2, 2})})}},
                           {.shape = {.file = "road.glb", .scene = sceneOf({std::move(mesh)})}, .margin = margin}};
        const std::vector<Error> warnings = Baker(recipe).warnings();
        EXPECT_LE(warnings.size(), 1U);
        return !warnings.empty() && std::string_view(warnings[0].what()).starts_with("road.glb: ");
    };
    EXPECT_FALSE(isNamed(roadAt(10)));
    EXPECT_TRUE(isNamed(roadAt(18))) << "too high, though within the ground's box";
    EXPECT_TRUE(isNamed(roadAt(2))) << "buried";
    EXPECT_TRUE(isNamed(closedBox({0, 0, 21}, {5, 5, 25})));
    EXPECT_FALSE(isNamed(closedBox({0, 0, 21}, {5, 5, 25}), 2));
}

} // namespace
} // namespace grassbake::test
