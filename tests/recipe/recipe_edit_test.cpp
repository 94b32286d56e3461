#include "common/files.h"
#include "recipe/recipe_edit.h"
#include "recipe/recipe_file.h"

namespace grassbake::test {
namespace {

using testing::HasSubstr;

constexpr const char* kEdited = "level/a.json";

std::string withValue(std::string_view text, const KeyPath& keys, std::string_view json) {
    return setRecipeValue(text, kEdited, keys, json);
}

TEST(RecipeEdit, OnlyTheValueChanges) {
    EXPECT_EQ(withValue("\xEF\xBB\xBF{\"layers\" : [ {\"density\":/*a*/ 5 /*b*/,} ], // c\r\n\"ground\":\"m\\g.glb\"}",
                        {"layers", 0U, "density"}, "7.5"),
              "\xEF\xBB\xBF{\"layers\" : [ {\"density\":/*a*/ 7.5 /*b*/,} ], // c\r\n\"ground\":\"m\\g.glb\"}");
}

TEST(RecipeEdit, ANewKeyFollowsTheStyleAroundIt) {
    EXPECT_EQ(withValue("{\r\n\t\"ground\": \"g.glb\" // the hill\r\n}\r\n", {"seed"}, "3"),
              "{\r\n\t\"ground\": \"g.glb\", // the hill\r\n\t\"seed\": 3\r\n}\r\n");
    EXPECT_EQ(withValue("{\n  \"ground\": \"g.glb\"\n}", {"seed"}, "3"),
              "{\n  \"ground\": \"g.glb\",\n  \"seed\": 3\n}");
    EXPECT_EQ(withValue("{\n  \"ground\": \"g.glb\",\n  // \"region\": ...\n}", {"seed"}, "3"),
              "{\n  \"ground\": \"g.glb\",\n  // \"region\": ...\n  \"seed\": 3,\n}");
    EXPECT_EQ(withValue("{\n  \"ground\": \"g.glb\",\n  \"layers\": { // few\n  }\n}", {"layers", 0U, "seed"}, "3"),
              "{\n  \"ground\": \"g.glb\",\n  \"layers\": { // few\n    \"seed\": 3\n  }\n}");
    EXPECT_EQ(withValue(R"({ "ground": "g.glb" })", {"layers", 0U, "look", "height"}, "1"),
              R"({ "ground": "g.glb", "layers": [{ "look": { "height": 1 } }] })");
}

TEST(RecipeEdit, NewLayersGetALineEach) {
    const std::string one = "{\n  \"ground\": \"g.glb\",\n  \"layers\": {\n    \"seed\": 1 // mine\n  }\n}";
    EXPECT_EQ(addRecipeLayer(addRecipeLayer(one, kEdited, "wheat"), kEdited, ""), R"({
  "ground": "g.glb",
  "layers": [
    {
      "seed": 1 // mine
    },
    { "name": "wheat", "species": "wheat" },
    { "name": "grass_2" }
  ]
})");
}

TEST(RecipeEdit, ShortFormsGrowOnlyAsFarAsNeeded) {
    const std::string text = R"({ "ground": "g.glb" })";
    EXPECT_EQ(withValue(text, {"ground", 0U, "file"}, R"("h.glb")"), R"({ "ground": "h.glb" })");
    EXPECT_EQ(withValue(text, {"ground", 0U, "scale"}, "2"), R"({ "ground": { "file": "g.glb", "scale": 2 } })");
    EXPECT_EQ(withValue(text, {"ground", 1U}, R"("h.glb")"), R"({ "ground": ["g.glb", "h.glb"] })");
}

TEST(RecipeEdit, ALayerGetsItsOwnCopyOfADefault) {
    const std::string text = R"({ "ground": "g.glb", "defaults": { "noise": 3 }, "layers": [{}, { "name": "b" }] })";
    const Recipe recipe = parseRecipe(withValue(text, {"layers", 1U, "noise", "coverage"}, "0.25"), kEdited);
    EXPECT_EQ(recipe.layers[0].noise.value_or(Noise()).coverage, 0.5);
    EXPECT_EQ(recipe.layers[1].noise.value_or(Noise()).coverage, 0.25);
    EXPECT_EQ(recipe.layers[1].noise.value_or(Noise()).size, 3);
}

TEST(RecipeEdit, AnEditThatWouldBreakTheRecipeIsRefused) {
    const std::string text = R"({ "ground": "g.glb" })";
    EXPECT_THAT(errorOf([&] { return withValue(text, {"layers", 0U, "density"}, "-1"); }), HasSubstr("bad-value"));
    EXPECT_THAT(errorOf([&] { return withValue(text, {"sede"}, "1"); }), HasSubstr("unknown-key"));
    EXPECT_THAT(errorOf([&] { return withValue(text, {"ground", 2U}, "\"h.glb\""); }), HasSubstr("no-such-key"));
    EXPECT_THAT(errorOf([&] { return withValue(text, {"layers", 3U, "seed"}, "1"); }), HasSubstr("no-such-key"));
}

TEST(RecipeEdit, VisibilityMapsAreAddedAndChanged) {
    const std::string painted = R"({ "file": "painted.png", "rect": [0, 0, 8, 8] })";
    const std::string inherited = R"({ "ground": "g.glb", "defaults": { "visibility": "m.png" }, "layers": {} })";
    EXPECT_THAT(withValue(inherited, {"layers", 0U, "visibility", 1U}, painted),
                HasSubstr(R"("layers": { "visibility": ["m.png", { "file": "painted.png", "rect": [0, 0, 8, 8] }] })"));

    const std::string commented = R"({ "ground": "g.glb", "layers": { "visibility": { /* why */ "file": "m.png" } } })";
    const std::string moved = setRecipeValue(commented, kEdited, {"layers", 0U, "visibility", 0U, "file"},
                                             fileText("level/painted.png", kEdited));
    EXPECT_THAT(setRecipeValue(moved, kEdited, {"layers", 0U, "visibility", 0U, "rect"}, "[0, 0, 8, 8]"),
                HasSubstr(R"({ /* why */ "file": "painted.png", "rect": [0, 0, 8, 8] })"));
}

} // namespace
} // namespace grassbake::test
