#include "scenes.h"

#include "bake/names.h"

#include <set>

namespace grassbake::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Names = std::vector<std::string>;

/// Node i holds a square of 4 m² at X = 10 i, unless its name starts with a plus sign. All share the material "Soil".
std::shared_ptr<Scene> levelOf(std::vector<Node> nodes) {
    auto scene = std::make_shared<Scene>(Scene{.materials = {{.name = "Soil"}}, .nodes = std::move(nodes)});
    for (uint32_t node = 0; node < scene->nodes.size(); ++node) {
        if (std::string& name = scene->nodes[node].name; name.starts_with('+')) {
            name.erase(0, 1);
            continue;
        }
        scene->instances.push_back({static_cast<uint32_t>(scene->meshes.size()), node});
        scene->meshes.push_back(terrain({{10.0 * node, 0}, {10.0 * node + 2, 2}}));
    }
    return scene;
}

Names pickedIn(const std::shared_ptr<Scene>& scene, const NameFilter& filter = {}) {
    const std::vector<bool> picked = pickInstances(*scene, filter);
    Names names;
    for (size_t index = 0; index < picked.size(); ++index)
        if (picked[index])
            names.push_back(scene->nodes[scene->instances[index].node].name);
    return names;
}

/// The nodes of levelOf() on which a layer grows.
std::set<int> nodesGrownOn(const Recipe& recipe, size_t layer = 0) {
    std::set<int> nodes;
    for (const GrownRoot& root : rootsOf(recipe, layer))
        nodes.insert(static_cast<int>(root.position.x + 1) / 10);
    return nodes;
}

std::shared_ptr<Scene> hillWithCopies() {
    return levelOf(
        {{"+Level"}, {"Hill_LOD0", 0}, {"Hill_LOD1", 0}, {"UCX_Hill", 0}, {"Lawn", 0}, {"Proxy", 0, Undrawn::Hidden}});
}

TEST(Undrawn, CollisionCopiesAreKnownByTheirNames) {
    for (const char* name :
         {"UCX_Hill_01", "ubx_Hill", "USP_Hill", "UCP_Hill", "MCDCX_Hill", "props:UCX_Hill", "Hill-colonly",
          "Hill_convcolonly.001", "Hill$colonly", "Hill_Collision", "Hill_collider2", "HillCollider", "Collision_Hill",
          "Hill_COLLISION_Plane.003", "Hill-noimp", "Hill-navmesh", "Hill-occonly"})
        EXPECT_THAT(pickedIn(levelOf({{"Lawn"}, {name}})), ElementsAre("Lawn"));
    for (const char* name : {"Ground_NoCollision", "Ground_no_collision", "Ground_nocollision", "GroundWithCollider",
                             "Ground_Collision_Off", "Hill-col", "Hill-convcol", "Cusp_Hill", "UCXHill", "Colony"})
        EXPECT_THAT(pickedIn(levelOf({{"Lawn"}, {name}})), ElementsAre("Lawn", name));
}

TEST(Undrawn, AGroupOfCollidersPassesThatOnAndACollisionMeshDoesNot) {
    EXPECT_THAT(pickedIn(levelOf({{"+Colliders"}, {"Box", 0}, {"Hill-colonly"}, {"Hill", 2}})), ElementsAre("Hill"));
}

TEST(Undrawn, OnlyTheFinestLevelOfEachThingStays) {
    for (const auto& [fine, coarse] : {std::pair{"Hill_LOD0", "hill_lod1"},
                                       {"Hill_LOD2", "Hill_LOD10"},
                                       {"Hill", "Hill_LOD1"},
                                       {"HillLOD0", "HillLOD1"},
                                       {"LOD_0", "LOD_1"},
                                       {"Hill_LOD0_Plane", "Hill_LOD1_Plane.001"}})
        EXPECT_THAT(pickedIn(levelOf({{coarse}, {fine}})), ElementsAre(fine));
    for (const auto& [one, other] :
         {std::pair{"Hill_LOD0", "Island_LOD1"}, {"Tile_LOD0_x0", "Tile_LOD1_x1"}, {"Clod0", "Clod1"}})
        EXPECT_THAT(pickedIn(levelOf({{one}, {other}})), ElementsAre(one, other));
    EXPECT_THAT(pickedIn(levelOf({{"+LOD0"}, {"A", 0}, {"+LOD1"}, {"B", 2}})), ElementsAre("A"));
    EXPECT_THAT(pickedIn(levelOf({{"Hill_LOD0"}, {"Hill_LOD1", 0}})), ElementsAre("Hill_LOD0"));
}

TEST(Undrawn, ALevelStaysIfNoFinerOneIsDrawnBesideIt) {
    EXPECT_THAT(pickedIn(levelOf({{"+Near"}, {"Tile_LOD0", 0}, {"+Tile"}, {"Tile_LOD1", 2}})),
                ElementsAre("Tile_LOD0", "Tile_LOD1"));
    EXPECT_THAT(pickedIn(levelOf({{"Lawn"}, {"+Hill"}, {"Hill_LOD1"}})), ElementsAre("Lawn", "Hill_LOD1"));
    EXPECT_THAT(pickedIn(levelOf({{"Hill_LOD0", Node::kNoParent, Undrawn::Hidden}, {"Hill_LOD1"}, {"Hill_LOD2"}})),
                ElementsAre("Hill_LOD1"));
}

TEST(Undrawn, AMeshsNameCountsOnlyIfItsNodeHasNone) {
    const auto scene = levelOf({{"Lawn"}, {""}});
    for (Mesh& mesh : scene->meshes)
        mesh.name = "UCX_Lawn";
    EXPECT_THAT(pickedIn(scene), ElementsAre("Lawn"));
}

TEST(Undrawn, APatternBringsPartsBackOnlyIfItMatchesNothingDrawn) {
    const auto scene = hillWithCopies();
    EXPECT_THAT(pickedIn(scene, {{"*Hill*"}}), ElementsAre("Hill_LOD0"));
    for (const char* all : {"*", "Level", "Soil"})
        EXPECT_THAT(pickedIn(scene, {{all}}), ElementsAre("Hill_LOD0", "Lawn"));
    EXPECT_THAT(pickedIn(scene, {{"*_LOD1", "UCX_*"}}), ElementsAre("Hill_LOD1", "UCX_Hill"));
    EXPECT_THAT(pickedIn(scene, {{"*", "Proxy"}}), ElementsAre("Hill_LOD0", "Lawn", "Proxy"));
    EXPECT_THAT(pickedIn(scene, {.exclude = {"Hill_LOD0", "Lawn"}}), IsEmpty());
}

TEST(Undrawn, AFileWithNothingDrawnUsesTheBestThatItHas) {
    EXPECT_THAT(pickedIn(levelOf({{"UCX_A"}, {"UCX_B"}})), ElementsAre("UCX_A", "UCX_B"));
    EXPECT_THAT(pickedIn(levelOf({{"UCX_A"}, {"A", Node::kNoParent, Undrawn::Hidden}})), ElementsAre("A"));
}

TEST(Undrawn, LayersGrowOnWhatTheGroundOrTheyBringBack) {
    Recipe recipe{
        .ground = {{.file = "level.glb", .scene = hillWithCopies()}},
        .layers = {{.name = "all"}, {.name = "hill", .names = {{"Hill*"}}}, {.name = "own", .names = {{"Proxy"}}}}};
    EXPECT_THAT(nodesGrownOn(recipe, 0), ElementsAre(1, 4));
    EXPECT_THAT(nodesGrownOn(recipe, 1), ElementsAre(1));
    EXPECT_THAT(nodesGrownOn(recipe, 2), ElementsAre(5));

    recipe.ground[0].names.include = {"Hill_LOD1", "Lawn"};
    EXPECT_THAT(errorOf([&] { return rootsOf(recipe, 2); }), testing::StartsWith("no-ground"));
    recipe.layers.pop_back();
    EXPECT_THAT(nodesGrownOn(recipe, 0), ElementsAre(2, 4));
    EXPECT_THAT(nodesGrownOn(recipe, 1), ElementsAre(2));
}

TEST(Undrawn, CollisionMeshesBlockOnlyWhereTheyAreAllThatAFileHas) {
    Recipe recipe{
        .ground = {{.file = "level.glb", .scene = levelOf({{"A"}, {"B"}, {"C"}})}},
        .blockers = {{.shape = {.file = "rocks.fbx", .scene = levelOf({{"UCX_Rock"}, {"UCX_Wall"}})}, .margin = 1}},
        .layers = {{}}};
    EXPECT_THAT(nodesGrownOn(recipe), ElementsAre(2));
    EXPECT_THAT(leftOutOf(recipe), IsEmpty());
    recipe.blockers[0].shape.scene = levelOf({{"Rock"}, {"UCX_Wall"}});
    EXPECT_THAT(nodesGrownOn(recipe), ElementsAre(1, 2));
    EXPECT_THAT(leftOutOf(recipe), ElementsAre(LeftOut{"rocks.fbx", "UCX_Wall", Undrawn::Collision}));
}

TEST(Undrawn, WhatIsLeftOutIsListedUnlessTheRecipeSettlesIt) {
    Recipe recipe{.ground = {{.file = "a.glb", .scene = hillWithCopies()}}, .layers = {{}}};
    EXPECT_THAT(leftOutOf(recipe), ElementsAre(LeftOut{"a.glb", "Hill_LOD1", Undrawn::LowerDetail},
                                               LeftOut{"a.glb", "UCX_Hill", Undrawn::Collision},
                                               LeftOut{"a.glb", "Proxy", Undrawn::Hidden}));
    recipe.ground[0].names.exclude = {"*_LOD1"};
    recipe.blockers = {{.shape = {.names = {{"UCX_*"}}}}};
    recipe.layers[0].names.include = {"Proxy"};
    EXPECT_THAT(leftOutOf(recipe), IsEmpty());

    recipe = {.ground = {{.file = "b.glb", .scene = levelOf({{"Lawn"}, {"+Colliders"}, {"A", 1}, {"B", 1}})}}};
    EXPECT_THAT(leftOutOf(recipe), ElementsAre(LeftOut{"b.glb", "Colliders", Undrawn::Collision}));
}

TEST(NearestName, IsANearMissOrNothing) {
    const Names keys{"seed", "ground", "layers", "color_map", "max_slope"};
    for (const auto& [typed, meant] :
         {std::pair{"sede", "seed"}, {"Layer", "layers"}, {"color", "color_map"}, {"slope", "max_slope"}})
        EXPECT_EQ(nearestName(typed, keys), meant);
    for (const char* typed : {"mesh", "terrain", "e", ""})
        EXPECT_EQ(nearestName(typed, keys), std::nullopt) << typed;
}

} // namespace
} // namespace grassbake::test
