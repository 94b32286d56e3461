#include "common/files.h"
#include "recipe/recipe_edit.h"
#include "recipe/recipe_file.h"

#include <rapidcheck/gtest.h>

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

RC_GTEST_PROP(RecipeEdit, AnyLookReadsBackExactly, ()) {
    std::string text = R"({ "ground": "g.glb", // kept
        "layers": [{}, { "name": "b", "look": { "comb": 0 } }] })"; // or else comb_bearing would raise it
    Look look = defaultLook();
    for (int change = 0; change < 4; ++change) {
        const LookField& field = lookFields()[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, lookFields().size()))];
        for (float& value : field.in(look))
            value = std::lerp(field.min, field.max, static_cast<float>(*rc::gen::inRange(0, 9974)) / 9973);
        text = setLookField(text, kEdited, 1, field, look);
    }
    const Recipe recipe = parseRecipe(text, kEdited);
    RC_ASSERT(sameLook(recipe.layers[0].look, defaultLook()));
    RC_ASSERT(sameLook(recipe.layers[1].look, look));
    RC_ASSERT(text.find("// kept") != std::string::npos);
}

TEST(RecipeEdit, AColourThatWasHexStaysHex) {
    const std::string text =
        R"({ "ground": "g.glb", "layers": { "look": { "tip_color": "#01a5fe", "height": 0.45 } } })";
    const Look look = parseRecipe(text, kEdited).layers[0].look;
    for (const LookField& field : lookFields())
        if (field.name == "tip_color" || field.name == "height") {
            EXPECT_EQ(setLookField(text, kEdited, 0, field, look), text);
        }
}

TEST(RecipeEdit, MapsAreWrittenAsShortAsTheyCanBe) {
    for (const char* json : {R"("maps/é \"1\".png")", R"("../shared.png")", R"({ "name": "paths", "channel": "g" })",
                             R"({ "file": "m.png", "rect": [-8, 0, 8.5, 16], "repeat": true, "high": 0.1 })"}) {
        const std::string text = R"({ "ground": "g.glb", "defaults": { "visibility": )" + std::string(json) + "} }";
        EXPECT_EQ(mapText(parseRecipe(text, kEdited).layers[0].visibility.at(0), kEdited), json);
    }
}

TEST(RecipeEdit, VisibilityMapsAreAddedAndChanged) {
    const MapLookup painted{.file = "level/painted.png", .rect = Rect{{0, 0}, {8, 8}}};
    EXPECT_EQ(
        addVisibilityMap(R"({ "ground": "g.glb" })", kEdited, 0, painted),
        R"({ "ground": "g.glb", "layers": [{ "visibility": { "file": "painted.png", "rect": [0, 0, 8, 8] } }] })");

    const std::string inherited = R"({ "ground": "g.glb", "defaults": { "visibility": "m.png" }, "layers": {} })";
    EXPECT_THAT(addVisibilityMap(inherited, kEdited, 0, painted),
                HasSubstr(R"("layers": { "visibility": ["m.png", { "file": "painted.png", "rect": [0, 0, 8, 8] }] })"));

    const std::string commented = R"({ "ground": "g.glb", "layers": { "visibility": { /* why */ "file": "m.png" } } })";
    const std::string moved =
        setRecipeValue(commented, kEdited, {"layers", 0U, "visibility", 0U, "file"}, fileText(painted.file, kEdited));
    EXPECT_THAT(setRecipeValue(moved, kEdited, {"layers", 0U, "visibility", 0U, "rect"}, "[0, 0, 8, 8]"),
                HasSubstr(R"({ /* why */ "file": "painted.png", "rect": [0, 0, 8, 8] })"));
}

} // namespace
} // namespace grassbake::test
