#include "exported.h"
#include "flowerbed.h"

#include "common/command.h"

#include <nlohmann/json.hpp>

#include <set>

namespace grassbake::test {
namespace {

std::multiset<std::pair<double, double>> placesOf(const std::vector<PlyVertex>& vertices) {
    std::multiset<std::pair<double, double>> places;
    for (const PlyVertex& vertex : vertices)
        places.emplace(vertex.base.x, vertex.base.z);
    return places;
}

TEST(ExportSelection, RegionsThatShareAnEdgeShareNoBladeAndLoseNone) {
    const Reader file(writeGrass(hillside()));
    const double edge = rootPositions(file).back().x;
    auto places = placesOf(exportToPly(file, {.region = {glm::dvec3(-1e9), {edge, 1e9, 1e9}}}));
    EXPECT_GT(places.size(), 100U);
    EXPECT_LT(places.rbegin()->first, edge + defaultLook().tuftRadius);
    places.merge(placesOf(exportToPly(file, {.region = {{edge, -1e9, -1e9}, glm::dvec3(1e9)}})));
    EXPECT_EQ(places, placesOf(exportToPly(file)));
}

TEST(ExportSelection, AFractionIsAPrefixOfEachChunkAndHoldsForTinyChunks) {
    const Reader oneChunk(writeGrass({{.roots = randomRoots(1000, {0, 0, 0}, 7)}}));
    std::vector<PlyVertex> first = exportToPly(oneChunk);
    first.resize(250);
    EXPECT_EQ(exportToPly(oneChunk, {.fraction = 0.25}), first);

    const Reader sparse(writeGrass({{.roots = randomRoots(4000, {0, 0, 0}, 4000)}}));
    const auto tenth = placesOf(exportToPly(sparse, {.fraction = 0.1}));
    EXPECT_NEAR(static_cast<double>(tenth.size()), 400, 60);
    EXPECT_TRUE(std::ranges::includes(placesOf(exportToPly(sparse, {.fraction = 0.3})), tenth));
}

TEST(ExportSelection, WideningKeepsTheAreaOfTheBlades) {
    const Reader file(writeGrass({{.roots = randomRoots(8000, {0, 0, 0}, 20)}}));
    const auto area = [&](const ExportOptions& options) {
        double sum = 0;
        for (const PlyVertex& blade : exportToPly(file, options))
            sum += blade.width * blade.height;
        return sum;
    };
    EXPECT_NEAR(area({.fraction = 0.125, .widen = true}) / area({}), 1, 0.05);
    EXPECT_NEAR(area({.fraction = 0.125}) / area({}), 0.125, 0.01);
}

TEST(ExportSelection, WideningLeavesPlantsAloneAndGivesANewBuffer) {
    const TempFolder folder;
    const Reader file(writeGrass(flowerbed()));
    const auto csvOf = [&](const std::string& layer, bool widen) {
        exportGrass(file, folder / "out.csv", {.layers = {layer}, .fraction = 0.5, .widen = widen});
        return readText(folder / "out.csv");
    };
    EXPECT_TRUE(csvOf("ferns", true) == csvOf("ferns", false));
    EXPECT_TRUE(csvOf("grass", true) != csvOf("grass", false));
    EXPECT_NE(exportGrass(file, folder / "out.json", {.fraction = 0.5}).files.at(1),
              exportGrass(file, folder / "out.json", {.fraction = 0.5, .widen = true}).files.at(1));
}

TEST(ExportSelection, FlagsChooseAndMistakesAreNamed) {
    const TempFolder folder;
    saveGrass(folder / "in.grass", hillside());
    const auto run = [&](std::vector<std::string> flags) {
        flags.insert(flags.begin(), "export");
        flags.insert(flags.end(), {"in.grass", "-o", "out.ply", "--json"});
        return nlohmann::json::parse(runGrassbake(folder, flags).out);
    };
    EXPECT_EQ(run({"--layer", "sedge"})["blades"], 600);
    EXPECT_EQ(run({"--layer", "sedge", "--layer", "grass", "--preset", "Unity"})["blades"], 1500);
    EXPECT_NEAR(run({"--region", "0", "-6e6", "5e5", "0"})["blades"].get<double>(), 750, 100);
    EXPECT_EQ(run({"--layer", "moss"})["error"]["remedy"], R"(Choose among "grass", "sedge".)");
    EXPECT_EQ(run({"--layer", "sedge", "--widen", "--preset", "godot"})["blades"], 600);
    EXPECT_EQ(run({"--fraction", "25"})["error"]["id"], "fraction-range");
    EXPECT_EQ(run({"--region", "5", "0", "1", "9"})["error"]["id"], "region-empty");
}

} // namespace
} // namespace grassbake::test
