#include "tile_folder.h"

#include "base/text.h"
#include "image/read.h"

#include <algorithm>
#include <regex>
#include <set>

namespace grassbake::cli {
namespace {

namespace fs = std::filesystem;

/// The files that each pattern stands for.
using Patterns = std::map<std::string, std::set<fs::path>>;

bool isMeshPath(const fs::path& file) {
    static const std::set<std::string> kExtensions{".dae", ".fbx", ".glb", ".gltf", ".obj", ".ply", ".stl"};
    return kExtensions.contains(extensionOf(file));
}

/// `stem` with {x} and {z} for its numbers: those after the letters x and y or z, or else its last two.
std::optional<std::string> patternOf(const std::string& stem) {
    static const std::regex kAfterX("(^|[^a-z])(x_?)-?[0-9]+", std::regex::icase);
    static const std::regex kAfterZ("(^|[^a-z])([yz]_?)-?[0-9]+", std::regex::icase);
    static const std::regex kLastTwo("(.*?)[0-9]+([^0-9]+)[0-9]+([^0-9]*)");
    static const std::regex kSign(R"((^|[^a-z0-9}])-\{)", std::regex::icase); // and not a separator, as in tile-1-2
    constexpr auto kOnce = std::regex_constants::format_first_only;
    if (std::regex_search(stem, kAfterX) && std::regex_search(stem, kAfterZ))
        return std::regex_replace(std::regex_replace(stem, kAfterZ, "$1$2{z}", kOnce), kAfterX, "$1$2{x}", kOnce);
    if (std::smatch parts; std::regex_match(stem, parts, kLastTwo))
        return std::regex_replace(parts.format("$1{x}$2{z}$3"), kSign, "$1{");
    return std::nullopt;
}

/// Heights are most likely what is called so, then what is raw, and then what has over 8 bits.
auto likenessToHeights(const Patterns::value_type& entry) {
    const fs::path& file = *entry.second.begin();
    const bool isRaw = isRawPath(file);
    return std::tuple(lowerCase(entry.first).find("height") != std::string::npos, isRaw,
                      isRaw || importImage(file).type != SampleType::U8, entry.second.size());
}

/// "splat" for "splat_x{x}_y{z}.png".
std::string mapName(const std::string& pattern) {
    static const std::regex kFields(R"([-_ .]*((\b|_)[xyz]_?)?\{[xz]\}.*\{[xz]\}[-_ ]*|\.[^.]*$)", std::regex::icase);
    const std::string name = std::regex_replace(pattern, kFields, "");
    return name.empty() ? "map" : name;
}

} // namespace

TileFolder recogniseTiles(const fs::path& folder) {
    Patterns meshes;
    Patterns images;
    std::error_code unreadable;
    for (const fs::path& file : fs::directory_iterator(folder, unreadable)) {
        const std::string stem = toUtf8(file.stem());
        if (stem.starts_with('.'))
            continue;
        if (isMeshPath(file))
            meshes["*" + extensionOf(file)].insert(file);
        else if (const std::optional<std::string> pattern = patternOf(stem); pattern && isImagePath(file))
            images[*pattern + toUtf8(file.extension())].insert(file);
    }
    if (meshes.empty() && images.empty())
        throw Error("tiles-not-found", toUtf8(folder) + ": the folder has no meshes, and no numbered heightmaps",
                    "Name tiles as in height_x0_y0.png, or give init one file.");

    const auto& [pattern, files] =
        meshes.empty() ? *std::ranges::max_element(images, {}, likenessToHeights)
                       : *std::ranges::max_element(meshes, {}, [](const auto& entry) { return entry.second.size(); });
    TileFolder tiles{folder / pathFromUtf8(pattern), *files.begin(), files.size()};
    for (const auto& [other, theirs] : images) {
        if (!meshes.empty() || other == pattern)
            continue;
        std::string name = mapName(other);
        while (!tiles.maps.emplace(name, folder / pathFromUtf8(other)).second)
            name += '+';
    }
    return tiles;
}

} // namespace grassbake::cli
