#include "base/paths.h"
#include "common/files.h"
#include "recipe/recipe_file.h"

#include <fmt/format.h>
#include <rapidcheck/gtest.h>

namespace grassbake::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Recipe parse(std::string_view text) {
    return parseRecipe(text, "level/a.json");
}

std::string faultIn(std::string_view text) {
    return errorOf([&] { return parse(text); });
}

std::string faultInLayer(std::string_view members) {
    return faultIn(fmt::format(R"({{"ground": "g.glb", "layers": [{{{}}}]}})", members));
}

TEST(RecipeFile, GroundAloneGrowsOrdinaryGrass) {
    const Recipe recipe = parse(R"({"ground": "terrain.glb"})");
    ASSERT_EQ(recipe.ground.size(), 1U);
    EXPECT_EQ(recipe.ground[0].file, "level/terrain.glb");
    EXPECT_FALSE(recipe.ground[0].heightmap);
    ASSERT_EQ(recipe.layers.size(), 1U);
    EXPECT_EQ(recipe.layers[0].name, "grass");
    EXPECT_EQ(recipe.layers[0].density, 40);
    EXPECT_TRUE(sameLook(recipe.layers[0].look, defaultLook()));
}

TEST(RecipeFile, GroundAndBlockerKeysReachTheirMembers) {
    const Recipe recipe = parse(R"({
        "ground": [
            {"file": "a.fbx", "up": "Z", "scale": 2, "rotate": [0, 90, 0], "translate": [1, 2, 3],
             "include": "Terrain*", "exclude": ["*LOD1", "UCX_*"], "maps": {"paths": "a.png"},
             "displacement": {"file": "bumps.png", "channel": "g", "strength": 0.5, "midpoint": 0}},
            {"size": [100, 50], "file": "b.RAW", "height_scale": 30, "height_offset": -5, "flip_x": true,
             "flip_z": true, "holes": "h.png", "holes_channel": "a", "raw_size": [5, 3], "raw_type": "f32",
             "raw_big_endian": true}],
        "blockers": ["rocks.glb", {"include": "Road", "clearance": 5, "margin": 0.5, "soft": 1}],
        "region": [-1, -2, 3, 4], "max_blades": 5e7, "max_size": "1.5 MiB"})");

    const Ground& mesh = recipe.ground.at(0);
    EXPECT_EQ(mesh.placement.up, UpAxis::Z);
    EXPECT_EQ(mesh.placement.scale, glm::dvec3(2));
    EXPECT_EQ(mesh.placement.rotate, glm::dvec3(0, 90, 0));
    EXPECT_EQ(mesh.placement.translate, glm::dvec3(1, 2, 3));
    EXPECT_THAT(mesh.names.include, ElementsAre("Terrain*"));
    EXPECT_THAT(mesh.names.exclude, ElementsAre("*LOD1", "UCX_*"));
    EXPECT_EQ(mesh.maps.at("paths"), "level/a.png");
    const Displacement displacement = mesh.displacement.value_or(Displacement());
    EXPECT_EQ(displacement.map.file, "level/bumps.png");
    EXPECT_EQ(displacement.map.channel, Channel::Green);
    EXPECT_EQ(std::pair(displacement.strength, displacement.midpoint), std::pair(0.5, 0.0));

    const Heightmap heights = recipe.ground.at(1).heightmap.value_or(Heightmap());
    EXPECT_EQ(heights.size, glm::dvec2(100, 50));
    EXPECT_EQ(std::pair(heights.heightScale.value_or(0), heights.heightOffset), std::pair(30.0, -5.0));
    EXPECT_TRUE(heights.flipX && heights.flipZ && heights.rawBigEndian);
    EXPECT_EQ(heights.holes.value_or(MapLookup()).file, "level/h.png");
    EXPECT_EQ(heights.holes.value_or(MapLookup()).channel, Channel::Alpha);
    EXPECT_EQ(heights.rawSize, glm::uvec2(5, 3));
    EXPECT_EQ(heights.rawType, SampleType::F32);

    EXPECT_EQ(recipe.blockers.at(0).shape.file, "level/rocks.glb");
    const Blocker& road = recipe.blockers.at(1);
    EXPECT_TRUE(road.shape.file.empty());
    EXPECT_EQ(std::tuple(road.clearance, road.margin, road.soft), std::tuple(5.0, 0.5, 1.0));
    EXPECT_EQ(recipe.region.value_or(Rect()).min, glm::dvec2(-1, -2));
    EXPECT_EQ(recipe.region.value_or(Rect()).max, glm::dvec2(3, 4));
    EXPECT_EQ(recipe.maxBlades, 50'000'000U);
    EXPECT_EQ(recipe.maxBytes, 1'572'864U);
}

TEST(RecipeFile, LayerKeysReachTheirMembers) {
    const Recipe recipe = parse(R"({"ground": "g.glb", "layers": {
        "name": "reeds", "density": 7.5, "seed": 18446744073709551615, "max_slope": 30, "include": "Bank",
        "visibility": ["wet.png", {"name": "paths", "channel": "b", "uv_set": 1, "repeat": true, "low": 0.2,
                                   "high": 0.8, "invert": true}],
        "vertex_color": "a", "slope": {"max": 20, "soft": 5}, "altitude": {"min": -1}, "noise": 4,
        "size_map": {"file": "s.png", "rect": [0, 0, 8, 4]}, "taper": 0.5, "min_size": 0.1, "color_map": "c.jpg",
        "color_from_ground": true, "tuft_blades": 8, "chunk_size": 16, "tile_side": 0.5,
        "look": {"height": 1.25, "tip_color": "#FF8000", "root_color": [0.5, 0.25, 0]}}})");

    const LayerRecipe& layer = recipe.layers.at(0);
    EXPECT_EQ(std::tuple(layer.name, layer.density, layer.seed, layer.slopeLimit()),
              std::tuple("reeds", 7.5, UINT64_MAX, 30.0));
    EXPECT_THAT(layer.names.include, ElementsAre("Bank"));
    EXPECT_EQ(layer.visibility.at(0).file, "level/wet.png");
    const MapLookup& paths = layer.visibility.at(1);
    EXPECT_EQ(std::tuple(paths.name, paths.channel, paths.uvSet, paths.repeat),
              std::tuple("paths", Channel::Blue, 1U, true));
    EXPECT_EQ(std::tuple(paths.remap.low, paths.remap.high, paths.remap.invert), std::tuple(0.2, 0.8, true));
    EXPECT_EQ(layer.vertexColor.value_or(VertexColorFactor()).channel, Channel::Alpha);
    const SlopeRange slope = layer.slope.value_or(SlopeRange());
    EXPECT_EQ(std::tuple(slope.min, slope.max, slope.soft), std::tuple(-HUGE_VAL, 20.0, 5.0));
    EXPECT_EQ(layer.altitude.value_or(AltitudeRange()).min, -1);
    EXPECT_EQ(layer.noise.value_or(Noise()).size, 4);
    EXPECT_EQ(layer.sizeMap.value_or(MapLookup()).rect.value_or(Rect()).max, glm::dvec2(8, 4));
    EXPECT_EQ(layer.colorMap.value_or(MapLookup()).file, "level/c.jpg");
    EXPECT_EQ(std::tuple(layer.taper, layer.minSize, layer.colorFromGround, layer.tuftBlades),
              std::tuple(0.5, 0.1, true, 8U));
    EXPECT_EQ(std::pair(layer.chunkSize, layer.tileSide), std::pair(std::optional(16.0), std::optional(0.5)));
    EXPECT_EQ(layer.look.height, 1.25F);
    EXPECT_EQ(layer.look.tipColor, glm::vec3(1, 0.2158605F, 0));
    EXPECT_EQ(layer.look.rootColor, glm::vec3(0.5F, 0.25F, 0));
}

TEST(RecipeFile, LayersStartFromTheDefaultsWhereverThoseStand) {
    const Recipe recipe = parse(R"({"ground": "g.glb",
        "layers": [{"name": "a"},
                   {"name": "b", "seed": 1, "visibility": null, "slope": {"min": 5}, "noise": null,
                    "look": {"width": 0.5}}],
        "defaults": {"visibility": "m.png", "slope": {"max": 30}, "noise": 3, "look": {"height": 2}}, "seed": 9})");
    const LayerRecipe& plain = recipe.layers.at(0);
    EXPECT_EQ(std::tuple(plain.seed, plain.visibility.size(), plain.noise.has_value()), std::tuple(9U, 1U, true));
    const LayerRecipe& own = recipe.layers.at(1);
    EXPECT_EQ(std::tuple(own.seed, own.visibility.size(), own.noise.has_value()), std::tuple(1U, 0U, false));
    EXPECT_EQ(own.slope.value_or(SlopeRange()).max, HUGE_VAL) << "a key replaces the default's";
    EXPECT_EQ(std::pair(own.look.height, own.look.width), std::pair(2.0F, 0.5F)) << "but looks merge";
}

TEST(RecipeFile, WhatWindowsEditorsSaveReadsTheSame) {
    const Recipe recipe = parse("\xEF\xBB\xBF// caf\xE9 in Latin-1\r\n{\r\n\t\"ground\": [ /* four */\r\n"
                                R"("maps\\prés.glb", "maps\new\top.glb", "maps\utm\grass.glb", "maps\/pr\u00e9s.glb",)"
                                "\r\n],\r\n}\r\n");
    std::vector<std::string> files;
    for (const Ground& ground : recipe.ground)
        files.push_back(withSlashes(ground.file));
    EXPECT_THAT(files, ElementsAre("level/maps/prés.glb", "level/maps/new/top.glb", "level/maps/utm/grass.glb",
                                   "level/maps/prés.glb"));
}

TEST(RecipeFile, OtherEncodingsAreNamed) {
    using namespace std::string_view_literals;
    EXPECT_THAT(faultIn("\xFF\xFE{\0}\0"sv), HasSubstr("UTF-16"));
    EXPECT_THAT(faultIn("\0{\0}"sv), HasSubstr("UTF-16"));
    EXPECT_THAT(faultIn("{\"ground\": \"pr\xE9s.glb\"}"), HasSubstr("a.json:1:12: this text is not UTF-8"));
}

TEST(RecipeFile, AnUnknownKeyGetsItsPlaceAndTheNearestName) {
    EXPECT_THAT(faultIn("{\"ground\": \"g.glb\",\r\n\"layers\": [{}, {\"name\": \"é\", \"densty\": 3}]}"),
                AllOf(HasSubstr("recipe-unknown-key: level/a.json:2:30: layers[1].densty"),
                      HasSubstr("Did you mean \"density\"?")));
    EXPECT_THAT(faultInLayer(R"("maxSlope": 3)"), HasSubstr("Did you mean \"max_slope\"?"));
    EXPECT_THAT(faultInLayer(R"("look": {"tip_colour": "#102030"})"), HasSubstr("Did you mean \"tip_color\"?"));
    EXPECT_THAT(faultInLayer(R"("height": 3)"), HasSubstr("Does it belong in \"look\"?"));
}

TEST(RecipeFile, ABadValueGetsItsPlaceAndWhatWouldDo) {
    const std::pair<const char*, const char*> cases[] = {
        {R"("density": -1)", "a.json:1:44: layers[0].density cannot be -1 Write a number from"},
        {R"("density": "40")", "without quotes"},
        {R"("density": 0,5)", "0,5 has a comma"},
        {R"("density": 1e999)", "expected a value, found \"1e999\""},
        {R"("density": 1, "density": 2)", "recipe-duplicate-key"},
        {R"("density": 1 "seed": 2)", "missing comma"},
        {R"("name": “a”)", "straight double quotes"},
        {R"("seed": 1.5)", "a whole number"},
        {R"("vertex_color": "gren")", "Did you mean \"green\"?"},
        {R"("visibility": {"channel": "r"})", "needs either a file or a name"},
        {R"("visibility": {"file": "m.png", "rect": [0, 0, 0, 1]})", "visibility.rect has no area"},
        {R"("visibility": {"file": "m.png", "low": 1})", "invert"},
        {R"("slope": {"min": 9, "max": 3})", "slope.min is above max"},
        {R"("chunk_size": 10)", "Write 8 or 16."},
        {R"("look": {"tip_color": "#12345"})", "#rrggbb"},
        {R"("look": {"tip_color": [120, 200, 30]})", "tip_color[0] cannot be 120"},
        {R"(}, {)", "layers[1] repeats the name \"grass\""},
    };
    for (const auto& [members, message] : cases)
        EXPECT_THAT(faultInLayer(members), HasSubstr(message));

    EXPECT_THAT(faultIn("{}"), HasSubstr("the recipe has no ground"));
    EXPECT_THAT(faultIn(R"({"ground": {"file": "g.glb", "size": 9}})"), HasSubstr("ground.size is for heightmaps"));
    EXPECT_THAT(faultIn(R"({"ground": "g.glb", "blockers": {"margin": 1}})"), HasSubstr("picks nothing"));
    EXPECT_THAT(faultIn(R"({"ground": "g.glb", "max_size": "9 parsecs"})"), HasSubstr("200 MB"));
}

TEST(RecipeFile, EveryTruncationIsASyntaxError) {
    const std::string text = R"({"ground": ["a\\b.glb"], /* c */ "layers": {"density": 1.5, "noise": null}})";
    for (size_t length = 0; length < text.size(); ++length)
        EXPECT_THAT(faultIn(text.substr(0, length)), HasSubstr("recipe-syntax: level/a.json:1:")) << length;
}

TEST(RecipeFile, SizeAndNestingHaveLimits) {
    EXPECT_THAT(faultIn(std::string(100'000, '[')), HasSubstr("recipe-too-deep"));
    EXPECT_THAT(faultIn(std::string(4'000'001, ' ')), HasSubstr("recipe-too-large"));
    EXPECT_THAT(
        faultInLayer(fmt::format(R"("visibility": [{}])", fmt::join(std::vector<std::string>(33, R"("m.png")"), ","))),
        HasSubstr("visibility has 33 items Keep it to 32."));
}

RC_GTEST_PROP(RecipeFile, AnySlipOfTheFingersParsesOrGetsItsPlace, ()) {
    std::string text = readText(GRASSBAKE_SOURCE "/samples/meadow/meadow.json");
    const std::string letters = "{}[]\",:/*\\-.e09 \n\xC3";
    for (int slip = 0; slip < 2; ++slip)
        text.replace(*rc::gen::resize(100, rc::gen::inRange<size_t>(0, text.size())), *rc::gen::inRange<size_t>(0, 3),
                     1, *rc::gen::elementOf(letters));
    const std::string fault = faultIn(text);
    RC_ASSERT(fault == "no error" || fault.find(": level/a.json:") != std::string::npos);
}

TEST(RecipeFile, TakesTheSpellingsThatFlagsDo) {
    EXPECT_EQ(parseRecipe(R"({"ground": "g.glb", "max_blades": "20M"})", "level.json").maxBlades, 20'000'000U);
    for (const char* share : {R"(\\nas\art\g.glb)", R"(\\\\nas\\art\\g.glb)", "//nas/art/g.glb"})
        EXPECT_EQ(toUtf8(parseRecipe(std::string(R"({"ground": ")") + share + R"("})", "a/level.json").ground[0].file),
                  "//nas/art/g.glb");
    EXPECT_EQ(parseRecipe(R"({"ground": "\\art\\g.glb"})", "level.json").ground[0].file, "/art/g.glb");
}

TEST(RecipeFile, KeepsARepeatThatIsStatedAsFalse) {
    const Recipe recipe =
        parseRecipe(R"({"ground": "g.glb", "layers": {"visibility": ["a.png", {"file": "b.png", "repeat": false}]}})",
                    "level.json");
    const std::vector<MapLookup> maps =
        parseRecipe(recipeText(recipe, "level.json"), "level.json").layers[0].visibility;
    EXPECT_FALSE(maps.at(0).edgeCarriesOn);
    EXPECT_TRUE(maps.at(1).edgeCarriesOn);
}

} // namespace
} // namespace grassbake::test
