#include "world.h"

#include <grassbake/file.h>

#include <fmt/core.h>

namespace grassbake::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using TileSets = WorldTest;

TEST_F(TileSets, HoldTheBladesOfOneBakeAtAnySize) {
    for (const auto& [size, tiles] : {std::pair("4", 256), {"16", 16}, {"64", 4}}) {
        tileSize = size;
        const Json report = bakeSet("set");
        EXPECT_EQ(report["tiles"]["count"], tiles);
        expectUpToDate("set");
        const Json info = run({"info", "set"});
        EXPECT_EQ(info["blades"], report["blades"]);
        EXPECT_EQ(info["bytes"], report["bytes"]);
        EXPECT_EQ(info["tiles"], (Json{{"count", tiles}, {"size", std::stod(size)}}));
    }
    tileSize = "500";
    EXPECT_THAT(bakeSet("set", {}, 2)["error"]["remedy"].get<std::string>(), HasSubstr("such as 512"));
}

TEST_F(TileSets, FollowTheDensityScale) {
    bakeSet("set");
    EXPECT_EQ(bakeSet("set", {"--density-scale", "0.5"})["tiles"]["baked"], 16);
    run({"bake", "world.json", "--density-scale", "0.5", "-o", "half.grass"});
    run({"diff", "half.grass", "set"});
    EXPECT_EQ(bakeSet("set")["tiles"]["baked"], 16);
    expectUpToDate("set");
}

TEST_F(TileSets, AreJudgedByContentAndNotByTime) {
    bakeSet("set");
    fs::copy(folder / "set", folder / "clone", fs::copy_options::recursive);
    fs::remove_all(folder / "clone/.grassbake/local");
    writeHeights({0, 0});
    std::ranges::reverse(rocks);
    writeRocks();
    for (const char* set : {"set", "clone"})
        EXPECT_EQ(bakeSet(set)["tiles"]["baked"], 0) << set;

    const fs::file_time_type written = last_write_time(folder / "h_0_0.r16");
    raised[{4, 4}] = 500;
    writeHeights({0, 0});
    last_write_time(folder / "h_0_0.r16", written); // as cp -p or rsync -t would
    EXPECT_EQ(bakeSet("set")["tiles"]["baked"], 1);
}

TEST_F(TileSets, AnEditChangesOnlyTheFilesOfTheTilesThatItReaches) {
    bakeSet("set");
    const auto changedBy = [&](const auto& edit) {
        const auto before = filesOf("set");
        edit();
        const Json tiles = bakeSet("set")["tiles"];
        std::vector<std::string> names = changes(before, filesOf("set"));
        EXPECT_EQ(tiles["baked"],
                  std::ranges::count_if(names, [](const std::string& name) { return name.ends_with(".json"); }));
        return names;
    };
    EXPECT_THAT(changedBy([&] {
                    writeMask({1, 0}, [](uint32_t, uint32_t) { return 1; });
                }),
                ElementsAre(".grassbake/x1_z0.json", "x1_z0.grass"));
    EXPECT_THAT(changedBy([&] {
                    raised[{1, 4}] = 900; // one sample from the edge, where the neighbour's normals read it
                    writeHeights({0, 0});
                }),
                ElementsAre(".grassbake/x-1_z0.json", ".grassbake/x0_z0.json", "x-1_z0.grass", "x0_z0.grass"));
    EXPECT_THAT(changedBy([&] {
                    rocks[3].x += 1;
                    writeRocks();
                }),
                ElementsAre(".grassbake/x2_z2.json", "x2_z2.grass"));
}

TEST_F(TileSets, OneLargeGroundIsBakedAgainOnlyUnderThePaint) {
    folder.write("ground.glb", glbOf({makeGrid({.size = {64, 64}, .cells = 1})}));
    folder.write("ground.r16", bytesOf(std::vector<uint16_t>(size_t{33} * 33, 100)));
    const auto paint = [&](uint32_t texel) {
        folder.write("mask.png", pngOf(makeImage(64, 64, 1, SampleType::U8, [&](uint32_t x, uint32_t y, uint32_t) {
                         return x == texel && y == texel ? 0 : 1;
                     })));
    };
    for (const Json& ground : {Json("ground.glb"), Json{{"file", "ground.r16"}, {"size", 64}}}) {
        recipe = {{"ground", ground}, {"layers", {{"density", 5}, {"visibility", "mask.png"}}}};
        writeRecipe();
        paint(8);
        bakeSet("set");
        paint(40);
        EXPECT_EQ(bakeSet("set")["tiles"], (Json{{"count", 16}, {"baked", 2}, {"written", 2}, {"removed", 0}}))
            << ground;
        expectUpToDate("set");
    }
}

TEST_F(TileSets, MeshTilesAreFollowedWhereverTheyMove) {
    const auto place = [&](int number, double x) {
        Mesh ground = makeGrid({.origin = {x, 0}, .size = {16, 16}});
        Mesh road = makeGrid({.origin = {x + 14, 4}, .size = {2, 2}, .height = [](double, double) { return 0.1; }});
        ground.name = number == 11 ? "Lawn" : "Field";
        road.name = "Road";
        folder.write(fmt::format("tile{}.glb", number), glbOf({ground, road}));
    };
    for (int number = 0; number < 12; ++number)
        place(number, 16.0 * number);
    recipe = Json::parse(R"({"ground": "tile*.glb", "blockers": {"include": "Road", "margin": 3},
                             "layers": [{"density": 2}, {"name": "lawn", "density": 2, "include": "Lawn"}]})");
    writeRecipe();
    bakeSet("set");
    expectUpToDate("set");
    place(3, -40);
    EXPECT_EQ(bakeSet("set")["tiles"], (Json{{"count", 13}, {"baked", 3}, {"written", 3}, {"removed", 1}}));
    expectUpToDate("set");

    fs::remove(folder / "tile11.glb");
    EXPECT_EQ(bakeSet("set", {}, 2)["error"]["id"], "name-not-found");
}

TEST_F(TileSets, RemoveOnlyTheirOwnFiles) {
    bakeSet("set");
    fs::copy_file(folder / "set/x0_z0.grass", folder / "set/x0_z0 (copy).grass");
    folder.write("set/notes.txt", "mine");
    const auto before = filesOf("set");
    writeMask({0, 0}, [](uint32_t, uint32_t) { return 0; });
    fs::remove(folder / "h_2_2.r16");
    EXPECT_EQ(bakeSet("set")["tiles"]["removed"], 2);
    const auto after = filesOf("set");
    EXPECT_FALSE(after.contains("x0_z0.grass") || after.contains("x2_z2.grass"));
    EXPECT_TRUE(after.contains("notes.txt") && after.contains("x0_z0 (copy).grass"));

    for (const char* stranger : {"set/x0_z0.grass", "set/x9_z9.grass"}) {
        run({"bake", "world.json", "-o", stranger});
        EXPECT_EQ(bakeSet("set", {"--force"}, 2)["error"]["id"], "output-exists");
        EXPECT_TRUE(fs::remove(folder / stranger));
    }
    folder.write("set/x0_z0.grass", "notes, where the record says that nothing grew");
    EXPECT_EQ(bakeSet("set", {}, 2)["error"]["id"], "output-exists");
    EXPECT_EQ(bakeSet("world.json", {}, 2)["error"]["id"], "output-exists");
}

TEST_F(TileSets, ALockedTileIsNeededOnlyIfItChanges) {
    bakeSet("set");
    for (const auto& [name, bytes] : filesOf("set"))
        if (name.find("x1_z1") == std::string::npos)
            fs::permissions(folder / "set" / name, fs::perms::owner_read);
    writeMask({1, 1}, [](uint32_t, uint32_t) { return 1; });
    EXPECT_EQ(bakeSet("set")["tiles"]["written"], 1);
    writeMask({0, 1}, [](uint32_t, uint32_t) { return 1; });
    EXPECT_EQ(bakeSet("set", {}, 2)["error"]["id"], "output-read-only");
}

TEST_F(TileSets, AreUnfinishedUntilEveryShardHasRun) {
    for (const int density : {12, 13}) {
        recipe["layers"][0]["density"] = density;
        writeRecipe();
        for (const char* shard : {"2/3", "3/3"}) {
            bakeSet("set", {"--shard", shard});
            EXPECT_EQ(run({"validate", "set"}, 1)["error"]["id"], "set-unfinished");
            EXPECT_EQ(run({"export", "set", "-o", "set.ply"}, 2)["error"]["id"], "set-unfinished");
        }
        bakeSet("set", {"--shard", "1/3"});
        EXPECT_EQ(bakeSet("set", {"--shard", "2/3"})["tiles"]["baked"], 0) << "a job that is run again";
        expectUpToDate("set");
    }
}

TEST_F(TileSets, ABudgetIsForTheWholeSet) {
    const Json whole = bakeSet("set");
    for (const auto& [flag, key] : {std::pair("--max-blades", "blades"), {"--max-size", "bytes"}}) {
        const auto amount = whole[key].get<uint64_t>();
        bakeSet("set", {flag, std::to_string(amount)});
        EXPECT_EQ(bakeSet("set", {flag, std::to_string(amount - 1)}, 1)["error"]["id"], "over-budget");
        bakeSet(key, {flag, std::to_string(amount - 1), "--shard", "1/2"});
        bakeSet(key, {flag, std::to_string(amount - 1), "--shard", "2/2"}, 1);
    }
    bakeSet("half", {"--max-blades", std::to_string(whole["blades"].get<uint64_t>() / 2)}, 1);
    run({"validate", "half"}, 1);
}

TEST_F(TileSets, ValidateNamesATileThatIsDamagedMissingOrFromAnotherBake) {
    bakeSet("set");
    bakeSet("other", {"--seed", "1"});
    std::string bytes = readText(folder / "set/x1_z0.grass");
    bytes[100] ^= 1;
    for (const std::string& spoilt :
         {bytes, readText(folder / "other/x1_z0.grass"), readText(folder / "set/x0_z0.grass"), std::string()}) {
        spoilt.empty() ? void(fs::remove(folder / "set/x1_z0.grass")) : void(folder.write("set/x1_z0.grass", spoilt));
        EXPECT_THAT(run({"validate", "set"}, 1)["error"]["cause"].get<std::string>(), HasSubstr("x1_z0.grass"));
    }
    folder.write("set/.grassbake/x1_z0.json", "<<<<<<< HEAD");
    EXPECT_THAT(run({"validate", "set"}, 1)["error"]["cause"].get<std::string>(), HasSubstr("record"));
    bakeSet("set");
    run({"validate", "set"});
    folder.write("set/x-1_z-1.grass", readText(folder / "other/x-1_z-1.grass")); // the one that is read first
    for (const Json& refusal : {run({"validate", "set"}, 1), run({"info", "set"}, 2)})
        EXPECT_THAT(refusal["error"]["cause"].get<std::string>(), HasSubstr("x-1_z-1.grass"));
    EXPECT_THAT(run({"info", "."}, 2)["error"]["cause"].get<std::string>(), HasSubstr("not a tile set"));
}

TEST_F(TileSets, ADiffOfTwoSaysWhatOneOfTheirFilesWould) {
    bakeSet("old");
    run({"bake", "world.json", "-o", "old.grass"});
    writeMask({1, 0}, [](uint32_t x, uint32_t) { return x < 8 ? 1 : 0; });
    fs::remove(folder / "h_2_2.r16");
    bakeSet("new");
    run({"bake", "world.json", "-o", "new.grass"});
    const Json files = run({"diff", "old.grass", "new.grass"}, 1);
    for (const Json& sets : {run({"diff", "old", "new"}, 1), run({"diff", "old", "new", "--image", "map.png"}, 1)}) {
        for (const char* key : {"old_blades", "new_blades", "added", "removed", "changed"}) {
            EXPECT_EQ(sets[key], files[key]) << key;
            EXPECT_EQ(sets["layers"][1][key], files["layers"][1][key]) << key;
        }
    }
    EXPECT_EQ(run({"diff", "new", "new"})["new_blades"], files["new_blades"]);
}

TEST_F(TileSets, ADryRunEstimatesThemAndWritesNothing) {
    const Json estimate = bakeSet("set", {"--dry-run"});
    EXPECT_FALSE(exists(folder / "set"));
    const auto blades = bakeSet("set")["blades"].get<double>();
    EXPECT_NEAR(estimate["blades"].get<double>(), blades, 0.02 * blades);
}

TEST_F(TileSets, ABadInputLeavesAFinishedSetAlone) {
    bakeSet("set");
    const auto before = filesOf("set");
    folder.write("m_1_1.png", "not a picture");
    bakeSet("set", {}, 2);
    EXPECT_THAT(changes(before, filesOf("set")), IsEmpty());
}

TEST_F(TileSets, ALevelWhereNothingCanGrowIsRefusedAsAFileWouldBe) {
    bakeSet("set");
    const auto before = filesOf("set");
    for (const char* name : {"a.glb", "b.glb"})
        folder.write(name, glbOf({makeGrid({.origin = {name[0] == 'a' ? 64 : 80, 0}, .size = {16, 16}})}));
    for (const Json& ground : {Json("a.glb"), Json{"a.glb", "b.glb"}}) {
        recipe = {{"ground", ground}, {"blockers", {{"include", "*"}}}};
        writeRecipe();
        EXPECT_EQ(bakeSet("set", {}, 2)["error"]["id"],
                  run({"bake", "world.json", "-o", "one.grass"}, 2)["error"]["id"]);
        EXPECT_THAT(changes(before, filesOf("set")), IsEmpty());
    }
}

TEST_F(TileSets, ARegionBesideTheGroundGivesAnEmptyOne) {
    EXPECT_EQ(bakeSet("set", {"--region", "500", "500", "600", "600"})["blades"], 0);
    EXPECT_EQ(run({"validate", "set"})["blades"], 0);
}

TEST_F(TileSets, OfTurnedHeightmapsHaveTheSameRecordsHoweverTheyAreSplit) {
    recipe["ground"]["rotate"] = {0, 30, 0};
    writeRecipe();
    bakeSet("whole");
    for (int shard = 1; shard <= 24; ++shard)
        bakeSet("split", {"--shard", fmt::format("{}/24", shard)});
    EXPECT_THAT(changes(filesOf("whole"), filesOf("split")), IsEmpty());
}

TEST_F(TileSets, NeedNoLocalFolder) {
    bakeSet("set");
    fs::remove_all(folder / "set/.grassbake/local");
    folder.write("set/.grassbake/local", "in the way");
    EXPECT_EQ(bakeSet("set")["tiles"]["baked"], 0);
}

TEST_F(TileSets, GroundInCentimetresIsRefusedAtOnce) {
    folder.write("ground.glb", glbOf({makeGrid({.size = {100'000, 100'000}})}));
    EXPECT_EQ(run({"bake", "ground.glb", "--tile-size", "64", "-o", "set"}, 2)["error"]["id"], "too-many-tiles");
    EXPECT_FALSE(exists(folder / "set"));
}

} // namespace
} // namespace grassbake::test
