#include "common/command.h"
#include "common/mesh_files.h"

#include <nlohmann/json.hpp>

namespace grassbake::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Ground from 0 to 10 m, a line across it, and one page of paint that changes nothing.
class RulesInABake : public testing::Test {
protected:
    RulesInABake() {
        folder.write("ground.glb", glbOf({makeGrid()}));
        folder.write("river.obj", "v 5 0 0\nv 5 0 10\nl 1 2\n");
        folder.write("lane.obj", "v 0 0 5\nv 10 0 5\nl 1 2\n");
        folder.write("paint/density_x0_z0.png", flatPng(513, 128.0 / 255));
    }

    static std::string flatPng(uint32_t side, double value) {
        return pngOf(makeImage(side, side, 1, SampleType::U8, [=](uint32_t, uint32_t, uint32_t) { return value; }));
    }

    /// The last layer is "reeds", with `keys`.
    [[nodiscard]] CommandResult bake(const std::string& keys,
                                     std::vector<std::string> arguments = {"-o", "level.grass"}) const {
        folder.write("level.json", R"({"ground": "ground.glb", "scenery": "sea.obj", "layers": [
            {"name": "clover", "noise": {"size": 2}}, {"name": "lawn"}, {"name": "reeds", )" +
                                       keys + "}]}");
        arguments.insert(arguments.begin(), {"bake", "level.json"});
        return runGrassbake(folder, arguments);
    }

    const std::string everyRule = R"("near": {"file": "river.obj", "max": 3}, "avoid": "clover", "paint": "paint",
        "rows": {"spacing": 1}, "blockers": {"file": "lane.obj", "margin": 1})";
    const TempFolder folder;
};

TEST_F(RulesInABake, ShapesAndPaintAreInputsAndSceneryIsNot) {
    const CommandResult result = bake(everyRule, {"-o", "level.grass", "--depfile", "level.d"});
    ASSERT_EQ(result.status, 0) << result.err;
    const std::string depfile = readText(folder / "level.d");
    EXPECT_THAT(depfile, AllOf(HasSubstr("\npaint:"), Not(HasSubstr("sea.obj"))));
    for (const std::string input : {"river.obj", "lane.obj", "paint/density_x0_z0.png"}) {
        EXPECT_THAT(depfile, HasSubstr("\n" + input + ":"));
        const std::string before = readText(folder / input);
        EXPECT_THAT(bake(everyRule, {"-o", input, "--force"}).err, HasSubstr("output-is-input"));
        EXPECT_THAT(bake(everyRule, {"-o", "set", "--tile-size=64", "--depfile", input, "--force"}).err,
                    HasSubstr("output-is-input"));
        EXPECT_EQ(readText(folder / input), before);
    }
}

TEST_F(RulesInABake, AnEmptyLayerNamesTheRuleThatTookItsLastBlades) {
    const std::string tooHigh = R"("visibility": "grey.png", "altitude": {"min": 50})";
    folder.write("grey.png", flatPng(4, 0.1));
    const CommandResult result = bake(tooHigh);
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, HasSubstr(R"(layer "reeds" has no blades: its altitude rule leaves none)"));
    EXPECT_THAT(bake(tooHigh, {"-o", "level.grass", "--region", "0", "0", "4", "4"}).err, Not(HasSubstr("warning")));
}

} // namespace
} // namespace grassbake::test
