#include "world.h"

#include <fmt/core.h>

namespace grassbake::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Portions : public WorldTest {
protected:
    /// Bakes every shard, and returns what `merge` says of them.
    Json bakeAndMerge(int count, int status = 0) const {
        std::vector<std::string> merge{"merge", "-o", "merged.grass"};
        for (int shard = 1; shard <= count; ++shard) {
            merge.push_back(fmt::format("part{}.grass", shard));
            run({"bake", "world.json", "--shard", fmt::format("{}/{}", shard, count), "-o", merge.back()});
        }
        return run(merge, status);
    }
};

TEST_F(Portions, ARegionReadsOnlyWhatIsNearIt) {
    run({"bake", "world.json", "-o", "whole.grass"});
    for (const char* far : {"h_2_0.r16", "h_2_2.r16", "m_1_0.png"}) // its neighbours' maps are not needed either
        folder.write(far, "?");
    const Json region =
        run({"bake", "world.json", "--region", "0", "0", "16", "16", "-o", "part.grass", "--depfile", "part.d"});
    const Json diff = run({"diff", "whole.grass", "part.grass"}, 1);
    EXPECT_GT(region["blades"], 1000);
    EXPECT_EQ(diff["added"].get<int>() + diff["changed"].get<int>(), 0);
    const std::string listed = readText(folder / "part.d");
    for (const char* needed : {"world.json", "h_0_0.r16", "m_0_0.png", "h_1_0.r16", "rocks.glb"})
        EXPECT_THAT(listed, HasSubstr(needed));
    for (const char* far : {"h_2_0", "m_1_0"})
        EXPECT_THAT(listed, Not(HasSubstr(far)));

    run({"bake", "world.json", "--region", "7", "7", "9", "9", "-o", "part.grass", "--depfile", "part.d"});
    EXPECT_EQ(run({"bake", "world.json", "--region", "900", "0", "999", "9", "-o", "part.grass"})["blades"], 0);
}

TEST_F(Portions, ShardsOfManyTilesMergeToTheBytesOfOneBake) {
    recipe["layers"][0]["chunk_size"] = 4; // beside a layer whose columns span several tiles
    for (const char* slope : {"60", "90"}) {
        recipe["layers"][0]["max_slope"] = std::stod(slope);
        writeRecipe();
        run({"bake", "world.json", "-o", "whole.grass"});
        for (const int count : {1, 2, 7, 40}) {
            bakeAndMerge(count);
            EXPECT_TRUE(readText(folder / "merged.grass") == readText(folder / "whole.grass")) << count;
        }
    }
}

TEST_F(Portions, AShardIsStaleOnlyIfItsOwnInputsChanged) {
    recipe["layers"] = {{"density", 300}, {"visibility", {{"name", "mask"}}}};
    writeRecipe();
    bakeAndMerge(4);
    const std::vector<std::string> merge{"merge",       "part1.grass", "part2.grass", "part3.grass",
                                         "part4.grass", "-o",          "merged.grass"};
    const std::vector<std::string> last{"bake", "world.json",  "--shard",   "4/4",
                                        "-o",   "part4.grass", "--depfile", "4.d"};

    writeMask({2, 2}, [](uint32_t, uint32_t) { return 1; });
    run(last);
    EXPECT_THAT(readText(folder / "4.d"), testing::AllOf(HasSubstr("m_2_2"), Not(HasSubstr("_-1_-1"))));
    run(merge);
    run({"bake", "world.json", "-o", "whole.grass"});
    EXPECT_TRUE(readText(folder / "merged.grass") == readText(folder / "whole.grass"));

    rocks.pop_back(); // which every shard reads
    writeRocks();
    run(last);
    EXPECT_EQ(run(merge, 2)["error"]["id"], "shard-mismatch");
}

TEST_F(Portions, AShardOfASetListsItsOwnInputsInADepfileThatIsItsTarget) {
    bakeSet("set", {"--shard", "4/4", "--depfile", "4.d"});
    EXPECT_THAT(readText(folder / "4.d"),
                testing::AllOf(testing::StartsWith("4.d:"), HasSubstr("m_2_2"), Not(HasSubstr("_-1_-1"))));
}

TEST_F(Portions, TilesWithNoSizeTakeThatOfTheFirst) {
    recipe["ground"] = {{"file", "h_{x}_{z}.r16"}, {"from", "unreal"}};
    recipe["layers"] = {{"density", 9}, {"max_slope", 89}};
    writeRecipe();
    tileSize = "8";
    bakeSet("set");
    expectUpToDate("set");
    folder.write("h_2_2.r16", bytesOf(std::vector<uint16_t>(25, 32'768)));
    EXPECT_EQ(bakeSet("set", {}, 2)["error"]["id"], "tiles-uneven");
}

TEST_F(Portions, ABlockerBesideAllOfTheGroundIsStillReported) {
    recipe["blockers"]["translate"] = {5000, 0, 0};
    writeRecipe();
    EXPECT_EQ(bakeSet("set")["warnings"][0]["id"], "blocker-misses-ground");
}

} // namespace
} // namespace grassbake::test
