#include "fixtures.h"

#include "recipe/inputs.h"
#include "recipe/recipe_file.h"

namespace grassbake::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Inputs : public testing::Test {
protected:
    Inputs() {
        writeTown(folder);
        folder.write("maps/splat.tga", flatImage(10, 20, 30));
        folder.write("maps/other.tga", flatImage(77, 77, 77));
        folder.write("hill.tga", flatImage(1, 1, 1));
    }

    [[nodiscard]] Recipe unloaded(std::string_view text) const { return parseRecipe(text, folder / "level.json"); }

    [[nodiscard]] Recipe loaded(std::string_view text) const {
        Recipe recipe = unloaded(text);
        loadInputs(recipe);
        return recipe;
    }

    static std::vector<std::string> namesOfFiles(const Recipe& recipe) {
        std::vector<std::string> names;
        for (const std::filesystem::path& file : inputFiles(recipe))
            names.push_back(toUtf8(file.filename()));
        return names;
    }

    TempFolder folder;
};

TEST_F(Inputs, WhatIsAskedForTwiceIsShared) {
    const Recipe recipe = loaded(R"({"ground": ["town.gltf", "maps/../town.gltf"], "blockers": "./town.gltf",
        "layers": [{"name": "a", "visibility": {"file": "maps/splat.tga", "channel": "g"}, "color_map": "maps/splat.tga"},
                   {"name": "b", "visibility": {"file": "maps/splat.tga", "channel": "b"},
                    "size_map": {"file": "./maps/splat.tga", "channel": "g"}}]})");
    ASSERT_TRUE(recipe.ground[0].scene);
    EXPECT_EQ(recipe.ground[1].scene, recipe.ground[0].scene);
    EXPECT_EQ(recipe.blockers[0].shape.scene, recipe.ground[0].scene);

    const std::vector<Image>& green = recipe.layers[0].visibility[0].images;
    EXPECT_EQ(green.at(0).value(0), 20 / 255.0);
    EXPECT_EQ(green.at(1).pixels, green[0].pixels);
    EXPECT_EQ(recipe.layers[1].sizeMap.value_or(MapLookup()).images.at(0).pixels, green[0].pixels);
    EXPECT_EQ(recipe.layers[1].visibility[0].images.at(0).value(0), 30 / 255.0);
    EXPECT_EQ(recipe.layers[0].colorMap.value_or(MapLookup()).images.at(1).channels, 3U);
}

TEST_F(Inputs, ANamedMapIsEachGroundsOwn) {
    const Recipe recipe = loaded(R"({"ground": [{"file": "town.gltf", "maps": {"m": "maps/splat.tga"}},
                                                {"file": "town.gltf", "maps": {"m": "maps/other.tga"},
                                                 "displacement": {"name": "m"}}],
                                     "layers": {"visibility": {"name": "m", "channel": "r"}}})");
    const std::vector<Image>& images = recipe.layers[0].visibility[0].images;
    EXPECT_EQ(images.at(0).value(0), 10 / 255.0);
    EXPECT_EQ(images.at(1).value(0), 77 / 255.0);
    EXPECT_EQ(recipe.ground[1].displacement.value_or(Displacement()).map.images.at(0).value(0), 77 / 255.0);

    EXPECT_THAT(errorOf([&] { return loaded(R"({"ground": "town.gltf", "layers": {"visibility": {"name": "m"}}})"); }),
                AllOf(HasSubstr("town.gltf: this ground has no map named \"m\""), HasSubstr("layer \"grass\"")));
}

TEST_F(Inputs, AHeightmapLoadsWithItsHoles) {
    const Recipe recipe = loaded(R"({"ground": {"file": "hill.tga", "size": 8, "holes": "maps/other.tga"}})");
    const Heightmap map = recipe.ground[0].heightmap.value_or(Heightmap());
    EXPECT_EQ(std::pair(map.heights.width, map.holes.value_or(MapLookup()).images.at(0).width), std::pair(2U, 2U));
    EXPECT_FALSE(recipe.ground[0].scene);
    EXPECT_THAT(namesOfFiles(recipe), UnorderedElementsAre("hill.tga", "other.tga"));
}

TEST_F(Inputs, TexturesAreReadOnlyForALayerThatTakesTheirColour) {
    const Recipe plain = loaded(R"({"ground": "town.gltf"})");
    EXPECT_TRUE(plain.ground[0].textures.empty());
    EXPECT_THAT(namesOfFiles(plain), UnorderedElementsAre("town.gltf", "town.bin"));

    const Recipe coloured = loaded(R"({"ground": "town.gltf", "layers": {"color_from_ground": true}})");
    EXPECT_EQ(coloured.ground[0].textures.at(0).value(0), 90 / 255.0);
    EXPECT_THAT(namesOfFiles(coloured), UnorderedElementsAre("town.gltf", "town.bin", "soil.tga"));

    const Recipe elsewhere = loaded(R"({"ground": "town.gltf", "blockers": {"include": "Road"},
                                        "layers": {"color_from_ground": true, "exclude": "Lawn"}})");
    EXPECT_FALSE(elsewhere.ground[0].textures.at(0).pixels);
}

TEST_F(Inputs, FilesAreListedOnceEvenBeforeLoading) {
    const Recipe recipe = unloaded(R"({"ground": {"file": "town.gltf", "maps": {"m": "m.png", "unused": "u.png"}},
        "blockers": ["./town.gltf", "rocks.glb", {"include": "Road"}],
        "layers": {"visibility": [{"name": "m"}, "m.png", {"name": "lacking"}], "color_map": "c.png"}})");
    EXPECT_THAT(namesOfFiles(recipe), UnorderedElementsAre("town.gltf", "m.png", "c.png", "rocks.glb"));
}

TEST_F(Inputs, AMissingFileGetsTheNearestName) {
    folder.write("prés/hill.tga", flatImage(1, 1, 1));
    const auto faultWith = [&](const std::string& map) {
        return errorOf([&] { return loaded(R"({"ground": "town.gltf", "layers": {"visibility": ")" + map + "\"}}"); });
    };
    EXPECT_THAT(faultWith("maps/spalt.tga"), HasSubstr("The nearest is \"splat.tga\""));
    // These two load where the file system takes them for the same name.
    EXPECT_THAT(faultWith("Maps/other.tga"), testing::AnyOf("no error", HasSubstr("The nearest is \"maps\"")));
    EXPECT_THAT(faultWith("pre\u0301s/hill.tga"), testing::AnyOf("no error", HasSubstr("The nearest is \"prés\"")));
}

TEST_F(Inputs, OfSeveralBadFilesTheFirstIsAlwaysReported) {
    folder.write("slow.gltf", std::string(1'000'000, ' ') + "{");
    for (int round = 0; round < 10; ++round)
        EXPECT_THAT(errorOf([&] { return loaded(R"({"ground": ["slow.gltf", "a.glb"], "blockers": "b.glb"})"); }),
                    HasSubstr("slow.gltf"));
}

} // namespace
} // namespace grassbake::test
