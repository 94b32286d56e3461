#include "common/command.h"
#include "common/mesh_files.h"
#include "common/posix.h"

#include <grassbake/reader.h>

#include <nlohmann/json.hpp>

namespace grassbake::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

/// A folder with 100 m² of ground, a map that is white in its left half, and a recipe of two layers.
class BakeCommand : public testing::Test {
protected:
    BakeCommand() {
        folder.write("ground.glb", ground);
        folder.write("half.png", half);
        folder.write("level.json", R"({"ground": "ground.glb", "seed": 3, "layers": [
            {"name": "rye", "density": 20, "visibility": "half.png"}, {"name": "oats", "density": 5}]})");
    }

    [[nodiscard]] CommandResult bake(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), "bake");
        return runGrassbake(folder, arguments);
    }

    /// The JSON summary of a bake that succeeds.
    [[nodiscard]] nlohmann::json summaryOf(std::vector<std::string> arguments) const {
        arguments.emplace_back("--json");
        const CommandResult result = bake(arguments);
        EXPECT_EQ(result.status, 0);
        EXPECT_EQ(result.err, "");
        return nlohmann::json::parse(result.out);
    }

    [[nodiscard]] std::string bytesFrom(std::vector<std::string> arguments) const {
        arguments.insert(arguments.end(), {"-o", "baked.grass"});
        const CommandResult result = bake(arguments);
        EXPECT_EQ(result.status, 0) << result.err;
        return readText(folder / "baked.grass");
    }

    [[nodiscard]] ptrdiff_t fileCount() const { return std::distance(fs::directory_iterator(folder.path()), {}); }

    const std::string ground = glbOf({makeGrid()});
    const std::string half =
        pngOf(makeImage(64, 2, 1, SampleType::U8, [](uint32_t x, uint32_t, uint32_t) { return x < 32 ? 1 : 0; }));
    const TempFolder folder;
};

TEST_F(BakeCommand, TheSummaryDescribesTheFile) {
    const nlohmann::json summary = summaryOf({"level.json", "-o", "a.grass"});
    const Reader file(folder / "a.grass");
    EXPECT_EQ(summary["output"], "a.grass");
    EXPECT_EQ(summary["estimate"], false);
    EXPECT_EQ(summary["blades"], file.directory().bladeCount());
    EXPECT_EQ(summary["bytes"], file.source().size());
    const nlohmann::json& rye = summary["layers"][0];
    EXPECT_EQ(rye["name"], "rye");
    EXPECT_EQ(rye["blades"], file.layers()[0].bladeCount());
    EXPECT_EQ(rye["chunks"], file.layers()[0].chunks.size());
    EXPECT_NEAR(rye["blades"].get<double>(), 1000, 50);
    EXPECT_NEAR(rye["removed"]["map"].get<double>(), 1000, 100);

    const CommandResult text = bake({"level.json", "-o", "a.grass"});
    EXPECT_EQ(text.out, "");
    EXPECT_THAT(text.err, testing::AllOf(StartsWith("a.grass: "), HasSubstr("oats: ")));
}

TEST_F(BakeCommand, FlagsOverrideARecipeInEveryLayer) {
    folder.write("edited.json", R"({"ground": {"file": "ground.glb", "scale": 2}, "region": [1, 2, 15, 16],
        "defaults": {"density": 8, "seed": 4, "max_slope": 30, "tuft_blades": 2, "visibility": "half.png"},
        "layers": [{"name": "rye"}, {"name": "oats"}]})");
    EXPECT_TRUE(bytesFrom({"edited.json"}) ==
                bytesFrom({"level.json", "--scale=2", "--region", "1", "2", "15", "16", "--density=8", "--seed=4",
                           "--max-slope=30", "--tuft-blades=2", "--visibility=half.png"}));
}

TEST_F(BakeCommand, TheBytesDoNotDependOnWhereFilesLieOrWhatTheyAreCalled) {
    folder.write("another folder/Wiese é.GLB", ground);
    folder.write("maps/m.png", half);
    folder.write("recipes/r.json",
                 R"({"ground": "../another folder/Wiese é.GLB", "layers": {"visibility": "../maps/m.png"}})");
    const std::string here = bytesFrom({"ground.glb", "--visibility", "half.png"});
    EXPECT_TRUE(here == bytesFrom({toUtf8(folder / "another folder/Wiese é.GLB"), "--visibility", "maps/m.png"}));
    EXPECT_TRUE(here == bytesFrom({"recipes/r.json"}));
}

TEST_F(BakeCommand, ADryRunEstimatesAndWritesNothing) {
    const nlohmann::json estimate = summaryOf({"level.json", "--dry-run", "-o", "a.grass", "--depfile", "a.d"});
    EXPECT_EQ(fileCount(), 3);
    EXPECT_EQ(estimate["estimate"], true);
    const nlohmann::json real = summaryOf({"level.json", "-o", "a.grass"});
    for (const char* amount : {"blades", "bytes"})
        EXPECT_NEAR(estimate[amount].get<double>() / real[amount].get<double>(), 1, 0.02) << amount;
    EXPECT_THAT(bake({"level.json", "--dry-run"}).out, StartsWith("Would bake about"));
    EXPECT_THAT(bake({"level.json"}).err, HasSubstr("there is no output"));
}

TEST_F(BakeCommand, OverBudgetIsANoAndKeepsTheOldOutput) {
    folder.write("a.grass", "old");
    for (const char* budget : {"--max-blades=1k", "--max-size=1 KiB"}) {
        const CommandResult result = bake({"level.json", "-o", "a.grass", "--depfile", "a.d", budget});
        EXPECT_EQ(result.status, 1) << budget;
        EXPECT_THAT(result.err, StartsWith("error[over-budget]"));
        EXPECT_EQ(readText(folder / "a.grass"), "old");
        EXPECT_EQ(fileCount(), 4);

        const CommandResult dry = bake({"level.json", "--dry-run", "--json", budget});
        EXPECT_EQ(dry.status, 1);
        EXPECT_GT(nlohmann::json::parse(dry.out)["blades"], 1000) << "the estimate is still given";
    }
    EXPECT_EQ(bake({"level.json", "-o", "a.grass", "--max-blades=2k", "--max-size=0.1MB"}).status, 0);
    for (const char* amount : {"many", "-1", ""})
        EXPECT_EQ(bake({"level.json", "-o", "a.grass", "--max-blades", amount}).status, 2) << amount;
}

TEST_F(BakeCommand, ADensityScaleKeepsThatShareOfTheSameBlades) {
    // The layers have different lattices and periods from those of their scaled densities.
    folder.write("dense.json", R"({"ground": ["ground.glb", "ground.glb"], "layers": [
        {"name": "rye", "density": 5000, "visibility": "half.png", "taper": 1}, {"name": "oats", "density": 300}]})");
    const nlohmann::json whole = summaryOf({"dense.json", "-o", "whole.grass"});
    for (const char* scale : {"0.9", "0.25", "0.03"}) {
        const nlohmann::json less = summaryOf({"dense.json", "--density-scale", scale, "-o", "less.grass"});
        const nlohmann::json estimate = summaryOf({"dense.json", "--density-scale", scale, "--dry-run"});
        EXPECT_NEAR(estimate["blades"].get<double>() / less["blades"].get<double>(), 1, 0.05) << scale;
        const auto diff =
            nlohmann::json::parse(runGrassbake(folder, {"diff", "whole.grass", "less.grass", "--json"}).out);
        EXPECT_EQ(diff["added"], 0) << scale;
        EXPECT_EQ(diff["changed"], 0) << scale;
        for (size_t layer = 0; layer < 2; ++layer) {
            const double wanted = whole["layers"][layer]["blades"].get<double>() * std::stod(scale);
            EXPECT_NEAR(less["layers"][layer]["blades"].get<double>() / wanted, 1, 0.05) << scale;
        }
    }
    EXPECT_EQ(bytesFrom({"level.json", "--density-scale", "1"}), bytesFrom({"level.json"}));
    for (const char* scale : {"0", "-1", "1.5", "nan"})
        EXPECT_THAT(bake({"level.json", "-o", "a.grass", "--density-scale", scale}).err, HasSubstr("--density-scale"));
}

TEST_F(BakeCommand, NoInputIsOverwrittenByAnyName) {
    folder.write("rock.obj", "mtllib rock.mtl\nusemtl stone\nv 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n");
    folder.write("rock.mtl", "newmtl stone\n");
    fs::create_hard_link(folder / "half.png", folder / "hard.grass");
    if (isPosix()) {
        fs::create_symlink("ground.glb", folder / "soft.grass");
        fs::create_directory_symlink(".", folder / "here");
    }
    const std::string here = isPosix() ? "here" : "nowhere/..";
    for (const std::string& name :
         std::vector<std::string>{"ground.glb", "level.json", "half.png", "rock.obj", "rock.mtl",
                                  isPosix() ? "soft.grass" : "GROUND.glb", "hard.grass", here + "/./ground.glb"}) {
        const std::string before = readText(folder / name);
        EXPECT_THAT(bake({"level.json", "--blocker=rock.obj", "--force", "-o", name}).err,
                    StartsWith("error[output-is-input]"));
        EXPECT_THAT(bake({"level.json", "--blocker=rock.obj", "--force", "-o", "a.grass", "--depfile", name}).err,
                    StartsWith("error[output-is-input]"));
        EXPECT_TRUE(readText(folder / name) == before) << name;
    }
    EXPECT_EQ(bake({"level.json", "-o", "a.grass", "--depfile", here + "/a.grass"}).status, 2);
    EXPECT_FALSE(fs::exists(folder / "a.grass"));
}

TEST_F(BakeCommand, AFlagTakesTheNumbersThatItsKeyTakes) {
    for (const std::string flag : {"--density=-1", "--density=0", "--density=nan", "--density=1e12", "--max-slope=181",
                                   "--tuft-blades=0", "--scale=0", "--scale=inf", "--height-offset=nan"})
        EXPECT_THAT(bake({"ground.glb", flag, "--dry-run"}).err,
                    StartsWith("error[bad-setting]: " + flag.substr(0, flag.find('=')) + " cannot be"));
}

TEST_F(BakeCommand, AFlagWithNothingToActOnIsRefused) {
    const auto expectRefusal = [&](std::vector<std::string> arguments, const char* cause) {
        arguments.emplace_back("--dry-run");
        const CommandResult result = bake(arguments);
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.err, HasSubstr(cause));
    };
    expectRefusal({"ground.glb", "--channel=g"}, "needs a visibility map");
    expectRefusal({"ground.glb", "--size", "5", "5"}, "needs a heightmap");
    expectRefusal({"level.json", "--height-scale=3"}, "needs a heightmap");
    expectRefusal({"half.png", "--size", "5", "5", "--up=z"}, "needs a mesh");
    expectRefusal({"half.png", "--size", "5", "5", "--scale=2"}, "needs a mesh");
    expectRefusal({"level.json", "ground.glb"}, "must be the only input");
}

TEST_F(BakeCommand, AnUnsetVariableDoesNotPassForAFlagLeftOut) {
    for (const std::string flag : {"--density", "--seed", "--depfile", "--visibility", "--max-size"}) {
        const CommandResult result = bake({"ground.glb", flag, "", "-o", "out.grass"});
        EXPECT_EQ(result.status, 2) << flag;
        EXPECT_THAT(result.err, StartsWith("error[usage]: " + flag));
    }
}

TEST_F(BakeCommand, AShardIsIOfNFromOne) {
    for (const char* shard :
         {"2", "2/", "/3", "0/3", "4/3", "1/0", "-1/3", "1/3x", "1.5/3", "1/2/3", "4294967297/3", ""})
        EXPECT_EQ(bake({"ground.glb", "-o", "a.grass", "--shard", shard}).status, 2) << shard;
    EXPECT_FALSE(fs::exists(folder / "a.grass"));

    ASSERT_EQ(bake({"ground.glb", "-o", "a.grass", "--shard", "2/3"}).status, 0);
    const Shard shard = Reader(folder / "a.grass").directory().shard.value_or(Shard{});
    EXPECT_EQ(std::pair(shard.index, shard.count), std::pair(2U, 3U));
}

TEST_F(BakeCommand, WholeNumbersAreDecimalAndSpeltAsInARecipe) {
    const std::string ten = bytesFrom({"ground.glb", "--seed=10", "--tuft-blades=10"});
    for (const std::string spelling : {"010", "+010", "1e1", "10.0"})
        EXPECT_TRUE(bytesFrom({"ground.glb", "--seed", spelling, "--tuft-blades", spelling, "--threads=08"}) == ten)
            << spelling;
    for (const char* mistake : {"0x10", "-1", "1.5", "18446744073709551616"})
        EXPECT_THAT(bake({"ground.glb", "--dry-run", "--seed", mistake}).err, HasSubstr("--seed")) << mistake;
    EXPECT_THAT(runGrassbake(folder, {"render", "baked.grass", "-o", "a.png", "--frames=09"}).err,
                HasSubstr("frame's number"));

    ASSERT_EQ(bake({"ground.glb", "-o", "010"}).status, 0);
    EXPECT_TRUE(fs::exists(folder / "010")) << "a name is not a number";
}

TEST_F(BakeCommand, ABudgetHoldsAcrossShardsToTheBladeAndTheByte) {
    const nlohmann::json whole = summaryOf({"level.json", "--scale=8", "-o", "whole.grass"});
    for (const auto& [flag, key] : {std::pair("--max-blades", "blades"), {"--max-size", "bytes"}}) {
        for (const int fewer : {1, 0}) {
            const std::string budget = std::to_string(whole[key].get<int>() - fewer);
            for (const std::string index : {"1", "2"})
                ASSERT_EQ(bake({"level.json", "--scale=8", flag, budget, "--shard", index + "/2", "-o", index}).status,
                          0);
            fs::remove(folder / "merged.grass");
            EXPECT_EQ(runGrassbake(folder, {"merge", "1", "2", "-o", "merged.grass"}).status, fewer) << flag;
            EXPECT_EQ(fs::exists(folder / "merged.grass"), fewer == 0);
        }
        EXPECT_TRUE(readText(folder / "merged.grass") == readText(folder / "whole.grass"));
    }
}

TEST_F(BakeCommand, AShardDoesNotPassForAFinishedBake) {
    ASSERT_EQ(bake({"ground.glb", "--shard=1/2", "-o", "a.grass"}).status, 0);
    EXPECT_THAT(runGrassbake(folder, {"export", "a.grass", "-o", "a.glb"}).err, StartsWith("error[shard-unmerged]"));
    EXPECT_THAT(runGrassbake(folder, {"validate", "a.grass"}).out, HasSubstr("shard 1 of 2"));
    EXPECT_EQ(nlohmann::json::parse(runGrassbake(folder, {"validate", "a.grass", "--json"}).out)["shard"]["count"], 2);
}

TEST_F(BakeCommand, OnlyATerminalGetsAProgressBar) {
    if (!isPosix())
        GTEST_SKIP() << "tests/consumers/windows watches the bar in a console";
    // The bar waits for a tenth of a second. Under a black map this bake takes far longer, and writes next to nothing.
    folder.write("black.png",
                 pngOf(makeImage(1, 1, 1, SampleType::U8, [](uint32_t, uint32_t, uint32_t) { return 0; })));
    const std::string slowBake =
        "'" GRASSBAKE_PROGRAM "' bake ground.glb --scale 1500 --visibility black.png --threads 1 -o a.grass";
    // Once head has its bytes, the terminal closes and the bake ends.
    EXPECT_EQ(runProgram(folder, {"sh", "-c", R"(script -qfc "$0" /dev/null </dev/null | head -c 2)", slowBake}).out,
              "\r[");
    EXPECT_THAT(runProgram(folder, {"sh", "-c", "timeout 1 " + slowBake}).err, testing::Not(HasSubstr("\r")));
}

} // namespace
} // namespace grassbake::test
