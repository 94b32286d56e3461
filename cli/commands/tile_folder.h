#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace grassbake::cli {

/// What a folder of tiles seems to hold.
struct TileFolder {
    std::filesystem::path pattern; ///< of its meshes, or if it has none, of its heightmaps
    std::filesystem::path first;   ///< one file of those
    size_t count = 0;
    std::map<std::string, std::filesystem::path> maps; ///< the patterns of the images beside heightmaps, by a name
};

/// Throws Error if it has neither meshes nor images with two numbers in their names.
[[nodiscard]] TileFolder recogniseTiles(const std::filesystem::path& folder);

} // namespace grassbake::cli
