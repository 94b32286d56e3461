#include "nursery.h"
#include "portrait.h"

#include <tbb/task_arena.h>

namespace grassbake::test {
namespace {

using PlantLods = Nursery;

std::vector<Mesh> cardLods(const std::string& stem, glm::dvec3 step = {0, 0, 0}) {
    return {cardMesh(stem + "_LOD0", 0.5, 0.0 * step, 4), cardMesh(stem + "_LOD1", 0.5, 1.0 * step, 2),
            cardMesh(stem + "_LOD2", 0.5, 2.0 * step, 1)};
}

/// A ball of small leaves that do not touch. Every tenth is red, and has another material.
std::string bushGlb() {
    std::vector<Mesh> parts{{.name = "Leaves"}, {.name = "Flowers"}};
    std::mt19937 random(1);
    const auto within = [&](double reach) {
        const auto next = [&] { return std::ldexp(static_cast<double>(random()), -31) - 1; };
        glm::dvec3 point(1);
        while (glm::length(point) > 1)
            point = {next(), next(), next()};
        return reach * point;
    };
    for (int leaf = 0; leaf < 600; ++leaf) {
        Mesh& part = parts[leaf % 10 == 0 ? 1 : 0];
        const glm::dvec3 centre = glm::dvec3(0, 0.4, 0) + within(0.4);
        const glm::dvec3 along = 0.05 * glm::normalize(within(1));
        const glm::dvec3 across = 0.025 * glm::normalize(glm::cross(along, within(1)));
        const auto first = static_cast<uint32_t>(part.positions.size());
        for (const glm::dvec3 corner : {along, across, -along, -across}) {
            part.positions.push_back(centre + corner);
            part.colors.push_back(leaf % 10 == 0 ? glm::vec4(0.8, 0, 0, 1) : glm::vec4(0, 0.3, 0, 1));
        }
        part.triangles.push_back(first + glm::uvec3(0, 1, 2));
        part.triangles.push_back(first + glm::uvec3(0, 2, 3));
    }
    return glbOf(parts);
}

/// The sums of red and of green over its pixels.
glm::vec2 paintIn(const plants::Portrait& portrait) {
    glm::vec2 sum(0);
    for (const plants::Portrait::Pixel& pixel : portrait.pixels)
        sum += glm::vec2(pixel.color);
    return sum;
}

TEST_F(PlantLods, NamedLodsAreUsedEachOverARangeOfDistances) {
    const Plant plant = plantOf("card.glb", glbOf(cardLods("Card")));
    ASSERT_THAT(triangleCounts(plant), ElementsAre(32, 8, 2));
    EXPECT_EQ(plant.lods[0].error, 0);
    EXPECT_GT(plant.lods[1].error, 0);
    EXPECT_GT(plant.lods[2].error, plant.lods[1].error);
    EXPECT_GT(plant.splatError, plant.lods[2].error);
}

TEST_F(PlantLods, OfManyTheFirstTheMiddleAndTheLastAreKept) {
    std::vector<Mesh> lods;
    for (uint32_t lod = 0; lod < 5; ++lod)
        lods.push_back(cardMesh(fmt::format("Card_lod{}", lod), 0.5, {0, 0, 0}, 5 - lod));
    EXPECT_THAT(triangleCounts(plantOf("card.glb", glbOf(lods))), ElementsAre(50, 18, 2));
}

TEST_F(PlantLods, LodsThatAreHiddenOrLaidOutSideBySideGiveTheSamePlant) {
    const uint64_t digest = plantOf("card.glb", glbOf(cardLods("Card"))).digest;
    EXPECT_EQ(plantOf("card.glb", glbOf(cardLods("Card", {0.25, 0, 0}))).digest, digest);
    const auto changed = [&](const nlohmann::json& keys) {
        return plantOf("card.glb",
                       glbWith(cardLods("Card"), [&](nlohmann::json& gltf) { gltf["nodes"][2].update(keys); }));
    };
    EXPECT_EQ(changed({{"translation", {0.0625, 0, 0}}}).digest, digest);
    EXPECT_EQ(changed(nlohmann::json::parse(R"({"extensions": {"KHR_node_visibility": {"visible": false}}})")).digest,
              digest);
}

TEST_F(PlantLods, APartWithoutLodsIsInAllOfThemAndACollisionShapeInNone) {
    std::vector<Mesh> parts = cardLods("Leaves");
    parts.push_back(cardMesh("Stem", 0.25));
    parts.push_back(cardMesh("UCX_Leaves_LOD1", 3));
    const Plant plant = plantOf("bush.glb", glbOf(parts));
    EXPECT_THAT(triangleCounts(plant), ElementsAre(34, 10, 4));
    EXPECT_EQ(plant.bounds.height, 0.5F);
}

TEST_F(PlantLods, IncludeBringsThePickedPlantsLodsAndNoOthers) {
    const std::string pack =
        glbOf({cardMesh("Poppy", 0.5, {3, 0, 0}, 4), cardMesh("Poppy_LOD1", 0.5, {3, 0, 1}, 3),
               cardMesh("Poppy_LOD2", 0.5, {3, 0, 2}, 1), cardMesh("Daisy"), cardMesh("Daisy_LOD1")});
    const auto countsWith = [&](const char* keys) { return triangleCounts(plantOf("pack.glb", pack, keys)); };
    EXPECT_THAT(countsWith(R"(, "include": "Poppy")"), ElementsAre(32, 18, 2));
    EXPECT_THAT(countsWith(R"(, "include": "Poppy*", "exclude": "*LOD1")"), ElementsAre(32, 2));
    EXPECT_THAT(countsWith(R"(, "include": "Poppy_LOD1")"), ElementsAre(18, 2));
    EXPECT_EQ(plantOf("pack.glb", pack, R"(, "include": "Poppy")").bounds.radius, 0.0625F);
}

TEST_F(PlantLods, MsftLodIsFollowedWhateverItsNodesAreCalled) {
    const std::string glb =
        glbWith({cardMesh("Far"), cardMesh("Poppy", 0.5, {0, 0, 0}, 4), cardMesh("Near", 0.5, {0, 0, 0}, 2)},
                [](nlohmann::json& gltf) {
                    gltf["scenes"][0]["nodes"] = {1};
                    gltf["nodes"][1]["extensions"]["MSFT_lod"]["ids"] = {2, 0};
                });
    for (const char* keys : {"", R"(, "include": "Poppy")"})
        EXPECT_THAT(triangleCounts(plantOf("poppy.glb", glb, keys)), ElementsAre(32, 8, 2)) << keys;
}

TEST_F(PlantLods, AnFbxLodGroupIsFollowed) {
    const Plant plant = plantOf("poppy.fbx", R"(FBXHeaderExtension: { FBXVersion: 7400 } Objects: {
        Geometry: 1, "", "Mesh" { Vertices: *12 { a: -9,0,0,9,0,0,9,50,0,-9,50,0 } PolygonVertexIndex: *4 { a: 0,1,2,-4 } }
        Geometry: 2, "", "Mesh" { Vertices: *9 { a: -9,0,0,9,0,0,0,50,0 } PolygonVertexIndex: *3 { a: 0,1,-3 } }
        Model: 3, "Model::Poppy", "LodGroup" { } Model: 4, "Model::Near", "Mesh" { }
        Model: 5, "Model::Far", "Null" { } Model: 6, "Model::Card", "Mesh" { } }
        Connections: { C: "OO",3,0 C: "OO",4,3 C: "OO",5,3 C: "OO",6,5 C: "OO",1,4 C: "OO",2,6 })");
    EXPECT_THAT(triangleCounts(plant), ElementsAre(2, 1));
    EXPECT_EQ(plant.bounds.height, 0.5F);
}

TEST_F(PlantLods, ABushOfSeparateLeavesKeepsItsCoverageAndItsColoursInEveryForm) {
    TestLayer layer{.roots = randomRoots(1, {0, 0, 0}, 1)};
    const auto made = std::make_shared<Plant>(plantOf("bush.glb", bushGlb()));
    layer.info.plants = {{.digest = made->digest, .plant = made}};
    const Reader file(writeGrass({layer})); // which checks every rule of the format
    const Plant& bush = *file.directory().plants.at(0);

    ASSERT_EQ(bush.lods.size(), 3U);
    EXPECT_LT(bush.lods[2].triangles.size(), 150U);
    const plants::Studio studio(bush);
    const glm::vec2 paint = paintIn(studio.draw(bush.lods[0]));
    for (const plants::Portrait& form :
         {studio.draw(bush.lods[1]), studio.draw(bush.lods[2]), studio.draw(bush.splats)}) {
        EXPECT_NEAR(paintIn(form).x / paint.x, 1, 0.4);
        EXPECT_NEAR(paintIn(form).y / paint.y, 1, 0.2);
    }
    EXPECT_GT(bush.splatError, 0.5 * bush.bounds.height) << "three triangles would stand in for it up close";
}

TEST_F(PlantLods, TheThreadCountDoesNotChangeAPlant) {
    const auto madeOn = [&](int threads) {
        return tbb::task_arena(threads).execute([&] { return plantOf("bush.glb", bushGlb()); });
    };
    const Plant serial = madeOn(1);
    const Plant parallel = madeOn(tbb::task_arena::automatic);
    EXPECT_EQ(serial.splatError, parallel.splatError);
    EXPECT_TRUE(std::ranges::equal(serial.lods, parallel.lods, {}, &PlantMesh::vertices, &PlantMesh::vertices));
}

} // namespace
} // namespace grassbake::test
