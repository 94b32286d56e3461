#include "nursery.h"

#include "common/command.h"

#include <grassbake/file.h>
#include <grassbake/tile_set.h>

namespace grassbake::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// A level of grass, and of flowers whose species and meshes are in a library.
class PlantCommands : public Nursery {
protected:
    PlantCommands() {
        folder.write("ground.glb", glbOf({makeGrid({.size = {16, 16}})}));
        folder.write("library/leaf.png", halfClearPng());
        folder.write("library/poppy.mtl", "newmtl leaf\nmap_Kd leaf.png\n");
        folder.write("library/poppy.obj", "mtllib poppy.mtl\nusemtl leaf\n" + objOf(cardMesh("Poppy")));
        folder.write("library/daisy.glb", glbOf({cardMesh("Daisy", 0.25)}));
        writeSpecies(3);
        folder.write("level.json",
                     R"({"ground": "ground.glb", "layers": [{"density": 2}, {"species": "library/flowers.json"}]})");
    }

    void writeSpecies(int weight) const {
        folder.write("library/flowers.json",
                     R"({"name": "flowers", "density": 4, "mesh": ["daisy.glb", {"file": "poppy.obj", "weight": )" +
                         std::to_string(weight) + "}]}");
    }

    /// What it prints, on both streams.
    std::string run(const Words& words, int status = 0) const {
        const CommandResult result = runGrassbake(folder, words);
        EXPECT_EQ(result.status, status) << result.out << result.err;
        return result.out + result.err;
    }

    std::string bakeTo(const std::string& output, Words flags = {}, int status = 0) const {
        flags.insert(flags.begin(), {"bake", "level.json", "-o", output});
        return run(flags, status);
    }

    std::string bakeSet(const std::string& output = "set", int status = 0) const {
        return bakeTo(output, {"--tile-size", "8"}, status);
    }

    const fs::path setPlants = folder / "set" / kSetPlantsFile;
};

TEST_F(PlantCommands, ABakeCarriesItsPlantsAndItsDepfileListsTheirFiles) {
    bakeTo("a.grass", {"--depfile", "a.d"});
    for (const char* name : {"flowers.json", "daisy.glb", "poppy.obj", "poppy.mtl", "leaf.png"})
        EXPECT_THAT(readText(folder / "a.d"), HasSubstr(std::string("library/") + name));
    EXPECT_THAT(bakeTo("library/leaf.png", {"--force"}, 2), HasSubstr("input"));

    fs::remove_all(folder / "library");
    run({"validate", "a.grass"});
    EXPECT_THAT(run({"info", "a.grass"}),
                HasSubstr("75% of the layer, modelled 0.5 m tall, LODs of 2 triangles, a texture of 32 × 32"));
}

TEST_F(PlantCommands, DiffSeesAChangedWeightOrTextureAndNeitherMovesARoot) {
    bakeTo("a.grass");
    writeSpecies(1);
    bakeTo("b.grass");
    folder.write("library/leaf.png", halfClearPng({1, 0, 0}));
    bakeTo("c.grass");
    for (const Words& pair : {Words{"a.grass", "b.grass"}, Words{"b.grass", "c.grass"}}) {
        EXPECT_THAT(run({"diff", pair[0], pair[1]}, 1), HasSubstr("mesh[1]"));
        run({"diff", pair[0], pair[1], "--ignore-look"});
    }
}

TEST_F(PlantCommands, ShardsRegionsAndDryRunsAllHaveThePlants) {
    bakeTo("whole.grass", {"--threads", "1"});
    bakeTo("1.grass", {"--shard", "1/2"});
    bakeTo("2.grass", {"--shard", "2/2"});
    run({"merge", "2.grass", "1.grass", "-o", "merged.grass"});
    EXPECT_TRUE(readText(folder / "merged.grass") == readText(folder / "whole.grass"));

    bakeTo("part.grass", {"--region", "0", "0", "4", "4", "--depfile", "part.d"});
    EXPECT_TRUE(growAlike(Reader(folder / "part.grass").layers()[1], Reader(folder / "whole.grass").layers()[1]));
    EXPECT_THAT(readText(folder / "part.d"), AllOf(HasSubstr("flowers.json"), HasSubstr("leaf.png")));

    const auto estimate = nlohmann::json::parse(run({"bake", "level.json", "--dry-run", "--json"}));
    EXPECT_NEAR(estimate["bytes"].get<double>() / static_cast<double>(file_size(folder / "whole.grass")), 1, 0.05);

    folder.write("library/daisy.glb", glbOf({cardMesh("Daisy", 0.3)}));
    bakeTo("2.grass", {"--shard", "2/2"});
    run({"merge", "1.grass", "2.grass", "-o", "merged.grass"}, 2);
}

TEST_F(PlantCommands, SpeciesFlagsTakeThePlaceOfARecipe) {
    run({"bake", "ground.glb", "--species", "library\\flowers.json", "--species", "Wheat", "--density", "2", "-o",
         "a.grass", "--depfile", "a.d"});
    const Reader file(folder / "a.grass");
    ASSERT_EQ(file.layers().size(), 2U);
    EXPECT_EQ(file.layers()[0].plants.size(), 2U);
    EXPECT_EQ(file.layers()[1].name, "wheat");
    EXPECT_EQ(file.layers()[1].settings.at("density"), "2");
    EXPECT_THAT(readText(folder / "a.d"), AllOf(HasSubstr("flowers.json"), testing::Not(HasSubstr("wheat"))));
    EXPECT_THAT(run({"bake", "ground.glb", "--species", "weat", "--dry-run"}, 2), HasSubstr("Did you mean \"wheat\""));
}

TEST_F(PlantCommands, APlantThatMayBeInCentimetresGetsAWarning) {
    EXPECT_THAT(bakeTo("a.grass"), testing::Not(HasSubstr("plant-giant")));
    folder.write("library/daisy.glb", glbOf({cardMesh("Daisy", 15)}));
    EXPECT_THAT(bakeTo("a.grass"), AllOf(HasSubstr("plant-giant"), HasSubstr("daisy.glb: it is 15 m tall")));
}

TEST_F(PlantCommands, ASetHoldsEachPlantOnceAndEqualsOneBake) {
    bakeTo("set", {"--tile-size", "8", "--shard", "2/2"});
    bakeTo("set", {"--tile-size", "8", "--shard", "1/2", "--depfile", "set.d"});
    EXPECT_THAT(readText(folder / "set.d"), AllOf(HasSubstr("flowers.json"), HasSubstr("leaf.png")));
    bakeTo("whole.grass");
    run({"diff", "whole.grass", "set"});
    run({"validate", "set"});
    EXPECT_THAT(run({"info", "set"}), HasSubstr("75% of the layer, modelled"));
    EXPECT_EQ(Reader(setPlants).directory().plants.size(), 2U);

    const Reader tile(folder / "set/x1_z0.grass");
    EXPECT_TRUE(tile.directory().plants.empty());
    EXPECT_EQ(tile.layers()[1].plants.at(1).plant->textures.size(), 1U);

    const TileSet pak("pak", listFolder(folder / "set"),
                      [&](const std::string& name) { return openFile(folder / "set" / name); });
    EXPECT_EQ(Reader(pak.joined()).directory().plants.size(), 2U);

    const auto written = last_write_time(setPlants);
    EXPECT_THAT(bakeSet(), HasSubstr("0 baked"));
    EXPECT_EQ(last_write_time(setPlants), written);
}

TEST_F(PlantCommands, ASetFollowsItsMeshesAndSpeciesAndDropsPlantsThatAreGone) {
    bakeSet("old");
    bakeSet();
    folder.write("library/leaf.png", halfClearPng({1, 0, 0}));
    EXPECT_THAT(bakeSet(), HasSubstr("4 written"));
    EXPECT_EQ(Reader(setPlants).directory().plants.size(), 2U);
    EXPECT_THAT(run({"diff", "old", "set"}, 1), HasSubstr("mesh[1]"));

    folder.write("library/flowers.json", R"({"name": "flowers", "density": 4})");
    EXPECT_THAT(bakeSet(), HasSubstr("4 written"));
    EXPECT_FALSE(exists(setPlants));
    run({"validate", "set"});
}

TEST_F(PlantCommands, MissingDamagedOrStalePlantsAreReportedAndTheNextBakeMendsThem) {
    folder.write("library/leaf.png", halfClearPng({1, 0, 0}));
    bakeSet();
    const std::string stale = readText(setPlants);
    folder.write("library/leaf.png", halfClearPng());
    bakeSet();
    const std::string good = readText(setPlants);
    for (const std::string& bad : {good.substr(0, good.size() / 2), stale, std::string(), std::string("gone")}) {
        if (writeWhole(setPlants, bad); bad == "gone")
            fs::remove(setPlants);
        EXPECT_THAT(run({"validate", "set"}, 1), HasSubstr(kSetPlantsFile));
        EXPECT_THAT(bakeSet(), HasSubstr("0 baked"));
        EXPECT_TRUE(readText(setPlants) == good);
    }
}

TEST_F(PlantCommands, AStrangersFileWithTheNameOfTheSetsPlantsStopsTheBake) {
    bakeTo("whole.grass");
    for (const std::string& contents : {std::string("notes"), readText(folder / "whole.grass")}) {
        folder.write("set/set-plants.grass", contents);
        EXPECT_THAT(bakeSet("set", 2), HasSubstr("output-exists"));
        EXPECT_TRUE(readText(setPlants) == contents);
    }
}

TEST_F(PlantCommands, TheCopiesOfASetsFilesThatGitPassesCanBeCompared) {
    bakeSet();
    folder.write("git/tile", readText(folder / "set/x0_z0.grass"));
    folder.write("git/plants", readText(setPlants));
    folder.write("library/leaf.png", halfClearPng({1, 0, 0}));
    bakeSet();
    EXPECT_THAT(run({"diff", "git/tile", "set/x0_z0.grass"}, 1), HasSubstr("mesh[1]"));
    EXPECT_THAT(run({"diff", "git/plants", "set/set-plants.grass"}), HasSubstr("plant[1]"));
    EXPECT_THAT(run({"info", "git/tile"}), HasSubstr("kept in its tile set"));
    EXPECT_THAT(run({"info", "git/plants"}), HasSubstr("plant: modelled 0.25 m tall"));
    EXPECT_THAT(run({"validate", "git/tile"}, 1), HasSubstr(kSetPlantsFile));
}

} // namespace
} // namespace grassbake::test
