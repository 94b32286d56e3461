#include "common/command.h"
#include "common/grass_files.h"

#include <nlohmann/json.hpp>

namespace grassbake::test {
namespace {

std::string twoLayerFile() {
    const auto file =
        writeGrass({{.info = {.name = "rye\x1b[2J"}, .roots = randomRoots(300, {0, 2, 0}, 20)},
                    {.info = {.name = "sedge", .tuftBlades = 4}, .roots = randomRoots(50, {0, 2, 0}, 5)}});
    return {reinterpret_cast<const char*>(file->bytes.data()), file->bytes.size()};
}

TEST(Info, CountsBladesAndKeepsNamesAsText) {
    const TempFolder folder;
    folder.write("a.grass", twoLayerFile());

    const auto report = nlohmann::json::parse(runGrassbake(folder, {"info", "a.grass", "--json"}).out);
    EXPECT_EQ(report["blades"], 500);
    EXPECT_EQ(report["layers"][0]["name"], "rye\x1b[2J");
    EXPECT_EQ(report["layers"][0]["tree"]["nodes_by_level"], nlohmann::json({9, 4, 1}));
    EXPECT_THAT(runGrassbake(folder, {"info", "a.grass"}).out, testing::HasSubstr("layer \"rye\\x1b[2J\""));
}

TEST(Names, LinesHaveALengthAndAreNoGround) {
    const TempFolder folder;
    const std::string road = "v 0 0 0\nv 0 0 4\nv 3 0 0\no Road\nl 1 2 3\n";
    folder.write("road.obj", road);
    folder.write("level.obj", road + "o Lawn\nf 1 2 3\n");

    EXPECT_THAT(runGrassbake(folder, {"names", "level.obj"}).out, testing::HasSubstr("Road  (9 m of lines)\n"));
    const auto report = nlohmann::json::parse(runGrassbake(folder, {"names", "level.obj", "--json"}).out);
    EXPECT_EQ(report["triangles"], 1);
    EXPECT_EQ(report["nodes"][1]["line_length"], 9);
    EXPECT_THAT(runGrassbake(folder, {"init", "road.obj"}).err, testing::HasSubstr("lines, but no faces"));
    EXPECT_EQ(runGrassbake(folder, {"init", "level.obj"}).status, 0);
}

TEST(Validate, TellsAnInvalidFileFromAMissingOne) {
    const TempFolder folder;
    std::string bytes = twoLayerFile();
    folder.write("good.grass", bytes);
    bytes[200] ^= 1;
    folder.write("bad.grass", bytes);

    EXPECT_EQ(runGrassbake(folder, {"validate", "good.grass"}).status, 0);
    const CommandResult bad = runGrassbake(folder, {"validate", "bad.grass", "--json"});
    EXPECT_EQ(bad.status, 1);
    EXPECT_EQ(nlohmann::json::parse(bad.out)["valid"], false);
    EXPECT_EQ(runGrassbake(folder, {"validate", "missing.grass"}).status, 2);
}

TEST(CommandLine, AUsageErrorIsTroubleAndCanBeJson) {
    const CommandResult result = runGrassbake(TempFolder(), {"info", "--json"});
    EXPECT_EQ(result.status, 2);
    EXPECT_EQ(nlohmann::json::parse(result.out)["error"]["id"], "usage");
}

} // namespace
} // namespace grassbake::test
