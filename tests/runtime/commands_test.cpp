#include "stage.h"

#include "common/command.h"
#include "common/matchers.h"
#include "common/posix.h"
#include "image/read.h"

#include <nlohmann/json.hpp>

namespace grassbake::test {
namespace {

using testing::HasSubstr;

class Commands : public testing::Test {
protected:
    Commands() {
        write("lawn.grass", *writeGrass({lawn({0, 5, 0})}));
        folder.write("ground.obj", "v -9 5 -9\nv -9 5 9\nv 9 5 9\nv 9 5 -9\nf 1 2 3 4\n");
    }

    void write(std::string_view name, const MemoryFile& file) const {
        folder.write(name, {reinterpret_cast<const char*>(file.bytes.data()), file.bytes.size()});
    }

    [[nodiscard]] CommandResult render(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"render", "lawn.grass", "--resolution", "96x54"});
        CommandResult result = runGrassbake(folder, arguments);
        EXPECT_THAT(result.err, testing::Not(HasSubstr("VUID-")));
        return result;
    }

    TempFolder folder;
};

TEST_F(Commands, RenderFramesTheGrassAndGivesTheSamePictureEachTime) {
    const CommandResult first = render({"--ground", "ground.obj", "--time=3", "-o", "a.png", "--json"});
    ASSERT_EQ(first.status, 0) << first.err;
    EXPECT_GT(nlohmann::json::parse(first.out)["blades_drawn"], 100);
    ASSERT_EQ(render({"--ground", "ground.obj", "--time=3", "-o", "b.png"}).status, 0);
    EXPECT_TRUE(readText(folder / "a.png") == readText(folder / "b.png"));

    const Image image = importImage(folder / "a.png");
    ASSERT_EQ(image.width, 96U);
    const glm::ivec3 middle = image.samples<glm::u8vec3>()[20 * 96 + 48];
    EXPECT_GT(middle.g, std::max(middle.r, middle.b));
}

TEST_F(Commands, RenderFollowsAPathAndCarriesCutsFromRunToRun) {
    const CommandResult path =
        render({"--eye=0,~2,6", "--eye=6,~2,0", "--target=0,~0,0", "--frames=3", "--cut=0,~0,0,3,0.05,0.05",
                "--no-shadows", "--wind=0", "--save-cuts", "mown.cuts", "-o", "shot_##.png", "--json"});
    ASSERT_EQ(path.status, 0) << path.err;
    EXPECT_EQ(nlohmann::json::parse(path.out)["eye"], nlohmann::json({6, 7, 0}));
    EXPECT_GT(differingPixels(importImage(folder / "shot_00.png"), importImage(folder / "shot_02.png")), 500U);

    ASSERT_EQ(render({"--top-down", "--debug=mask", "--no-shadows", "--blade-pixels=0", "--load-cuts", "mown.cuts",
                      "-o", "map.png"})
                  .status,
              0);
    const Image map = importImage(folder / "map.png");
    const auto coverAround = [&](size_t x) {
        double sum = 0;
        for (size_t index = 0; index < 64; ++index)
            sum += map.value(3 * ((23 + index / 8) * 96 + x - 4 + index % 8));
        return sum;
    };
    EXPECT_LT(coverAround(48), 0.3 * coverAround(65));
}

TEST_F(Commands, RenderStandsAnEyeOnABareHillAndWalksOverIt) {
    // A pyramid, too steep for grass, stands on the lawn's plane and is 6 m high at (14, 0).
    folder.write("hill.obj",
                 "v -9 5 -9\nv -9 5 9\nv 20 5 9\nv 20 5 -9\nf 1 2 3 4\n"
                 "v 11 5 -3\nv 11 5 3\nv 17 5 3\nv 17 5 -3\nv 14 11 0\nf 5 6 9\nf 6 7 9\nf 7 8 9\nf 8 5 9\n");
    const auto draw = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.end(),
                         {"--ground=hill.obj", "--target=0,~0,0", "--wind=0", "--no-shadows", "--json"});
        return nlohmann::json::parse(render(arguments).out);
    };
    EXPECT_NEAR(draw({"--eye=13,~1.7,0", "-o", "slope.png"})["eye"][1], 5 + 4 + 1.7, 1e-9);
    draw({"--eye=13,~1.7,-6", "--eye=13,~1.7,6", "--frames=3", "-o", "walk_#.png"});
    EXPECT_EQ(differingPixels(importImage(folder / "walk_1.png"), importImage(folder / "slope.png"), 2), 0U);
}

TEST_F(Commands, RenderStartsFromTheRecipesPreviewAndFlagsOverrideIt) {
    folder.write("level.json", R"({"ground": "ground.obj", "preview": {"wind": 2, "wind_direction": 10,
        "sun_height": 70, "exposure": 3, "fade_start": 4, "fade_end": 6, "blade_pixels": 0}})");
    const auto picture = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--no-shadows", "--eye=0,~2,6", "--target=0,~0,0", "-o", "a.png"});
        const CommandResult result = render(arguments);
        EXPECT_EQ(result.status, 0) << result.err;
        return readText(folder / "a.png");
    };
    EXPECT_TRUE(picture({"--ground=level.json", "--exposure=1"}) ==
                picture({"--ground=ground.obj", "--wind=2", "--wind-direction=10", "--sun=293,70", "--fade-start=4",
                         "--distance=6", "--blade-pixels=0"}));

    const CommandResult fromAfar = render({"--ground=level.json", "--no-shadows", "-o", "a.png", "--json"});
    EXPECT_EQ(nlohmann::json::parse(fromAfar.out)["blades_drawn"], 5120);
}

TEST_F(Commands, RenderDrawsTheRuntimesDetailUnlessARecipeSaysOtherwise) {
    folder.write("level.json", R"({"ground": "ground.obj", "preview": {"blade_pixels": 1.5, "fade_end": 250}})");
    folder.write("silent.json", R"({"ground": "ground.obj", "preview": {"wind": 1}})");
    const auto drawn = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--target=0,0,0", "--fov=10", "--no-shadows", "-o", "a.png", "--json"});
        return nlohmann::json::parse(render(arguments).out)["blades_drawn"].get<int>();
    };
    const int stated = drawn({"--ground=level.json", "--eye=0,30,30"});
    EXPECT_EQ(stated, drawn({"--ground=silent.json", "--eye=0,30,30", "--blade-pixels=1.5"}));
    const int usual = drawn({"--ground=silent.json", "--eye=0,30,30"});
    EXPECT_GT(stated, usual);
    EXPECT_EQ(usual, drawn({"--ground=silent.json", "--eye=0,30,30",
                            "--blade-pixels=" + std::to_string(Detail().bladePixels)}));
    EXPECT_EQ(drawn({"--ground=level.json", "--eye=0,200,200"}), 0);
}

TEST_F(Commands, RenderNumbersASequenceOfOneFrame) {
    const CommandResult result = render({"--frames=1", "--fps=24", "--no-shadows", "-o", "shot_##.png"});
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_TRUE(exists(folder / "shot_00.png"));
}

TEST_F(Commands, RenderKeepsItsWarningsUnderJson) {
    folder.write("ground.mtl", "newmtl soil\nmap_Kd lost.png\n");
    folder.write("ground.obj", "mtllib ground.mtl\nusemtl soil\n" + readText(folder / "ground.obj"));
    const CommandResult result = render({"--ground=ground.obj", "--no-shadows", "-o", "a.png", "--json"});
    EXPECT_THAT(nlohmann::json::parse(result.out)["warnings"].dump(), HasSubstr("lost.png"));
}

TEST_F(Commands, RenderDrawsTheRestOfADamagedFileAndSaysNo) {
    const std::shared_ptr<MemoryFile> file = writeGrass({lawn()});
    file->bytes[Reader(file).layers()[0].chunks[0].offset + 100] ^= std::byte{1};
    write("lawn.grass", *file);
    const CommandResult result =
        render({"--eye=-1,~2,-1", "--target=4,~0,4", "--no-shadows", "--debug=tree", "-o", "a.png"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("fails its checksum"));
    EXPECT_TRUE(exists(folder / "a.png"));
}

TEST_F(Commands, RenderDrawsMoreTilesThanItMayKeepOpen) {
    std::vector<std::string> words{GRASSBAKE_COMMAND, "render"};
    if (isPosix())
        words.insert(words.begin(), {"prlimit", "--nofile=256"});
    for (uint32_t tile = 0; tile < 300; ++tile) {
        std::vector<TestLayer> layers;
        for (const char* name : {"a", "b", "c", "d"})
            layers.push_back({{.name = name}, randomRoots(5, glm::uvec3(tile % 20, 0, tile / 20), 1, tile)});
        write(words.emplace_back(std::to_string(tile) + ".grass"), *writeGrass(layers));
    }
    words.insert(words.end(), {"--top-down", "--blade-pixels=0", "--resolution=96x54", "-o", "a.png", "--json"});
    const CommandResult result = runProgram(folder, words);
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(nlohmann::json::parse(result.out)["blades_drawn"], 300 * 4 * 5);
}

TEST_F(Commands, RenderSaysSoWhenItsLimitsLeaveGrassOutAndSaysNoWhenTheyLeaveNone) {
    write("lawn.grass", *writeGrass({{.roots = randomRoots(4000, {0, 0, 0}, 160)}}));
    const CommandResult near = render({"--eye=0,~2,0", "--budget=0.05", "--no-shadows", "-o", "a.png", "--json"});
    EXPECT_EQ(near.status, 0);
    EXPECT_THAT(nlohmann::json::parse(near.out)["warnings"].dump(), HasSubstr("grass stops"));
    const CommandResult above = render({"--top-down", "--budget=0.05", "--no-shadows", "-o", "a.png"});
    EXPECT_EQ(above.status, 1);
    EXPECT_THAT(above.err, HasSubstr("error[too-much-grass]: no blade is drawn"));
}

TEST_F(Commands, RenderNamesWhatIsWrongAndWritesNothing) {
    folder.write("wind.png", "kept");
    const std::pair<std::vector<std::string>, const char*> cases[] = {
        {{"-o", "a.png", "--eye=1,2"}, "--eye 1,2: that is not X,Y,Z"},
        {{"-o", "a.png", "--eye=1,nan,3"}, "that is not X,Y,Z"},
        {{"-o", "a.png", "--eye=1,2,3", "--target=1,2,3"}, "eye is at its target"},
        {{"-o", "a.png", "--trample=0,0,0,-1"}, "radius"},
        {{"-o", "a.png", "--wind=nan"}, "not a number from 0 to 10"},
        {{"-o", "a.png", "--frames=2"}, "no place for a frame's number"},
        {{"-o", "a.png", "--fps=24"}, "--fps requires --frames"},
        {{"-o", "a#.png", "--frames=1000001"}, "--frames: Value 1000001 not in range"},
        {{"-o", "a.png", "--supersample=5"}, "--supersample: Value 5 not in range"},
        {{"-o", "a.png", "--budget=101"}, "not a number from 0 to 100"},
        {{"-o", "a.png", "--load-cuts", ""}, "--load-cuts: it is empty"},
        {{"-o", "a.png", "--save-cuts", ""}, "--save-cuts: it is empty"},
        {{"-o", "a.png", "--wind-texture", ""}, "--wind-texture: it is empty"},
        {{"-o", "a.png", "--sun", ""}, "--sun: it is empty"},
        {{"-o", "a.png", "--load-cuts", "lawn.grass"}, "not a valid cut state"},
        {{"-o", "a.png", "--save-cuts", "lawn.grass"}, "also an input"},
        {{"-o", "a.png", "--save-cuts", "./a.png"}, "would replace a picture"},
        {{"-o", "a.png", "--tree-levels=1,2"}, "needs --debug tree"},
        {{"-o", "a.png", "--ground", "missing.glb"}, "missing.glb"},
        {{"-o", "a.jpg"}, "written as PNG"},
        {{"-o", "wind.png", "--wind-texture", "wind.png"}, "also an input"},
    };
    for (const auto& [arguments, message] : cases) {
        const CommandResult result = render(arguments);
        EXPECT_EQ(result.status, 2) << message;
        EXPECT_THAT(result.err, HasSubstr(message));
    }
    EXPECT_FALSE(exists(folder / "a.png"));
    EXPECT_EQ(readText(folder / "wind.png"), "kept");
}

TEST_F(Commands, ValidateOnTheGpuReportsItsViewsOrThatThereIsNoDriver) {
    write("empty.grass", *writeGrass({{}}));
    const CommandResult result = runGrassbake(folder, {"validate", "empty.grass", "--gpu", "--json"});
    ASSERT_EQ(result.status, 0) << result.err;
    const nlohmann::json report = nlohmann::json::parse(result.out)["gpu"];
    EXPECT_GE(report["views"], 8);
    EXPECT_EQ(report["mismatches"], 0);

    if (!isPosix()) // Wine's drivers are the host's, whatever a program's own variables say
        return;
    const CommandResult none =
        runProgram(folder, {"env", "VK_DRIVER_FILES=none.json", GRASSBAKE_COMMAND, "validate", "empty.grass", "--gpu"});
    EXPECT_NE(none.status, 0);
    EXPECT_THAT(none.err, HasSubstr("error[no-vulkan]"));
}

TEST_F(Commands, TheMotionViewIsGreyUntilTheWindBlows) {
    const auto furthestFromGrey = [&](const std::string& wind) {
        const CommandResult result =
            render({"--debug=motion", "--eye=0,5.5,1", "--target=0,5.2,0", "--time=5", "--wind", wind, "-o", "m.png"});
        EXPECT_EQ(result.status, 0) << result.err;
        const Image image = importImage(folder / "m.png");
        const auto [least, most] = std::ranges::minmax(std::span(image.samples<uint8_t>(), image.byteSize()));
        return std::max(127 - least, most - 128);
    };
    EXPECT_EQ(furthestFromGrey("0"), 0);
    EXPECT_GT(furthestFromGrey("1"), 8);
}

/// Any message from the validation layer goes to the standard output.
CommandResult runValidated(const TempFolder& folder, const char* sample) {
    if (!isPosix())
        return runProgram(folder, {sample, "lawn.grass", "frame.ppm"});
    return runProgram(folder, {"env", "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation",
                               "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT", sample,
                               "lawn.grass", "frame.ppm"});
}

TEST_F(Commands, TheEmbedSampleDrawsWithNoValidationMessage) {
    const CommandResult result = runValidated(folder, GRASSBAKE_EMBED);
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.out, HasMatch("^[1-9][0-9]+ of 5120 blades drawn\r?\n$"));
    EXPECT_EQ(readText(folder / "frame.ppm").size(), 15U + 3 * 640 * 360);
}

TEST_F(Commands, TheDeferredSampleDrawsEveryCascadeWithNoValidationMessage) {
    const CommandResult result = runValidated(folder, GRASSBAKE_DEFERRED);
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.out, HasMatch("^(Memory comes from VMA\r?\n)?Culled on queue family [0-9]+\\. Blades in "
                                     "the view and each cascade:( [1-9][0-9]+){4}\r?\n$"));
    const std::string ppm = readText(folder / "frame.ppm");
    ASSERT_EQ(ppm.size(), 15U + 3 * 640 * 360);
    // The soil is dark and the sky is blue.
    size_t grass = 0;
    for (const glm::ivec3 pixel : std::span(reinterpret_cast<const glm::u8vec3*>(&ppm[15]), 640 * 360))
        grass += pixel.g > 80 && pixel.g > pixel.b + 20 ? 1U : 0U;
    EXPECT_GT(grass, 5000U);
}

} // namespace
} // namespace grassbake::test
