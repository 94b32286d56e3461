#include "nursery.h"

#include "plants/plant_maker.h"

namespace grassbake::test {
namespace {

using PlantRefusals = Nursery;

/// A card whose two triangles are there `times` over.
Mesh doubledCard(size_t times) {
    Mesh card = cardMesh("Card");
    while (card.triangles.size() < 2 * times)
        card.triangles.push_back(glm::uvec3(card.triangles[card.triangles.size() - 2]));
    return card;
}

TEST_F(PlantRefusals, AnEmptyPlantSaysWhyItIs) {
    EXPECT_THAT(refusalOf("points.obj", "v 0 0 0\n"), HasSubstr("no triangles"));
    EXPECT_THAT(refusalOf("stem.obj", "v 0 0 0\nv 0 1 0\nl 1 2\n"), HasSubstr("lines, but no faces"));
    EXPECT_THAT(refusalOf("line.obj", "v 0 0 0\nv 0 1 0\nv 0 0.5 0\nf 1 2 3\n"), HasSubstr("no area"));
    EXPECT_THAT(refusalOf("card.glb", glbOf({cardMesh("Card")}), R"(, "exclude": "Card")"),
                AllOf(StartsWith("plant-empty"), HasSubstr("at least 1")));
    EXPECT_THAT(refusalOf("under.glb", glbOf({cardMesh("Card", 0.5, {0, -0.5, 0})})), StartsWith("plant-size"));
    folder.write("black.png",
                 pngOf(makeImage(4, 4, 1, SampleType::U8, [](uint32_t, uint32_t, uint32_t) { return 0; })));
    EXPECT_THAT(refusalOf("card.obj", cardWith("map_d black.png")), HasSubstr("alpha cuts all of it out"));
}

TEST_F(PlantRefusals, LinesBesideAPlantAreNoPartOfIt) {
    const std::string card = objOf(cardMesh("Card"));
    EXPECT_EQ(plantOf("card.obj", card + "o Guide\nv 0 -4 0\nv 9 9 9\nl -1 -2\n").digest,
              plantOf("card.obj", card).digest);
}

TEST_F(PlantRefusals, AnUnreadablePlantNamesWhatIsMissingOrDamaged) {
    const std::string glb = glbOf({cardMesh("Card")});
    EXPECT_THAT(refusalOf("cut.glb", glb.substr(0, glb.size() / 2)), HasSubstr("cut"));
    EXPECT_THAT(refusalOf("card.glb", glb, R"(, "include": "Cart")"), HasSubstr("Did you mean \"Card\""));
    EXPECT_THAT(errorOf([&] { return layerWith(R"("mesh": "Card.glb")"); }),
                AllOf(HasSubstr("layer \"bed\""), HasSubstr("The nearest is \"card.glb\"")));
    EXPECT_THAT(refusalOf("card.obj", cardWith("map_Kd gone.png")), HasSubstr("gone.png"));
    EXPECT_THAT(refusalOf("card.obj", replaced(cardWith(""), "card.mtl", "gone.mtl")), HasSubstr("gone.mtl"));
    folder.write("cut.png", halfClearPng().substr(0, 20));
    EXPECT_THAT(refusalOf("card.obj", cardWith("map_Kd cut.png")), HasSubstr("cut.png"));
    EXPECT_THAT(refusalOf("card.obj", "mtllib card.mtl\nusemtl leaf\nv 0 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\n"),
                StartsWith("mesh-no-uv"));
}

TEST_F(PlantRefusals, AHugePlantNamesTheLimit) {
    EXPECT_THAT(refusalOf("many.glb", glbOf({doubledCard(kMaxPlantTriangles / 2 + 1)})),
                HasSubstr("131,074 triangles, and the limit for a plant is 131,072"));
    EXPECT_THAT(refusalOf("fine.glb", glbOf({cardMesh("Card", 0.5, {0, 0, 0}, 256)})),
                HasSubstr("vertices, and the limit for a plant is 65,536"));
    EXPECT_THAT(refusalOf("thick.glb", glbOf({doubledCard(kMaxPlantTriangles / 2)})),
                AllOf(HasSubstr("cover the square around it"), HasSubstr("the limit for a plant is 100")));
    EXPECT_THAT(refusalOf("motley.glb", glbOf(std::vector(kMaxPlantMaterials + 1, cardMesh("Card")))),
                HasSubstr("materials, and the limit for a plant is 32"));
}

TEST_F(PlantRefusals, AHugeImageIsRefusedByItsHeader) {
    folder.write("huge.png", "\x89PNG\r\n\x1A\n" + pngChunk("IHDR", {"\0\0\x75\x30\0\0\x4E\x20\x08\x06\0\0\0", 13}));
    EXPECT_THAT(refusalOf("card.obj", cardWith("map_Kd huge.png")),
                HasSubstr("huge.png is 30000 × 20000 pixels, and the limit for a plant is 8,192"));
}

TEST_F(PlantRefusals, TooManyPlantsAreRefusedBeforeAnyIsRead) {
    Recipe recipe;
    recipe.layers.resize(kMaxPlants / 2 + 1);
    for (size_t index = 0; index < 2 * recipe.layers.size(); ++index)
        recipe.layers[index / 2].meshes.push_back({.file = fmt::format("{}.glb", index)});
    EXPECT_THAT(errorOf([&] { loadPlants(recipe); }),
                HasSubstr("256.glb: it is past the limit of 256 different plants"));
}

TEST_F(PlantRefusals, ManyTrianglesAroundOneVertexDoNotStallTheSimplifier) {
    Mesh needle = doubledCard(20'000);
    for (glm::dvec3& position : needle.positions)
        position.x *= 1e-2;
    const std::clock_t start = std::clock();
    EXPECT_EQ(plantOf("needle.glb", glbOf({needle})).lods[0].triangles.size(), 40'000U);
    EXPECT_LT(std::clock() - start, 15 * CLOCKS_PER_SEC);
}

TEST_F(PlantRefusals, UnusedVerticesCostNothingHoweverOftenTheyArePlaced) {
    Scene scene{.meshes = {cardMesh("Card", 0.01)}, .materials = {{}}, .nodes = {{}}};
    scene.meshes[0].positions.resize(1'000'000, glm::dvec3(1e9));
    scene.meshes[0].normals.resize(1'000'000, {0, 1, 0});
    scene.instances.resize(2000);
    for (double height = 0; Instance & instance : scene.instances)
        instance.toWorld[3].y = std::exchange(height, height + 0.0005);

    std::vector<std::filesystem::path> textures;
    const std::clock_t start = std::clock();
    EXPECT_NEAR(makePlant(scene, {}, textures).bounds.height, 1.01, 0.001);
    EXPECT_LT(std::clock() - start, 15 * CLOCKS_PER_SEC);
}

} // namespace
} // namespace grassbake::test
