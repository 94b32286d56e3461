#include "world.h"

#include <fmt/core.h>

namespace grassbake::test {

namespace fs = std::filesystem;

WorldTest::WorldTest()
    : recipe(Json::parse(R"({
    "ground": {"file": "h_{x}_{z}.r16", "size": 16, "height_scale": 40, "height_offset": -20, "maps": {"mask": "m_{x}_{z}.png"}},
    "blockers": {"file": "rocks.glb", "margin": 0.2, "soft": 1.5},
    "layers": [{"name": "turf", "density": 12, "visibility": {"name": "mask"}},
               {"name": "sedge", "density": 1, "tuft_blades": 4, "visibility": {"name": "mask"}}]})")) {
    for (int z = -1; z < kTiles - 1; ++z) {
        for (int x = -1; x < kTiles - 1; ++x) {
            writeHeights({x, z});
            writeMask({x, z}, [](uint32_t column, uint32_t row) { return 0.3 + (column * row % 7) / 10.0; });
        }
    }
    writeRocks();
    writeRecipe();
}

void WorldTest::writeHeights(glm::ivec2 tile) const {
    std::vector<uint16_t> samples;
    for (int row = tile.y * kCells; row <= (tile.y + 1) * kCells; ++row) {
        for (int column = tile.x * kCells; column <= (tile.x + 1) * kCells; ++column) {
            const auto more = raised.find({column, row});
            samples.push_back(static_cast<uint16_t>(32'768 + 2 * column * column - 3 * row * column +
                                                    (more == raised.end() ? 0 : more->second)));
        }
    }
    folder.write(fmt::format("h_{}_{}.r16", tile.x, tile.y), bytesOf(samples));
}

void WorldTest::writeMask(glm::ivec2 tile, const std::function<double(uint32_t, uint32_t)>& value) const {
    folder.write(
        fmt::format("m_{}_{}.png", tile.x, tile.y),
        pngOf(makeImage(16, 16, 1, SampleType::U8, [&](uint32_t x, uint32_t y, uint32_t) { return value(x, y); })));
}

void WorldTest::writeRocks() const {
    Mesh all{.name = "rocks"};
    for (const glm::dvec2 at : rocks) {
        const auto first = static_cast<uint32_t>(all.positions.size());
        for (const glm::dvec3 corner : {glm::dvec3(0, 3, 0), {-1, -3, -1}, {-1, -3, 1}, {1, -3, 1}, {1, -3, -1}})
            all.positions.push_back(corner + glm::dvec3(at.x, 0, at.y));
        for (const glm::uvec3 corners : {glm::uvec3(0, 1, 2), {0, 2, 3}, {0, 3, 4}, {0, 4, 1}, {1, 3, 2}, {1, 4, 3}})
            all.triangles.push_back(corners + first);
    }
    folder.write("rocks.glb", glbOf({all}));
}

Json WorldTest::run(std::vector<std::string> words, int status) const {
    words.emplace_back("--json");
    const CommandResult result = runGrassbake(folder, words);
    EXPECT_EQ(result.status, status) << testing::PrintToString(words) << "\n" << result.err << result.out;
    return Json::parse(result.out);
}

Json WorldTest::bakeSet(const std::string& name, std::vector<std::string> flags, int status) const {
    flags.insert(flags.begin(), {"bake", "world.json", "--tile-size", tileSize, "-o", name});
    return run(flags, status);
}

std::map<std::string, std::string> WorldTest::filesOf(const std::string& set) const {
    std::map<std::string, std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / set))
        if (entry.is_regular_file() && entry.path().parent_path().filename() != "local" &&
            entry.path().extension() != ".tmp")
            files[entry.path().lexically_relative(folder / set).generic_string()] = readText(entry.path());
    return files;
}

std::vector<std::string> WorldTest::changes(const std::map<std::string, std::string>& before,
                                            const std::map<std::string, std::string>& after) {
    std::map<std::string, std::string> all = before;
    all.insert(after.begin(), after.end());
    std::vector<std::string> names;
    for (const auto& [name, bytes] : all)
        if (!before.contains(name) || !after.contains(name) || after.at(name) != bytes)
            names.push_back(name);
    return names;
}

void WorldTest::expectUpToDate(const std::string& set) const {
    fs::remove_all(folder / "clean");
    bakeSet("clean");
    EXPECT_THAT(changes(filesOf("clean"), filesOf(set)), testing::IsEmpty());
    run({"bake", "world.json", "-o", "whole.grass"});
    run({"diff", "whole.grass", set});
}

} // namespace grassbake::test
