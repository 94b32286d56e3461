#include "fixtures.h"

#include "common/command.h"
#include "common/mesh_files.h"
#include "common/posix.h"
#include "recipe/inputs.h"
#include "recipe/recipe_file.h"
#include "recipe/tiles.h"

#include <fmt/core.h>

namespace grassbake::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

class Tiles : public testing::Test {
protected:
    /// Samples of one rolling world, 8 cells to a tile, from its column `x` and row `z` on.
    void writeHeights(const std::string& name, int x, int z, int side = 9) const {
        std::vector<uint16_t> samples;
        for (int row = z; row < z + side; ++row)
            for (int column = x; column < x + side; ++column)
                samples.push_back(static_cast<uint16_t>(30'000 + 20 * column * column - 9 * row * column + 300 * row));
        touch(name, {reinterpret_cast<const char*>(samples.data()), 2 * samples.size()});
    }

    void touch(const std::string& name, std::string_view bytes = "") const {
        fs::create_directories((folder / name).parent_path());
        folder.write(name, bytes);
    }

    [[nodiscard]] Recipe found(const std::string& ground) const {
        Recipe recipe = parseRecipe(fmt::format(R"({{"ground": {}}})", ground), folder / "level.json");
        findTiles(recipe);
        return recipe;
    }

    /// Each tile's file, and a heightmap's place.
    [[nodiscard]] std::vector<std::string> listed(const std::string& ground) const {
        std::vector<std::string> lines;
        for (const Ground& tile : found(ground).ground) {
            lines.push_back(tile.file.lexically_relative(folder / "").generic_string());
            if (tile.heightmap)
                lines.back() += fmt::format(" {} {}", tile.heightmap->tile.x, tile.heightmap->tile.y);
        }
        return lines;
    }

    /// Whether two grounds grow the same blades, but for rounding along the seams.
    void expectSameGrass(const std::string& one, const std::string& other) const {
        for (const auto& [name, ground] : {std::pair("one", one), std::pair("other", other)}) {
            folder.write("level.json", fmt::format(R"({{"ground": {{{}, "height_scale": 9}}}})", ground));
            const CommandResult baked =
                runGrassbake(folder, {"bake", "level.json", "-o", name + std::string(".grass")});
            ASSERT_EQ(baked.status, 0) << baked.err;
        }
        const CommandResult diff = runGrassbake(folder, {"diff", "one.grass", "other.grass", "--tolerance", "0.002"});
        EXPECT_EQ(diff.status, 0) << one << diff.out;
    }

    TempFolder folder;
};

TEST_F(Tiles, NumbersMayBePaddedNegativeOrMissing) {
    for (const char* name : {"h_x00_y00.r16", "H_X-1_Y002.R16", "h_x10_y0.r16", "h_x1_y0.r16.bak", "h_xa_y0.r16"})
        touch(name);
    EXPECT_THAT(listed(R"("h_x{x}_y{z}.r16")"),
                ElementsAre("h_x00_y00.r16 0 0", "h_x10_y0.r16 10 0", "H_X-1_Y002.R16 -1 2"));
    EXPECT_EQ(listed(R"({"file": "h_x{X}_y{-y}.r16", "tile": [1, 0]})").back(), "H_X-1_Y002.R16 0 -2");
    touch("3/3--4.png");
    touch("3/2-5.png");
    EXPECT_THAT(listed(R"("{x}/{x}-{z}.png")"), ElementsAre("3/3--4.png 3 -4"));
}

TEST_F(Tiles, MapsAndHolesTakeTheSameFields) {
    for (const char* name : {"h_0_0.r16", "h_1_0.r16", "splat/00-00.png", "holes_1_0.png", "row0.png"})
        touch(name);
    const Recipe recipe = found(R"({"file": "h_{x}_{z}.r16", "holes": "holes_{x}_{z}.png",
                                    "maps": {"splat": "splat/{x}-{z}.png", "row": "row{z}.png"}})");
    ASSERT_EQ(recipe.ground.size(), 2U);
    EXPECT_EQ(recipe.ground[0].maps.at("splat"), folder / "splat/00-00.png");
    EXPECT_EQ(recipe.ground[1].maps.at("splat"), folder / "splat/1-0.png") << "missing, and named if it is needed";
    EXPECT_EQ(recipe.ground[1].maps.at("row"), folder / "row0.png");
    const auto holesOf = [&](size_t tile) {
        return recipe.ground[tile].heightmap.value_or(Heightmap()).holes.value_or(MapLookup()).file;
    };
    EXPECT_EQ(holesOf(0), "");
    EXPECT_EQ(holesOf(1), folder / "holes_1_0.png");
}

TEST_F(Tiles, MeshesTakeAWildcardAndStayWhereTheyAre) {
    touch("t/west.glb", glbOf({makeGrid()}));
    touch("t/East.GLB", glbOf({makeGrid({.origin = {10, 0}})}));
    touch("t/._west.glb");
    touch("m/west.tga", flatImage(255, 255, 255));
    touch("m/East.tga", flatImage(0, 0, 0));
    touch("rocks/a.glb", glbOf({makeGrid({.size = {5, 10}})}));
    folder.write("level.json",
                 R"({"ground": {"file": "t/*.glb", "maps": {"mask": "m/*.tga"}}, "blockers": "rocks/*.glb",
                                   "layers": {"visibility": {"name": "mask"}}})");
    const CommandResult baked = runGrassbake(folder, {"bake", "level.json", "-o", "a.grass", "--json"});
    ASSERT_EQ(baked.status, 0) << baked.out;
    EXPECT_NEAR(nlohmann::json::parse(baked.out)["blades"].get<double>(), 50 * 40, 30);
}

TEST_F(Tiles, MapsMatchByTheNumbersAsWrittenWhicheverWayTheyRun) {
    for (const char* name : {"h_0_1.r16", "m_0_1.png", "m_0_-1.png"})
        touch(name);
    const Recipe recipe = found(R"({"file": "h_{x}_{-z}.r16", "maps": {"m": "m_{x}_{z}.png"}})");
    EXPECT_EQ(recipe.ground.at(0).maps.at("m"), folder / "m_0_1.png");
    for (const char* ground :
         {R"({"file": "h_{x}_1.r16", "holes": "m_{x}_{z}.png"})", R"({"file": "h_{x}_{z}.r16", "holes": "m_*.png"})"})
        EXPECT_THAT(errorOf([&] { return found(ground); }), HasSubstr("that its ground's file lacks"));
}

TEST_F(Tiles, AnEntryOfItsOwnReplacesAPatternsTile) {
    for (const char* name : {"h_1_0.r16", "h_2_0.r16", "m_1.png"})
        touch(name);
    const char* const ground = R"(["h_{x}_{z}.r16", {"file": "h_1_0.r16", "maps": {"m": "m_{x}.png"}},
                                   {"file": "h_2_0.r16", "tile": [5, 5]}])";
    EXPECT_THAT(listed(ground), ElementsAre("h_1_0.r16 1 0", "h_2_0.r16 5 5", "h_2_0.r16 2 0"))
        << "a copy elsewhere replaces nothing";
    EXPECT_EQ(found(ground).ground[0].maps.at("m"), folder / "m_1.png");
}

TEST_F(Tiles, ThoseThatGiveTheirOwnSizesMustAgree) {
    writeHeights("h_0.r16", 0, 0);
    writeHeights("h_1.r16", 8, 0, 5);
    EXPECT_THAT(runGrassbake(folder, {"bake", "h_{x}.r16", "--from", "unreal", "--dry-run"}).err,
                HasSubstr("tiles-uneven"));
    EXPECT_EQ(runGrassbake(folder, {"bake", "h_{x}.r16", "--size", "8", "8", "--dry-run"}).status, 0);
}

TEST_F(Tiles, ANameThatExistsIsNoPattern) {
    if (!isPosix())
        GTEST_SKIP() << "no name has a * on Windows";
    touch("{x}*/h_{x}.r16");
    touch("{x}*/h_1.r16");
    EXPECT_THAT(listed(R"("{x}*/h_{x}.r16")"), ElementsAre("{x}*/h_{x}.r16 0 0"));
    EXPECT_THAT(listed(R"("{x}*/h_{z}.r16")"), ElementsAre("{x}*/h_1.r16 0 1"));
}

TEST_F(Tiles, WhatIsUnclearIsRefused) {
    const auto errorFor = [&](const char* ground) { return errorOf([&] { return found(ground); }); };
    EXPECT_THAT(errorFor(R"("h_{x}_{z}.r16")"), StartsWith("tiles-not-found"));
    touch("h_1_0.r16");
    EXPECT_THAT(errorFor(R"("h_*.r16")"), HasSubstr("does not say where"));
    EXPECT_THAT(errorFor(R"("*a*a*a*.glb")"), HasSubstr("over 3 wildcards"));
    EXPECT_THAT(errorFor(R"({"file": "h_{x}_{z}.r16", "holes": "hole_{x}_{z}.png"})"), StartsWith("tiles-not-found"));
    touch("h_01_0.r16");
    EXPECT_THAT(errorFor(R"("h_{x}_{z}.r16")"), testing::AllOf(StartsWith("tiles-repeated"), HasSubstr("h_01_0.r16")));
}

TEST_F(Tiles, TheyGrowTheBladesOfOneHeightmapInEveryConvention) {
    writeHeights("whole.r16", 0, 0, 17);
    for (int tile = 0; tile < 4; ++tile)
        writeHeights(fmt::format("h_{}_{}.r16", tile % 2, tile / 2), tile % 2 * 8, tile / 2 * 8);
    for (const char* from : {"image", "unity", "unreal"})
        expectSameGrass(fmt::format(R"("file": "h_{{x}}_{{z}}.r16", "size": [8, 16], "from": "{}")", from),
                        fmt::format(R"("file": "whole.r16", "size": [16, 32], "from": "{}")", from));
    expectSameGrass(R"("file": "h_{x}_{z}.r16", "size": 8, "flip_z": true, "translate": [0, 0, 8])",
                    R"("file": "whole.r16", "size": 16, "flip_z": true)");
    expectSameGrass(R"("file": "h_{x}_{z}.r16", "from": "unreal", "rotate": [0, 90, 0])",
                    R"("file": "whole.r16", "from": "unreal", "rotate": [0, 90, 0])");
}

TEST_F(Tiles, TheDepfileNoticesANewTile) {
    writeHeights("t/h_0_0.r16", 0, 0);
    const auto bake = [&](const char* output) {
        return runGrassbake(folder, {"bake", "t/h_{x}_{z}.r16", "--size", "8", "8", "-o", output, "--depfile", "a.d"});
    };
    ASSERT_EQ(bake("a.grass").status, 0);
    EXPECT_THAT(readText(folder / "a.d"), testing::AllOf(HasSubstr("\nt/h_0_0.r16:\n"), HasSubstr("\nt:\n")));
    ASSERT_EQ(bake("t/a.grass").status, 0);
    EXPECT_GE(fs::last_write_time(folder / "t/a.grass"), fs::last_write_time(folder / "t"))
        << "or Make would never rest";
}

TEST_F(Tiles, InitRecognisesAFolder) {
    for (const auto& [heights, splat] : {std::pair("land_x{}_y{}.r16", "splat0_x{}_y{}.tga"),
                                         std::pair("Terrain_{}_{}_v2_16bit.r16", "Y{1}_X{0}_splat0.tga"),
                                         std::pair("tile-{}-{}.r16", "splat0 {:03}_{:03}.tga")}) {
        fs::remove_all(folder / "t");
        for (const int x : {-1, 0, 1}) {
            writeHeights(fmt::format(fmt::runtime(std::string("t/") + heights), x, -x), 0, 0);
            touch(fmt::format(fmt::runtime(std::string("t/") + splat), x, -x), flatImage(9, 9, 9));
        }
        ASSERT_EQ(runGrassbake(folder, {"init", "t", "--force"}).status, 0);
        Recipe recipe = readRecipe(folder / "level.json");
        loadInputs(recipe);
        ASSERT_EQ(recipe.ground.size(), 3U) << readText(folder / "level.json");
        EXPECT_EQ(recipe.ground[0].heightmap.value_or(Heightmap()).tile, glm::ivec2(1, -1));
        EXPECT_TRUE(fs::exists(recipe.ground[0].maps.at("splat0")));
    }
    touch("t/a.glb", glbOf({makeGrid()}));
    ASSERT_EQ(runGrassbake(folder, {"init", "t", "--force"}).status, 0);
    EXPECT_EQ(readRecipe(folder / "level.json").ground.at(0).file, folder / "t/*.glb");
    fs::create_directory(folder / "empty");
    EXPECT_THAT(runGrassbake(folder, {"init", "empty", "--force"}).err, HasSubstr("tiles-not-found"));
}

} // namespace
} // namespace grassbake::test
