#include "common/files.h"
#include "common/posix.h"
#include "recipe/inputs.h"
#include "recipe/recipe_edit.h"
#include "recipe/recipe_file.h"

namespace grassbake::test {
namespace {

class SpeciesFiles : public testing::Test {
protected:
    SpeciesFiles() {
        folder.write("library/oats.json", "\xEF\xBB\xBF// Oats\r\n"
                                          R"({"name": "oats", "density": 15, "visibility": "maps\field.png",
            "mesh": ["oat.glb", {"file": "tall.glb", "weight": 2}], "look": {"stiffness": 0.9, "sheen": 0.1}})");
    }

    static std::string levelWith(const std::string& keys) { return R"({"ground": "g.glb", )" + keys + "}"; }
    [[nodiscard]] std::vector<LayerRecipe> layersOf(const std::string& keys) const {
        return parseRecipe(levelWith(keys), path).layers;
    }
    [[nodiscard]] LayerRecipe layerOf(const std::string& keys) const {
        return layersOf(R"("layers": {)" + keys + "}")[0];
    }

    TempFolder folder;
    const std::filesystem::path path = folder / "level.json";
};

TEST_F(SpeciesFiles, PathsStartAtTheSpeciesOwnFolderAndTheLayersAtTheRecipes) {
    const LayerRecipe layer = layerOf(R"("size_map": "size.png", "species": "library\oats.json")");
    EXPECT_EQ(layer.visibility.at(0).file, folder / "library/maps/field.png");
    EXPECT_EQ(layer.meshes.at(1).file, folder / "library/tall.glb");
    EXPECT_EQ(layer.sizeMap.value_or(MapLookup()).file, folder / "size.png");
    EXPECT_THAT(plantFiles({&layer, 1}), testing::Contains(folder / "library/oats.json"));
}

TEST_F(SpeciesFiles, TheLayerOverridesItsSpeciesAndThatTheDefaults) {
    const LayerRecipe layer =
        layersOf(R"("seed": 5, "defaults": {"density": 1, "taper": 0.5, "look": {"sheen": 1, "bend": 1}},
        "layers": {"look": {"stiffness": 0.2}, "visibility": null, "species": "library/oats.json"})")[0];
    EXPECT_EQ(layer.seed, 5U);
    EXPECT_EQ(layer.taper, 0.5);
    EXPECT_EQ(layer.density, 15);
    EXPECT_TRUE(layer.visibility.empty());
    EXPECT_EQ(glm::vec3(layer.look.bend, layer.look.sheen, layer.look.stiffness), glm::vec3(1, 0.1, 0.2));
}

TEST_F(SpeciesFiles, ALayersSpeciesReplacesThatOfTheDefaults) {
    folder.write("plain.json", R"({"name": "plain"})");
    const auto layers = layersOf(R"("seed": 5, "defaults": {"species": "library/oats.json", "density": 3},
        "layers": [{}, {"species": "plain.json"}, {"species": null}])");
    EXPECT_EQ(layers[0].meshes.size(), 2U);
    for (const LayerRecipe& layer : layers) {
        EXPECT_EQ(layer.meshes.empty(), layer.name != "oats") << layer.name;
        EXPECT_TRUE(layer.density == 3 && layer.seed == 5) << layer.name;
    }
}

TEST_F(SpeciesFiles, WhatIsNotStatedOfALookFollowsWhetherThereIsAMesh) {
    EXPECT_EQ(layerOf(R"("species": "library/oats.json")").look.tipColor, glm::vec3(1));
    const LayerRecipe blades = layerOf(R"("species": "library/oats.json", "mesh": null)");
    EXPECT_TRUE(blades.meshes.empty());
    EXPECT_EQ(blades.look.tipColor, defaultLook().tipColor);
    EXPECT_EQ(blades.look.stiffness, 0.9F);
}

TEST_F(SpeciesFiles, ASpeciesMayStartFromAnotherButNotFromItself) {
    folder.write("mine/sparse.json", R"({"species": "../library/oats.json", "density": 2})");
    const LayerRecipe layer = layerOf(R"("species": "mine/sparse.json")");
    EXPECT_TRUE(layer.name == "oats" && layer.density == 2);
    EXPECT_EQ(layer.species.size(), 2U);

    folder.write("library/oats.json", R"({"species": "../mine/sparse.json"})");
    EXPECT_THAT(errorOf([&] { return layerOf(R"("species": "mine/sparse.json")"); }),
                testing::HasSubstr("no species starts from itself"));
}

TEST_F(SpeciesFiles, AFaultNamesTheFileThatItIsIn) {
    folder.write("typo.json", "{\n\"densty\": 3}");
    for (const auto& entry : std::initializer_list<std::array<std::string, 3>>{
             {"typo.json", "typo.json:2:1", "Did you mean \"density\""},
             {isPosix() ? "library/Oats.json" : "library/oat.json", "level.json:1:", "The nearest is \"oats.json\""},
             {"library", "level.json:1:", "no built-in species \"library\""},
             {"library/", "level.json:1:", "not a regular file"}})
        EXPECT_THAT(errorOf([&] { return layerOf(R"("species": ")" + entry[0] + '"'); }),
                    testing::AllOf(testing::HasSubstr(entry[1]), testing::HasSubstr(entry[2])));
}

TEST_F(SpeciesFiles, AWrittenRecipeNamesItsSpeciesAndReadsBackTheSame) {
    for (const std::string keys :
         {R"("species": "library/oats.json")", R"("species": "WHEAT", "density": 40, "look": {"bend": 0.2})",
          R"("species": "library/oats.json", "mesh": null, "visibility": null, "name": "grass")",
          R"("species": "wheat", "mesh": {"file": "a.obj", "up": "z", "include": "A"})",
          R"("mesh": "a.glb", "look": {"height": 0.45})"}) {
        Recipe recipe = parseRecipe(levelWith(R"("layers": {)" + keys + "}"), path);
        const std::string text = recipeText(recipe, path);
        EXPECT_EQ(text.find("species") == std::string::npos, recipe.layers[0].species.empty()) << text;
        EXPECT_THAT(text, testing::Not(testing::AnyOf(testing::HasSubstr("oat.glb"), testing::HasSubstr("built-in"))));

        Recipe again = parseRecipe(text, path);
        EXPECT_TRUE(sameLook(again.layers[0].look, recipe.layers[0].look)) << text;
        again.layers[0].species.clear(); // so that every key is written
        recipe.layers[0].species.clear();
        EXPECT_EQ(recipeText(again, path), recipeText(recipe, path));
    }
}

TEST_F(SpeciesFiles, EditingPartOfASpeciesKeyCopiesItIntoTheLayer) {
    std::string text = levelWith(R"("layers": {"species": "library/oats.json"})");
    text = setRecipeValue(text, path, {"layers", size_t{0}, "visibility", size_t{1}}, R"("painted.png")");
    text = setRecipeValue(text, path, {"layers", size_t{0}, "mesh", size_t{0}, "weight"}, "5");
    const LayerRecipe layer = parseRecipe(text, path).layers[0];
    ASSERT_EQ(layer.visibility.size(), 2U) << text;
    EXPECT_EQ(layer.visibility[0].file, folder / "library/maps/field.png");
    ASSERT_EQ(layer.meshes.size(), 2U) << text;
    EXPECT_TRUE(layer.meshes[0].weight == 5 && layer.meshes[1].weight == 2) << text;
}

} // namespace
} // namespace grassbake::test
