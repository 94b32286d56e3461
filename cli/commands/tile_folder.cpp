#include "tile_folder.h"

#include "base/paths.h"
#include "base/text.h"
#include "image/read.h"

#include <algorithm>
#include <numeric>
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

/// A file's name, as its numbers and the text before each and after the last.
struct NumberedName {
    explicit NumberedName(const fs::path& path) : file(path) {
        static const std::regex kDigits("[0-9]+");
        // A minus is a sign after an axis or a separator. In tile-1-2 it is the separator.
        static const std::regex kEndsInSign("([^a-z0-9]|(^|[^a-z])[xyz])-$", std::regex::icase);
        std::string rest = toUtf8(path.stem());
        for (std::smatch digits; std::regex_search(rest, digits, kDigits); rest = digits.suffix()) {
            std::string& before = texts.emplace_back(digits.prefix());
            const bool isNegative = std::regex_search(before, kEndsInSign) || (numbers.empty() && before == "-");
            before.resize(before.size() - (isNegative ? 1 : 0));
            numbers.push_back((isNegative ? "-" : "") + digits.str());
        }
        texts.push_back(rest + toUtf8(path.extension()));
    }

    fs::path file;
    std::vector<std::string> numbers;
    std::vector<std::string> texts;
};

/// Adds files whose names differ only in two or more numbers. The coordinates are the numbers after x and y or z, or
/// else those that stand apart from a word, or else those that vary, or else the last.
void addPatterns(const std::vector<NumberedName>& names, Patterns& out) {
    static const std::regex kEndsInAxis("(^|[^a-z])([xyz])_?$", std::regex::icase);
    static const std::regex kEndsInWord("[a-z]$", std::regex::icase);
    const NumberedName& model = names.front();
    const auto axisOf = [&](size_t at) {
        std::smatch found;
        return std::regex_search(model.texts[at], found, kEndsInAxis) ? lowerCase(found.str(2)) : "";
    };
    std::vector<size_t> likeliest(model.numbers.size());
    std::iota(likeliest.begin(), likeliest.end(), 0);
    std::ranges::sort(likeliest, std::greater(), [&](size_t at) {
        const bool varies =
            std::ranges::any_of(names, [&](const auto& name) { return name.numbers[at] != model.numbers[at]; });
        return std::tuple(!axisOf(at).empty(), !std::regex_search(model.texts[at], kEndsInWord), varies, at);
    });
    size_t x = std::min(likeliest[0], likeliest[1]);
    size_t z = std::max(likeliest[0], likeliest[1]);
    if (axisOf(z) == "x")
        std::swap(x, z);
    for (const NumberedName& name : names) {
        std::string pattern = name.texts.front();
        for (size_t at = 0; at < name.numbers.size(); ++at)
            pattern += (at == x ? "{x}" : at == z ? "{z}" : name.numbers[at]) + name.texts[at + 1];
        out[pattern].insert(name.file);
    }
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
    std::map<std::vector<std::string>, std::vector<NumberedName>> alike; // by the text around their numbers
    std::error_code unreadable;
    for (const std::string& entry : listFolder(folder, unreadable)) {
        if (entry.starts_with('.'))
            continue;
        const fs::path file = folder / pathFromUtf8(entry);
        if (isMeshPath(file))
            meshes["*" + extensionOf(file)].insert(file);
        else if (const NumberedName name(file); name.numbers.size() >= 2 && isImagePath(file))
            alike[name.texts].push_back(name);
    }
    Patterns images;
    for (const auto& [texts, names] : alike)
        addPatterns(names, images);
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
