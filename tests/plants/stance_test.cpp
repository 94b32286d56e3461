#include "nursery.h"

namespace grassbake::test {
namespace {

using PlantStance = Nursery;

Mesh transformed(const Mesh& mesh, const glm::dmat3& linear) {
    return inWorldSpace(mesh, glm::dmat4(linear));
}

TEST_F(PlantStance, APlantKeepsItsModelledSizeUnlessTheLookGivesAHeight) {
    folder.write("small.glb", glbOf({cardMesh("Small", 0.25)}));
    folder.write("tall.glb", glbOf({cardMesh("Tall", 1.5)}));
    EXPECT_EQ(layerWith(R"("mesh": ["small.glb", "tall.glb"])").look.height, 1.5F);
    EXPECT_EQ(layerWith(R"("mesh": {"file": "small.glb", "scale": 2})").look.height, 0.5F);
    EXPECT_EQ(layerWith(R"("mesh": "tall.glb", "look": {"height": 0.45})").look.height, 0.45F);
}

TEST_F(PlantStance, CentimetresAndZUpAreNamedAndThenGiveTheSamePlant) {
    const Mesh card = cardMesh("Card");
    const uint64_t digest = plantOf("card.obj", objOf(card)).digest;

    const std::string centimetres = objOf(transformed(card, glm::dmat3(100)));
    EXPECT_THAT(refusalOf("cm.obj", centimetres), AllOf(HasSubstr("50 m tall"), HasSubstr("0.01 for centimetres")));
    EXPECT_EQ(plantOf("cm.obj", centimetres, R"(, "scale": 0.01)").digest, digest);

    const std::string zUp = objOf(transformed(card, {1, 0, 0, 0, 0, 1, 0, -1, 0}));
    EXPECT_THAT(refusalOf("z.obj", zUp), AllOf(StartsWith("mesh-sideways"), HasSubstr(R"("up": "z")")));
    EXPECT_EQ(plantOf("z.obj", zUp, R"(, "up": "z")").bounds.height, 0.5F);
    const std::string crossed = zUp + objOf(transformed(card, {0, 1, 0, 0, 0, 1, 1, 0, 0}));
    EXPECT_THAT(refusalOf("z.obj", crossed), StartsWith("mesh-sideways"));
    const Mesh ofPack = transformed(cardMesh("Card", 0.5, {0, 0, -2}), {1, 0, 0, 0, 0, 1, 0, -1, 0});
    EXPECT_THAT(refusalOf("z.obj", objOf(ofPack)), StartsWith("mesh-sideways"));
}

TEST_F(PlantStance, OnePlantOfAPackIsMovedOntoTheOrigin) {
    const Plant alone = plantOf("alone.glb", glbOf({cardMesh("Poppy")}));
    const auto picked = [&](const std::string& glb) {
        return plantOf("pack.glb", glb, R"(, "include": "poppy")").digest;
    };
    EXPECT_EQ(picked(glbOf({cardMesh("Daisy", 0.3), cardMesh("Poppy", 0.5, {2, 0, -4})})), alone.digest);
    EXPECT_EQ(picked(glbWith({cardMesh("Daisy", 0.3), cardMesh("Poppy")},
                             [](nlohmann::json& gltf) {
                                 gltf["nodes"][1]["translation"] = {2, 3, -4};
                             })),
              alone.digest);
}

TEST_F(PlantStance, APlantThatLeansOrIsTranslatedStaysWhereItWasPut) {
    const Mesh leaning = transformed(cardMesh("Card"), {1, 0, 0, 0, 1, 1, 0, 0, 1});
    EXPECT_NEAR(plantOf("lean.obj", objOf(leaning)).bounds.radius, 0.5, 0.01);
    const Plant moved = plantOf("card.glb", glbOf({cardMesh("Card")}), R"(, "translate": [1, -0.125, 0])");
    EXPECT_EQ(moved.bounds.radius, 1.0625F);
    EXPECT_EQ(moved.bounds.depth, 0.125F);
}

TEST_F(PlantStance, ASunkenPebbleStaysSunken) {
    const Mesh pebble = makeGrid({.origin = {-0.1, -0.1}, .size = {0.2, 0.2}, .height = [](double x, double z) {
                                      return 0.02 - 4 * (x * x + z * z);
                                  }});
    const glsl::PlantBounds bounds = plantOf("pebble.obj", objOf(pebble)).bounds;
    EXPECT_NEAR(bounds.height, 0.02, 1e-6);
    EXPECT_NEAR(bounds.depth, 0.06, 1e-6);
}

TEST_F(PlantStance, AFlatLeafLiesJustAboveTheGround) {
    const Plant leaf = plantOf("leaf.obj", objOf(makeGrid({.origin = {-0.05, -0.05}, .size = {0.1, 0.1}})));
    EXPECT_NEAR(leaf.bounds.height, 0.003, 0.001);
    EXPECT_GT(leaf.splats[0].breadth, 0.05);
}

} // namespace
} // namespace grassbake::test
