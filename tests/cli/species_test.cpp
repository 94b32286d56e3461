#include "common/command.h"
#include "plants/built_in.h"

#include <nlohmann/json.hpp>

namespace grassbake::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

TEST(SpeciesCommand, ListsEveryBuiltIn) {
    const TempFolder folder;
    const std::string text = runGrassbake(folder, {"species"}).out;
    const json listed = json::parse(runGrassbake(folder, {"species", "--json"}).out)["species"];
    ASSERT_EQ(listed.size(), builtInSpecies().size());
    for (size_t index = 0; const BuiltInSpecies& species : builtInSpecies()) {
        EXPECT_EQ(listed[index++], json({{"name", species.name}, {"summary", species.summary}}));
        EXPECT_THAT(text, testing::AllOf(HasSubstr(std::string(species.name) + "  "),
                                         HasSubstr(std::string(species.summary) + "\n")));
    }
}

TEST(SpeciesCommand, EveryBuiltInBakesTheSameOnceItIsWrittenOutToOneLibrary) {
    const TempFolder folder;
    folder.write("ground.obj", "v 0 0 0\nv 0 0 12\nv 12 0 12\nv 12 0 0\nf 1 2 3 4\n");
    const auto bake = [&](const std::string& species, const std::string& output) {
        folder.write("level.json",
                     json({{"ground", "ground.obj"}, {"layers", json::array({{{"species", species}}})}}).dump());
        const CommandResult result = runGrassbake(folder, {"bake", "level.json", "-o", output});
        ASSERT_EQ(result.status, 0) << result.err;
    };
    for (const BuiltInSpecies& species : builtInSpecies()) {
        const std::string name(species.name);
        const std::string file = "library/" + name + ".json";
        const CommandResult written = runGrassbake(folder, {"species", name, "-o", file});
        ASSERT_EQ(written.status, 0) << written.err;
        EXPECT_EQ(readText(folder / file), species.text);
        bake(name, "built-in.grass");
        bake(file, "written.grass");
        const CommandResult difference = runGrassbake(folder, {"diff", "built-in.grass", "written.grass"});
        EXPECT_EQ(difference.status, 0) << name << "\n" << difference.out;
    }
}

TEST(SpeciesCommand, WritesNothingWhileAnyOfItsFilesIsThere) {
    for (const BuiltInSpecies& species : builtInSpecies()) {
        const TempFolder folder;
        const std::string name(species.name);
        const std::vector<std::string> files =
            json::parse(runGrassbake(folder, {"species", name, "--json"}).out)["files"];
        ASSERT_EQ(files.at(0), name + ".json");
        for (const std::string& file : files)
            ASSERT_TRUE(remove(folder / file));
        folder.write(files.back(), "mine");

        const CommandResult refused = runGrassbake(folder, {"species", name});
        EXPECT_EQ(refused.status, 2);
        EXPECT_THAT(refused.err, HasSubstr("--force"));
        EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
        EXPECT_EQ(readText(folder / files.back()), "mine");
        EXPECT_EQ(runGrassbake(folder, {"species", name, "--force"}).status, 0);
        EXPECT_NE(readText(folder / files.back()), "mine");
    }
}

TEST(SpeciesCommand, SaysWhatIsWrongWithItsArguments) {
    const TempFolder folder;
    const std::string name(builtInSpecies().front().name);
    EXPECT_THAT(runGrassbake(folder, {"species", "triffid"}).err,
                testing::AllOf(HasSubstr("species-unknown"), HasSubstr(name)));
    EXPECT_THAT(runGrassbake(folder, {"species", name, "-o", "library/mine.glb"}).err, HasSubstr("ends in .json"));
    EXPECT_EQ(runGrassbake(folder, {"species", "-o", "mine.json"}).status, 2);
    EXPECT_TRUE(is_empty(folder.path()));
}

} // namespace
} // namespace grassbake::test
