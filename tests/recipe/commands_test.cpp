#include "fixtures.h"

#include "common/command.h"
#include "recipe/inputs.h"
#include "recipe/recipe_file.h"

#include <regex>

namespace grassbake::test {
namespace {

using testing::HasSubstr;

TEST(Names, EachNameHasWhatItWouldPick) {
    const TempFolder folder;
    writeTown(folder);
    EXPECT_EQ(nlohmann::json::parse(runGrassbake(folder, {"names", "town.gltf", "--json"}).out), R"({
        "triangles": 2, "area": 10, "area_facing_up": 10,
        "nodes": [{"name": "Town", "triangles": 2, "area": 10, "area_facing_up": 10},
                  {"name": "Road", "triangles": 1, "area": 8, "area_facing_up": 8},
                  {"name": "Lawn", "triangles": 1, "area": 2, "area_facing_up": 2}],
        "meshes": [{"name": "Patch", "triangles": 2, "area": 10, "area_facing_up": 10}],
        "materials": [{"name": "Soil", "triangles": 2, "area": 10, "area_facing_up": 10}]})"_json);
}

TEST(Names, ANameStaysTextAndCountsOnce) {
    const TempFolder folder;
    writeTown(folder, R"([{"name": "a\u001b\nb", "children": [1]}, {"name": "a\u001b\nb", "mesh": 0}])");
    EXPECT_THAT(runGrassbake(folder, {"names", "town.gltf"}).out,
                HasSubstr(" 1            2            2  a\\x1b\\x0ab\n"));
    ASSERT_EQ(runGrassbake(folder, {"init", "town.gltf"}).status, 0);
    EXPECT_EQ(readRecipe(folder / "level.json").ground.size(), 1U);
}

TEST(Init, TheStarterFindsItsMeshFromAnotherFolder) {
    const TempFolder folder;
    writeTown(folder);
    std::filesystem::create_directory(folder / "levels");
    ASSERT_EQ(runGrassbake(folder, {"init", "town.gltf", "-o", "levels/town.json"}).status, 0);

    Recipe recipe = readRecipe(folder / "levels/town.json");
    loadInputs(recipe);
    EXPECT_EQ(recipe.ground.at(0).placement.up, std::nullopt);
    const std::string text = readText(folder / "levels/town.json");
    EXPECT_THAT(text,
                testing::AllOf(HasSubstr("\"../town.gltf\""), HasSubstr("8 m²  \"Road\""), HasSubstr("\"Soil\"")));
    EXPECT_EQ(readText(folder / "levels/grassbake.schema.json"), recipeSchema());
}

TEST(Init, EverySuggestionInAStarterWorksOnceUncommented) {
    const TempFolder folder;
    writeTown(folder);
    folder.write("hill.tga", flatImage(1, 1, 1));
    for (const char* ground : {"town.gltf", "hill.tga"}) {
        ASSERT_EQ(runGrassbake(folder, {"init", ground, "--force"}).status, 0);
        const std::string text = std::regex_replace(readText(folder / "level.json"), std::regex("  // ([\"{])"), "$1");
        EXPECT_EQ(parseRecipe(text, "level.json").blockers.size(), 3U);
    }
    EXPECT_EQ(readRecipe(folder / "level.json").ground[0].heightmap.value_or(Heightmap()).size, glm::dvec2(1));
}

TEST(Init, TheStartersBladesStayAsItsDensityRises) {
    const TempFolder folder;
    writeTown(folder);
    ASSERT_EQ(runGrassbake(folder, {"init", "town.gltf"}).status, 0);
    const auto diffOf = [&](std::vector<std::string> bake, const char* low, const char* high) {
        bake.insert(bake.end(), {"--density", low, "-o", "old.grass"});
        EXPECT_EQ(runGrassbake(folder, bake).status, 0);
        bake.resize(bake.size() - 3);
        bake.insert(bake.end(), {high, "-o", "new.grass"});
        EXPECT_EQ(runGrassbake(folder, bake).status, 0);
        return nlohmann::json::parse(
            runGrassbake(folder, {"diff", "old.grass", "new.grass", "--json"}).out)["layers"][0];
    };
    EXPECT_EQ(diffOf({"bake", "level.json"}, "32", "512")["removed"], 0);
    EXPECT_THAT(diffOf({"bake", "level.json"}, "2.01", "32")["note"].dump(), HasSubstr("kept their places"));
    EXPECT_EQ(diffOf({"bake", "town.gltf", "--tile-side", "32"}, "32", "33")["removed"], 0);
    EXPECT_THAT(diffOf({"bake", "town.gltf"}, "32", "33")["note"].dump(), HasSubstr("pins its tile_side"));
}

TEST(Init, AMeshThatFacesZIsTurned) {
    const TempFolder folder;
    writeTown(folder, R"([{"mesh": 0, "rotation": [0.7071068, 0, 0, 0.7071068]}])");
    ASSERT_EQ(runGrassbake(folder, {"init", "town.gltf"}).status, 0);
    EXPECT_EQ(readRecipe(folder / "level.json").ground[0].placement.up, UpAxis::Z);
}

TEST(Init, CopiesForDistanceAndCollisionAreLeftOut) {
    const TempFolder folder;
    writeTown(folder, R"([{"children": [1, 2, 3]}, {"name": "Hill_LOD0", "mesh": 0}, {"name": "Hill_lod1", "mesh": 0},
                          {"name": "UCX_Hill", "mesh": 0}])");
    ASSERT_EQ(runGrassbake(folder, {"init", "town.gltf"}).status, 0);
    EXPECT_THAT(readText(folder / "level.json"),
                testing::AllOf(HasSubstr("on up to 2 m²"), HasSubstr("\"UCX_Hill\"  (left out: collision copy)")));
    EXPECT_THAT(runGrassbake(folder, {"names", "town.gltf"}).out,
                testing::AllOf(HasSubstr("Hill_LOD0\n"), HasSubstr("Hill_lod1  (left out: lower level of detail)")));
    EXPECT_EQ(runGrassbake(folder, {"bake", "level.json", "-o", "level.grass"}).status, 0);
}

TEST(Names, ASlipInARecipeGetsTheNearestName) {
    const TempFolder folder;
    writeTown(folder);
    folder.write("level.json", R"({"ground": "town.gltf", "blockers": {"include": "raod"}})");
    EXPECT_THAT(runGrassbake(folder, {"bake", "level.json", "-o", "level.grass"}).err, HasSubstr("mean \"Road\"?"));
}

TEST(Init, NothingIsReplacedUnasked) {
    const TempFolder folder;
    writeTown(folder);
    folder.write("level.json", "mine");
    folder.write("grassbake.schema.json", "also mine");
    const CommandResult refused = runGrassbake(folder, {"init", "town.gltf"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("--force"));
    EXPECT_EQ(runGrassbake(folder, {"init", "--schema", "level.json"}).status, 2);
    EXPECT_EQ(runGrassbake(folder, {"init", "town.gltf", "-o", "other.json"}).status, 0);
    EXPECT_EQ(readText(folder / "level.json") + readText(folder / "grassbake.schema.json"), "minealso mine");
    EXPECT_EQ(runGrassbake(folder, {"init", "town.gltf", "-o", "town.gltf", "--force"}).status, 2);
    EXPECT_EQ(runGrassbake(folder, {"init", "town.gltf", "-o", "town.recipe"}).status, 2); // bake would refuse it
}

} // namespace
} // namespace grassbake::test
