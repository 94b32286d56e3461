// Terrain as engines and GIS tools export it, through to where its blades land.

#include "common/command.h"
#include "common/mesh_files.h"

#include <nlohmann/json.hpp>

#include <sstream>

namespace grassbake::test {
namespace {

using testing::HasSubstr;

/// Rows of `width` samples, the first row first.
template <class Sample>
std::string rawOf(uint32_t width, uint32_t height, const std::function<uint32_t(uint32_t, uint32_t)>& value) {
    std::vector<Sample> samples;
    for (uint32_t index = 0; index < width * height; ++index)
        samples.push_back(static_cast<Sample>(value(index % width, index / width)));
    return bytesOf(samples);
}

class Terrain : public testing::Test {
protected:
    [[nodiscard]] CommandResult bake(const std::string& recipe) const {
        folder.write("level.json", recipe);
        return runGrassbake(folder, {"bake", "level.json", "-o", "level.grass", "--json"});
    }

    [[nodiscard]] CommandResult exportFor(const std::string& preset) const {
        return runGrassbake(folder, {"export", "level.grass", "--preset", preset, "-o", "blades.csv"});
    }

    /// In the preset's own axes and unit.
    [[nodiscard]] std::vector<glm::dvec3> bases(const std::string& recipe, const std::string& preset) const {
        const CommandResult baked = bake(recipe);
        EXPECT_EQ(baked.status, 0) << baked.out;
        EXPECT_EQ(exportFor(preset).status, 0);
        std::istringstream rows(readText(folder / "blades.csv"));
        std::vector<glm::dvec3> points;
        std::string row;
        for (std::getline(rows, row); std::getline(rows, row);) {
            if (preset == "unreal")
                row.erase(0, row.find(',') + 1); // the row's name
            char comma = 0;
            glm::dvec3& point = points.emplace_back();
            std::istringstream(row) >> point.x >> comma >> point.y >> comma >> point.z;
        }
        return points;
    }

    static WorldBox boxOf(const std::vector<glm::dvec3>& points) {
        WorldBox box;
        for (const glm::dvec3& point : points)
            box.include(point);
        return box;
    }

    TempFolder folder;
};

TEST_F(Terrain, FromUnityLandsOnTheTerrainHoweverItWasExported) {
    // 16 cells of 2 m, and 256 m tall. The splat map is white in its two left columns and two bottom rows.
    const auto level = [](uint32_t x, uint32_t z) { return 2 * x + z; };
    folder.write("whole.raw", rawOf<uint16_t>(17, 17, [&](uint32_t x, uint32_t z) { return 256 * level(x, z); }));
    folder.write("bytes.raw", rawOf<uint8_t>(17, 17, level));
    folder.write("flipped.raw", rawOf<uint8_t>(17, 17, [&](uint32_t x, uint32_t z) { return level(x, 16 - z); }));
    folder.write("cropped.raw", rawOf<uint16_t>(16, 16, [&](uint32_t x, uint32_t z) { return 256 * level(x, z); }));
    folder.write("cropped.png", pngOf(makeImage(16, 16, 1, SampleType::U16, [&](uint32_t x, uint32_t y, uint32_t) {
                     return level(x, 15 - y) / 256.0;
                 })));
    folder.write("splat.png", pngOf(makeImage(9, 9, 1, SampleType::U8, [](uint32_t x, uint32_t y, uint32_t) {
                     return x < 2 && y > 6 ? 1 : 0;
                 })));
    for (const std::string file : {R"("whole.raw")", R"("bytes.raw")", R"("flipped.raw", "flip_z": true)",
                                   R"("cropped.raw")", R"("cropped.png")"}) {
        const std::string ground =
            R"({"ground": {"from": "unity", "size": 32, "height_scale": 256, "file": )" + file + "}";
        const auto all = bases(ground + R"(, "layers": {"density": 4}})", "unity");
        for (const glm::dvec3& at : all)
            ASSERT_NEAR(at.y, at.x + at.z / 2, 0.01) << file;
        EXPECT_LT(glm::distance(boxOf(all).max, glm::dvec3(32, 48, 32)), 1) << file;

        // Texel centres lie on the terrain's edges, so the white ends 2 texels of 4 m in.
        const WorldBox masked = boxOf(bases(ground + R"(, "layers": {"visibility": "splat.png"}})", "unity"));
        EXPECT_LT(glm::length(masked.min), 0.5) << file;
        EXPECT_THAT((std::array{masked.max.x, masked.max.z}), testing::Each(testing::DoubleNear(7.85, 0.15))) << file;
    }
}

TEST_F(Terrain, FromUnityHasAHoleForEachCellAndSplitsCellsFromItsOrigin) {
    folder.write("h.raw", rawOf<uint16_t>(3, 3, [](uint32_t x, uint32_t z) { return x == z ? 32768 : 0; }));
    folder.write("holes.png", pngOf(makeImage(2, 2, 1, SampleType::U8, [](uint32_t x, uint32_t y, uint32_t) {
                     return x == 0 && y == 1 ? 1 : 0;
                 })));
    const auto points =
        bases(R"({"ground": {"file": "h.raw", "from": "unity", "size": 8, "height_scale": 2, "holes": "holes.png"}})",
              "unity");
    EXPECT_NEAR(static_cast<double>(points.size()), 16 * 40 * 1.06, 20);
    for (const glm::dvec3& at : points) {
        ASSERT_LE(std::max(at.x, at.z), 4.001);
        ASSERT_NEAR(at.y, 1 - std::abs(at.x - at.z) / 4, 0.002);
    }
    EXPECT_THAT(bake(R"({"ground": {"file": "h.raw", "from": "unity", "size": 8}})").out, HasSubstr("--height-scale"));
}

TEST_F(Terrain, IsNotExportedForUnityOnAxesThatWereOnlyAssumed) {
    folder.write("h.raw", rawOf<uint16_t>(3, 3, [](uint32_t, uint32_t) { return 0; }));
    ASSERT_EQ(bake(R"({"ground": {"file": "h.raw", "size": 8}})").status, 0);
    EXPECT_THAT(exportFor("unity").err, HasSubstr("--from unity"));
    EXPECT_EQ(exportFor("unreal").status, 0);
    for (const std::string stated : {R"("from": "image")", R"("flip_x": true)"}) {
        ASSERT_EQ(bake(R"({"ground": {"file": "h.raw", "size": 8, )" + stated + "}}").status, 0);
        EXPECT_EQ(exportFor("unity").status, 0);
    }
}

TEST_F(Terrain, FromUnrealHasItsScaleWeightsAndHoles) {
    folder.write("h.r16", rawOf<uint16_t>(21, 11, [](uint32_t x, uint32_t y) { return 32768 + 32 * x - 64 * y; }));
    folder.write("grass.r8", rawOf<uint8_t>(21, 11, [](uint32_t, uint32_t y) { return y < 8 ? 255 : 0; }));
    folder.write("visibility.r8", rawOf<uint8_t>(21, 11, [](uint32_t x, uint32_t) { return x < 6 ? 255 : 0; }));
    const auto points = bases(R"({"layers": {"visibility": "grass.r8", "density": 200},
        "ground": {"file": "h.r16", "raw_size": [21, 11], "from": "unreal", "holes": "visibility.r8"}})",
                              "unreal");
    for (const glm::dvec3& at : points)
        ASSERT_NEAR(at.z, at.x / 4 - at.y / 2, 0.2);
    const WorldBox box = boxOf(points);
    EXPECT_NEAR(box.min.x, 533.3, 1);
    EXPECT_NEAR(box.max.x, 2000, 1);
    EXPECT_NEAR(box.max.y, 795, 5);
}

TEST_F(Terrain, WarningsReachTheTerminalAndTheJson) {
    folder.write("h.r8", rawOf<uint8_t>(9, 9, [](uint32_t x, uint32_t) { return x / 3; }));
    const auto warnings = [&](const std::string& heightScale) {
        const std::string recipe = R"({"ground": {"file": "h.r8", "size": 8, "height_scale": )" + heightScale + "}}";
        return nlohmann::json::parse(bake(recipe).out).at("warnings");
    };
    EXPECT_EQ(warnings("10"), nlohmann::json::array());
    EXPECT_EQ(warnings("900").at(0).at("id"), "heights-terraced");
    EXPECT_THAT(runGrassbake(folder, {"bake", "level.json", "--dry-run"}).err,
                HasSubstr("warning[heights-terraced]: h.r8"));
}

TEST_F(Terrain, TheSummaryNamesWhatWasLeftOutAndAnExportedMeshLacksItToo) {
    const std::string square = "\nv 0 0 0\nv 0 0 2\nv 2 1 2\nv 2 1 0\nf -4 -3 -2 -1\n";
    folder.write("plain.obj", "o Hill_LOD0" + square);
    folder.write("hill.obj", "o Hill_LOD0" + square + "o Hill_LOD1" + square + "o UCX_Hill" + square);
    const auto leftOut = nlohmann::json::parse(bake(R"({"ground": "hill.obj"})").out).at("left_out");
    ASSERT_EQ(leftOut.size(), 2U);
    EXPECT_EQ(leftOut[1].at("name"), "UCX_Hill");
    EXPECT_THAT(runGrassbake(folder, {"bake", "hill.obj", "-o", "level.grass"}).err,
                testing::AllOf(HasSubstr("\"Hill_LOD1\""), HasSubstr("\"include\"")));
    for (const std::string mesh : {"plain", "hill"})
        ASSERT_EQ(runGrassbake(folder, {"export", "level.grass", "--mesh", mesh + ".obj", "-o", mesh + ".usda"}).status,
                  0);
    EXPECT_TRUE(readText(folder / "plain.usda") == readText(folder / "hill.usda"));
}

TEST_F(Terrain, FlagsSayWhatTheKeysSay) {
    folder.write("maps/h.raw", rawOf<uint16_t>(9, 9, [](uint32_t x, uint32_t z) { return x * z * 256; }));
    ASSERT_EQ(
        bake(R"({"ground": {"file": "maps\h.raw", "from": "unreal", "raw_big_endian": true, "no_data": 64}})").status,
        0);
    const CommandResult flags = runGrassbake(folder, {"bake", "maps\\h.raw", "--from", "Unreal", "--raw-big-endian",
                                                      "--no-data", "64", "-o", "flags.grass"});
    ASSERT_EQ(flags.status, 0) << flags.err;
    EXPECT_TRUE(readText(folder / "flags.grass") == readText(folder / "level.grass"));
}

} // namespace
} // namespace grassbake::test
