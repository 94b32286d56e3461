#include "common/command.h"
#include "common/grass_files.h"
#include "common/matchers.h"
#include "image/read.h"

#include <nlohmann/json.hpp>

namespace grassbake::test {
namespace {

using testing::HasSubstr;

/// old.grass has 10,000 blades on a 40 m square. new.grass has lost the 200 with the lowest X + Z.
class DiffCommand : public testing::Test {
protected:
    DiffCommand() {
        TestLayer layer{.info = {.name = "a|`b`\x1b<i>"}, .roots = randomRoots(10'000, {0, 0, 0}, 40)};
        saveGrass(folder / "old.grass", {layer});
        std::ranges::sort(layer.roots, std::greater(),
                          [](const auto& root) { return root.position.x + root.position.z; });
        layer.roots.resize(9800);
        saveGrass(folder / "new.grass", {layer});
    }

    [[nodiscard]] CommandResult diff(std::vector<std::string> options) const {
        options.insert(options.begin(), {"diff", "old.grass", "new.grass"});
        return runGrassbake(folder, options);
    }

    TempFolder folder;
};

TEST_F(DiffCommand, TheExitStatusGatesOnTheShareOfOldBlades) {
    EXPECT_EQ(runGrassbake(folder, {"diff", "old.grass", "old.grass"}).status, 0);
    EXPECT_EQ(diff({}).status, 1);
    EXPECT_EQ(diff({"--max-changed", "2%"}).status, 0);
    EXPECT_EQ(diff({"--max-changed", "1.99 %"}).status, 1);
    EXPECT_EQ(diff({"--max-changed", "0"}).status, 1);
    for (const char* unclear : {"5", "0.05", "nan%", "5%%", "%"})
        EXPECT_EQ(diff({"--max-changed", unclear}).status, 2) << unclear;

    saveGrass(folder / "old.grass", {});
    const CommandResult fromNothing = diff({"--max-changed", "500%", "--json"});
    EXPECT_EQ(fromNothing.status, 1);
    EXPECT_EQ(nlohmann::json::parse(fromNothing.out)["changed_percent"], nullptr);
}

TEST_F(DiffCommand, EveryReportGivesTheCountsAndKeepsNamesAsText) {
    const auto json = nlohmann::json::parse(diff({"--json"}).out);
    EXPECT_EQ(json["removed"], 200);
    EXPECT_EQ(json["added"], 0);
    EXPECT_LT(json["layers"][0]["regions"][0]["max"][0], 9);
    EXPECT_THAT(diff({}).out, HasSubstr("layer \"a|`b`\\x1b<i>\": 10,000 -> 9,800 blades; 0 added, 200 removed"));
    EXPECT_THAT(diff({"--markdown"}).out, HasSubstr("\n| `` a\\x7c`b`\\x1b<i> `` | 10,000 | 9,800 | 0 | 200 | 0 |\n"));
    EXPECT_EQ(nlohmann::json::parse(diff({"--json", "--markdown"}).out)["markdown"], diff({"--markdown"}).out);
}

TEST_F(DiffCommand, MarkdownGivesEachEditOnceAndLinksItsPicture) {
    std::vector<TestLayer> layers{{.info = {.name = "rye"}, .roots = randomRoots(9000, {0, 0, 0}, 40, 1)},
                                  {.info = {.name = "oats"}, .roots = randomRoots(9000, {0, 0, 0}, 40, 2)}};
    saveGrass(folder / "old.grass", layers);
    for (TestLayer& layer : layers) {
        std::erase_if(layer.roots, [](const TestRoot& root) { return glm::length(root.position) < 5; });
        layer.info.settings["seed"] = "2";
    }
    std::erase_if(layers[1].roots, [](const TestRoot& root) { return root.position.x + root.position.z > 75; });
    saveGrass(folder / "new.grass", layers);

    const std::string report = diff({"--markdown", "--image", "a (1).png"}).out;
    EXPECT_THAT(report,
                HasMatch("--:\\|\n\\| X 0[^|]*\\| `rye`, `oats` \\|[^\n]*\n\\| X 35[^|]*\\| `oats` \\|[^\n]*\n\n"));
    EXPECT_THAT(report, testing::EndsWith("|---|\n| `seed` | unset | `2` | `rye`, `oats` |\n"));
    EXPECT_THAT(report, HasSubstr("](a%20%281%29.png)\n"));
}

TEST_F(DiffCommand, TheImageShowsTheChangeInItsCorner) {
    ASSERT_EQ(diff({"--image", "changes.PNG"}).status, 1);
    const Image image = importImage(folder / "changes.PNG");
    ASSERT_EQ(image.channels, 3u);
    const auto width = static_cast<int>(image.width);
    const auto redPixels = [&](glm::ivec2 corner) {
        int count = 0;
        for (int index = 0; index < 100 * 100; ++index) {
            const uint8_t* pixel =
                image.samples<uint8_t>() + 3 * ((corner.y + index / 100) * width + corner.x + index % 100);
            count += pixel[0] > 2 * pixel[1] ? 1 : 0;
        }
        return count;
    };
    EXPECT_GT(redPixels({30, 30}), 2000);
    EXPECT_EQ(redPixels({800, 30}) + redPixels({30, 800}), 0);
}

TEST_F(DiffCommand, TheImageNeverReplacesABake) {
    EXPECT_THAT(diff({"--image", "new.grass"}).err, HasSubstr("output-is-input"));
    EXPECT_THAT(diff({"--image", "other.grass"}).err, HasSubstr("image-format"));
    saveGrass(folder / "empty.grass", {});
    EXPECT_EQ(runGrassbake(folder, {"diff", "empty.grass", "empty.grass", "--image", "nothing.png"}).status, 0);
}

} // namespace
} // namespace grassbake::test
