// What each command's output may replace.

#include "common/command.h"
#include "common/mesh_files.h"
#include "common/posix.h"

namespace grassbake::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

struct Writing {
    std::vector<std::string> command; ///< the output's name follows
    std::string output;
    std::string source; ///< a file of the user's that could have that name
};

void PrintTo(const Writing& writing, std::ostream* out) {
    *out << writing.command.front() << writing.command.back() << writing.output;
}

class Replacing : public testing::TestWithParam<Writing> {
protected:
    void SetUp() override {
        folder.write("ground.glb", glbOf({makeGrid({.size = {2, 2}})}));
        ASSERT_EQ(runGrassbake(folder, {"bake", "ground.glb", "-o", "in.grass"}).status, 0);
        ASSERT_EQ(runGrassbake(folder, {"bake", "ground.glb", "--shard=1/1", "-o", "part.grass"}).status, 0);
    }

    [[nodiscard]] CommandResult write(bool force = false) const {
        std::vector<std::string> words = GetParam().command;
        words.push_back(GetParam().output);
        if (force)
            words.emplace_back("--force");
        return runGrassbake(folder, words);
    }

    const TempFolder folder;
    const fs::path output = folder / GetParam().output;
};

TEST_P(Replacing, ASourceTakesForce) {
    folder.write(GetParam().output, GetParam().source);
    const CommandResult refused = write();
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, testing::AllOf(HasSubstr(GetParam().output), HasSubstr("--force")));
    EXPECT_TRUE(readText(output) == GetParam().source);
    EXPECT_EQ(write(true).status, 0);
    EXPECT_FALSE(readText(output) == GetParam().source);
}

TEST_P(Replacing, AnEmptyFileOrAnEarlierOutputDoesNotUnlessItIsReadOnly) {
    folder.write(GetParam().output, "");
    EXPECT_EQ(write().status, 0);
    EXPECT_EQ(write().status, GetParam().command.front() == "init" ? 2 : 0) << "only a recipe is there to be edited";
    fs::permissions(output, fs::perms::owner_read);
    EXPECT_THAT(write(true).err, testing::StartsWith("error[output-read-only]"));
}

std::vector<Writing> writings() {
    const std::string recipe = R"({"ground": "ground.glb"})";
    const std::string mesh = glbOf({makeGrid()});
    const std::vector<std::string> exporting{"export", "in.grass", "-o"};
    return {
        {{"bake", "ground.glb", "-o"}, "level.json", recipe},
        {{"bake", "ground.glb", "-o"}, "map.png", "\x89PNG\r\n\x1A\n"},
        {{"bake", "ground.glb", "-o", "a.grass", "--depfile"}, "Makefile", "all: \\\n  a.grass\n\nclean:\n"},
        {{"merge", "part.grass", "-o"}, "terrain.glb", mesh},
        {exporting, "terrain.glb", mesh},
        {exporting, "scan.ply", "ply\nformat binary_little_endian 1.0\ncomment a scanner\n"},
        {exporting, "stage.usda", "#usda 1.0\n(\n    defaultPrim = \"Grass\"\n    metersPerUnit = 1\n)\n"},
        {exporting, "survey.csv", "x,y,z\n1,2,3\n"},
        {exporting, "level.json", recipe},
        {{"diff", "in.grass", "in.grass", "--image"}, "notes.png", recipe},
        {{"init", "ground.glb", "-o"}, "level.json", recipe},
        {{"render", "in.grass", "--resolution=8x8", "--no-shadows", "-o"}, "notes.png", recipe},
        {{"render", "in.grass", "--resolution=8x8", "--no-shadows", "-o", "a.png", "--save-cuts"},
         "level.json",
         recipe},
    };
}

INSTANTIATE_TEST_SUITE_P(, Replacing, testing::ValuesIn(writings()));

TEST(Refusal, ComesBeforeAnyInputIsRead) {
    const TempFolder folder;
    folder.write("level.json", "{}");
    EXPECT_THAT(runGrassbake(folder, {"bake", "missing.glb", "-o", "level.json"}).err, HasSubstr("--force"));
}

TEST(Refusal, JudgesWhatALinkLeadsTo) {
    if (!isPosix())
        GTEST_SKIP() << "it needs symbolic links";
    const TempFolder folder;
    folder.write("ground.glb", glbOf({makeGrid()}));
    fs::create_symlink(folder.write("notes.txt", "mine"), folder / "link.grass");
    EXPECT_THAT(runGrassbake(folder, {"bake", "ground.glb", "-o", "link.grass"}).err, HasSubstr("--force"));
    fs::create_symlink("a.grass", folder / "a.d");
    EXPECT_THAT(runGrassbake(folder, {"bake", "ground.glb", "-o", "a.grass", "--depfile", "a.d"}).err,
                HasSubstr("also the output"));
    folder.write("damaged.grass", "not grass");
    EXPECT_EQ(runGrassbake(folder, {"bake", "ground.glb", "-o", "damaged.grass"}).status, 0);
}

} // namespace
} // namespace grassbake::test
