#include "common/command.h"
#include "common/mesh_files.h"
#include "ground/ground.h"
#include "image/read.h"
#include "recipe/inputs.h"
#include "recipe/recipe_file.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace grassbake::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// A level square about the origin that faces down, with U along +X.
std::string squareObj(const std::string& material, double half, double height) {
    return fmt::format("mtllib level.mtl\no {0}\nusemtl {0}\nv -{1} {2} -{1}\nv {1} {2} -{1}\nv {1} {2} {1}\n"
                       "v -{1} {2} {1}\nvt 0 1\nvt 1 1\nvt 1 0\nvt 0 0\nf -4/-4 -3/-3 -2/-2 -1/-1\n",
                       material, half, height);
}

/// A flat heightmap of 16 m about the origin, with next to no grass.
class Setting : public testing::Test {
protected:
    Setting() {
        writeImage("flat.png", 1, [](uint32_t, uint32_t, uint32_t) { return 0; });
        writeImage("left.png", 1, [](uint32_t x, uint32_t, uint32_t) { return x < 8; });
        writeImage("red_left.png", 4, [](uint32_t x, uint32_t, uint32_t at) { return at == 0 || (at == 3 && x < 8); });
        folder.write("level.mtl", "newmtl sea\nKd 0 0 1\nnewmtl leaf\nmap_Kd red_left.png\n"
                                  "newmtl net\nKd 1 0 0\nmap_d left.png\n");
        folder.write("sea.obj", squareObj("sea", 5000, -1));
        folder.write("leaf.obj", squareObj("leaf", 4, 3));
        folder.write("net.obj", squareObj("net", 4, 3));
    }

    void writeImage(const std::string& name, uint32_t channels,
                    const std::function<double(uint32_t, uint32_t, uint32_t)>& value) const {
        folder.write(name, pngOf(makeImage(16, 16, channels, SampleType::U8, value)));
    }

    /// `keys` and `groundKeys` each start with a comma.
    void writeLevel(const std::string& keys, const std::string& groundKeys = "") const {
        folder.write("level.json", R"({"ground": {"file": "flat.png", "size": [16, 16], "translate": [-8, 0, -8])" +
                                       groundKeys + R"(}, "layers": {"density": 0.2, "look": {"height": 0.01}})" +
                                       keys + "}");
    }

    /// Sets `picture`, and returns the report.
    nlohmann::json render(std::vector<std::string> arguments, bool tessellates = false) {
        EXPECT_EQ(runGrassbake(folder, {"bake", "level.json", "-o", "level.grass"}).status, 0);
        arguments.insert(arguments.begin(), {"render", tessellates ? "level.json" : "level.grass",
                                             tessellates ? "--technique=tessellation" : "--ground=level.json",
                                             "--resolution=64x64", "-o", "shot.png", "--json"});
        const CommandResult result = runGrassbake(folder, arguments);
        EXPECT_EQ(result.status, 0) << result.out << result.err;
        picture = importImage(folder / "shot.png");
        return nlohmann::json::parse(result.out);
    }

    /// The picture is then about 32 m across, with +X to the right.
    void renderFromAbove(bool tessellates = false) {
        render({"--eye=0,160,0", "--target=0,0,0", "--fov=11.42", "--sun=0,45"}, tessellates);
    }

    [[nodiscard]] glm::ivec3 colorAt(int x, int z) const {
        return picture.samples<glm::u8vec3>()[(32 + 2 * z) * 64 + 32 + 2 * x];
    }

    [[nodiscard]] bool isMostly(int channel, int x, int z) const {
        const glm::ivec3 color = colorAt(x, z);
        return color[channel] > 60 + std::max(color[(channel + 1) % 3], color[(channel + 2) % 3]);
    }

    [[nodiscard]] Recipe loaded() const {
        Recipe recipe = readRecipe(folder / "level.json");
        loadInputs(recipe);
        return recipe;
    }

    TempFolder folder;
    Image picture;
    std::vector<std::string> warnings;
};

TEST_F(Setting, SceneryWithNoMaterialIsNotBlownOut) {
    folder.write("slab.obj", "v -4 3 -4\nv 4 3 -4\nv 4 3 4\nv -4 3 4\nf 1 2 3 4\n");
    writeLevel(R"(, "scenery": "slab.obj")");
    renderFromAbove();
    EXPECT_GT(colorAt(0, 0).b, colorAt(6, 6).b + 40);
    EXPECT_LT(colorAt(0, 0).r, 225);
}

TEST_F(Setting, SceneryIsCutOutAndCastsShadowsBesideAHugeSea) {
    for (const auto& [file, tessellates] : {std::pair("leaf.obj", false), {"net.obj", true}}) {
        SCOPED_TRACE(file);
        writeLevel(
            fmt::format(R"(, "scenery": ["sea.obj", "{0}"], "blockers": {{"file": "{0}", "clearance": 4}})", file));
        renderFromAbove(tessellates);
        EXPECT_TRUE(isMostly(2, 12, 0));
        EXPECT_TRUE(isMostly(0, -2, 0));
        EXPECT_FALSE(isMostly(0, 2, 0));
        EXPECT_NEAR(colorAt(2, 0).g, colorAt(6, 0).g, 25) << "it is not drawn whole as a blocker";
        EXPECT_LT(colorAt(-2, 6).r, colorAt(2, 6).r - 30) << "only the half that is there has a shadow";
    }
}

TEST_F(Setting, SceneryMovesNoCamera) {
    const auto eyes = [&] {
        return std::pair(render({})["eye"], render({"--eye=-2,~1,0", "--target=20,~0,0"})["target"]);
    };
    writeLevel("");
    const auto alone = eyes();
    writeLevel(R"(, "scenery": ["sea.obj", "leaf.obj"])");
    EXPECT_EQ(eyes(), alone);
}

TEST_F(Setting, AHeightmapsColourLiesAsAMapDoes) {
    writeImage("colour.png", 3, [](uint32_t x, uint32_t y, uint32_t at) { return at == (x < 8 && y < 8 ? 0U : 2U); });
    writeLevel("", R"(, "color": "colour.png")");
    for (const bool tessellates : {false, true}) {
        renderFromAbove(tessellates);
        EXPECT_TRUE(isMostly(0, -4, -4) && isMostly(2, 4, -4) && isMostly(2, -4, 4)) << tessellates;
    }
    // It has a texel for each sample, so the heightmap's corner is the middle of one.
    const GroundPart ground = groundOf(loaded(), warnings);
    EXPECT_NEAR((ground.scene->materials.at(0).uvTransform * glm::vec3(0, 0, 1)).x, 0.5 / 16, 1e-6);
    EXPECT_EQ(
        runGrassbake(folder, {"render", "level.grass", "--ground=level.json", "-o", "colour.png", "--force"}).status,
        2);
}

TEST_F(Setting, WhatCannotBeReadIsNamedAndTheRestIsDrawn) {
    folder.write("broken.glb", "glTF");
    writeLevel(
        R"(, "scenery": ["gone.obj", "gone_*.obj", "broken.glb", {"file": "net.obj", "include": "nett"}, "leaf.obj"])",
        R"(, "color": "gone.png")");
    const GroundPart ground = groundOf(loaded(), warnings);
    EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("flat.png"), HasSubstr("gone.png")), HasSubstr("gone_*.obj"),
                                      HasSubstr("gone.obj"), HasSubstr("broken.glb"), HasSubstr("mean \"net\"")));
    EXPECT_EQ(ground.scenery->scene->instances.size(), 1U);
    for (const char* file : {"gone.png", "gone.obj", "leaf.obj", "level.mtl", "red_left.png"})
        EXPECT_THAT(ground.files, Contains(folder / file));
}

TEST_F(Setting, TilesArePickedAndPlacedAndAPortionKeepsWhatIsNear) {
    folder.write("town_a.obj", squareObj("leaf", 1, 0) + squareObj("net", 1, 0));
    folder.write("town_b.obj", squareObj("sea", 90, 0));
    writeLevel(R"(, "scenery": {"file": "town_*.obj", "exclude": "net", "translate": [50, 2, 0]})");
    Recipe recipe = loaded();
    const GroundPart whole = groundOf(recipe, warnings);
    ASSERT_EQ(whole.scenery->scene->instances.size(), 2U);
    EXPECT_EQ(whole.scenery->scene->meshes.at(0).name, "leaf");
    EXPECT_EQ(whole.scenery->scene->instances[0].toWorld[3], glm::dvec4(50, 2, 0, 1));

    recipe.portion = {.area = {{-8, -8}, {8, 8}}};
    recipe.ground.insert(recipe.ground.begin(), Ground(recipe.ground[0]))->isNeighbour = true;
    const GroundPart part = groundOf(recipe, warnings);
    ASSERT_EQ(part.scene->instances.size(), 1U);
    EXPECT_EQ(part.scene->instances[0].node, 1U);
    EXPECT_EQ(part.scenery->scene->instances.size(), 1U);
    EXPECT_THAT(warnings, testing::IsEmpty());
}

} // namespace
} // namespace grassbake::test
