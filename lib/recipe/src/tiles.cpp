#include "recipe/tiles.h"

#include "file_pattern.h"
#include "keys.h"

#include <fmt/core.h>

#include <set>

namespace grassbake {
namespace {

namespace fs = std::filesystem;
using recipe::PatternFields;
using recipe::PatternMatch;

class TileFinder {
public:
    explicit TileFinder(std::set<fs::path>& folders) : folders_(folders) {}

    /// `entries`, with each pattern replaced by its tiles, but for those that have an entry of their own.
    template <class Entry>
    std::vector<Entry> expand(const std::vector<Entry>& entries) {
        std::set<Identity> listed;
        for (const Entry& entry : entries)
            listed.insert(identityOf(entry));
        std::vector<Entry> all;
        for (const Entry& entry : entries) {
            if (!isTilePattern(entry.file)) {
                all.push_back(entry);
                continue;
            }
            for (const PatternMatch& match : matchesOf(entry.file))
                if (Entry tile = tileOf(entry, match); !listed.contains(identityOf(tile)))
                    all.push_back(std::move(tile));
            if (all.size() > recipe::kMaxMeshes)
                throw Error(
                    "too-many-tiles",
                    fmt::format("{}: with its tiles there are over {} files", toUtf8(entry.file), recipe::kMaxMeshes),
                    "Join them into larger tiles, or make a recipe for each part of the world.");
        }
        return all;
    }

private:
    /// A file, and where it lies.
    using Identity = std::tuple<fs::path, std::array<double, 3>, int, int>;

    static Identity identityOf(const Blocker& blocker) {
        return {blocker.file.lexically_normal(), std::bit_cast<std::array<double, 3>>(blocker.placement.translate), 0,
                0};
    }

    static Identity identityOf(const Ground& ground) {
        const glm::ivec2 tile = ground.heightmap ? ground.heightmap->tile : glm::ivec2(0);
        return {ground.file.lexically_normal(), std::bit_cast<std::array<double, 3>>(ground.placement.translate),
                tile.x, tile.y};
    }

    const std::vector<PatternMatch>& matchesOf(const fs::path& pattern) {
        if (!matches_.contains(pattern))
            matches_[pattern] = recipe::matchFiles(pattern, folders_);
        return matches_[pattern];
    }

    /// The file that `pattern` has for the tile with `fields`, however its numbers are padded.
    std::optional<fs::path> fileFor(const fs::path& pattern, PatternFields fields) {
        const std::vector<PatternMatch>& matches = matchesOf(pattern);
        const PatternFields& model = matches.front().fields; // it may use fewer than the ground does
        for (size_t slot = 0; slot < fields.numbers.size(); ++slot)
            if (!model.numbers[slot])
                fields.numbers[slot].reset();
        fields.stars.resize(model.stars.size());
        const auto found = std::ranges::lower_bound(matches, fields, {}, &PatternMatch::fields);
        return found != matches.end() && found->fields == fields ? std::optional(found->file) : std::nullopt;
    }

    static Blocker tileOf(Blocker blocker, const PatternMatch& match) {
        blocker.file = match.file;
        return blocker;
    }

    Ground tileOf(Ground ground, const PatternMatch& match) {
        if (ground.heightmap)
            placeByNumbers(ground.file, match.fields, *ground.heightmap);
        ground.file = match.file;
        // A file that is missing is reported if it is needed, by the name that it should have.
        const auto resolve = [&](fs::path& file) {
            if (isTilePattern(file))
                file = fileFor(file, match.fields).value_or(recipe::filledIn(file, match.fields));
        };
        for (auto& [name, file] : ground.maps)
            resolve(file);
        if (ground.heightmap && ground.heightmap->holes)
            if (const fs::path& holes = ground.heightmap->holes->file;
                isTilePattern(holes) && !fileFor(holes, match.fields))
                ground.heightmap->holes.reset();
        forEachOwnMap(ground, [&](MapLookup& map) { resolve(map.file); });
        return ground;
    }

    static void placeByNumbers(const fs::path& pattern, const PatternFields& fields, Heightmap& heightmap) {
        if (!fields.stars.empty())
            throw Error("tiles-pattern", toUtf8(pattern) + ": a wildcard does not say where each heightmap lies",
                        "Write {x} and {z} in place of the tiles' numbers.");
        heightmap.tile += glm::ivec2(fields.numbers[1].value_or(0), fields.numbers[0].value_or(0));
    }

    std::set<fs::path>& folders_;
    std::map<fs::path, std::vector<PatternMatch>> matches_;
};

} // namespace

bool isTilePattern(const fs::path& path) {
    std::error_code unknown;
    fs::path start;
    for (const fs::path& part : path) // the folder of a recipe may have any name
        if (start /= part; recipe::hasFields(part) && !fs::exists(start, unknown))
            return true;
    return false;
}

void findTiles(Recipe& recipe) {
    TileFinder finder(recipe.searchedFolders);
    recipe.ground = finder.expand(recipe.ground);
    recipe.blockers = finder.expand(recipe.blockers);
}

} // namespace grassbake
