#pragma once

#include "common/command.h"
#include "common/mesh_files.h"

#include <nlohmann/json.hpp>

#include <map>

namespace grassbake::test {

using Json = nlohmann::json;

/// A small level on disk: heightmap tiles of 16 m with a mask each, from X and Z -16 on, and one file of rocks.
class WorldTest : public testing::Test {
protected:
    static constexpr int kTiles = 4;
    static constexpr int kCells = 8; ///< of a tile, across

    WorldTest();

    void writeHeights(glm::ivec2 tile) const;
    /// `value` gives each texel of 16 × 16, from 0 to 1.
    void writeMask(glm::ivec2 tile, const std::function<double(uint32_t, uint32_t)>& value) const;
    /// Pyramids 2 m across, all in one mesh.
    void writeRocks() const;
    void writeRecipe() const { folder.write("world.json", recipe.dump()); }

    /// Runs a command with --json, and expects `status` of it.
    Json run(std::vector<std::string> words, int status = 0) const;
    Json bakeSet(const std::string& name, std::vector<std::string> flags = {}, int status = 0) const;
    /// The bytes of what would be committed: all but the local folder.
    [[nodiscard]] std::map<std::string, std::string> filesOf(const std::string& set) const;
    /// The names of those that differ, or that only one has.
    [[nodiscard]] static std::vector<std::string> changes(const std::map<std::string, std::string>& before,
                                                          const std::map<std::string, std::string>& after);
    /// Expects `set` to be what a clean bake writes, and to hold the blades of a bake into one file.
    void expectUpToDate(const std::string& set) const;

    TempFolder folder;
    Json recipe;
    std::string tileSize = "16";
    std::map<std::pair<int, int>, int> raised; ///< added to the world's samples, by column and row
    std::vector<glm::dvec2> rocks{{-8, -8}, {7, 9}, {15.5, 24}, {40, 40}};
};

} // namespace grassbake::test
