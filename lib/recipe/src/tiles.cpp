#include "recipe/tiles.h"

#include "file_pattern.h"
#include "keys.h"

#include "base/paths.h"
#include "recipe/paint_files.h"

#include <fmt/core.h>

#include <set>

namespace grassbake {
namespace {

namespace fs = std::filesystem;
using recipe::PatternFields;
using recipe::PatternMatch;

/// What names the file of a Ground, a Scenery, a Blocker or a Near.
auto& sourceOf(auto& entry) {
    if constexpr (requires { entry.shape; })
        return entry.shape;
    else
        return entry;
}

class TileFinder {
public:
    explicit TileFinder(std::set<fs::path>& folders) : folders_(folders) {}

    /// `entries`, with each pattern replaced by its tiles. A tile that has an entry of its own takes its settings from
    /// that.
    template <class Entry>
    std::vector<Entry> expand(const std::vector<Entry>& entries) {
        std::vector<Entry> all;
        std::multimap<fs::path, size_t> listed; // indices into `all`
        for (const Entry& entry : entries) {
            if (!isTilePattern(sourceOf(entry).file)) {
                listed.emplace(normalPath(sourceOf(entry).file), all.size());
                all.push_back(entry);
            }
        }
        for (const Entry& entry : entries) {
            if (!isTilePattern(sourceOf(entry).file))
                continue;
            for (const PatternMatch& match : matchesOf(sourceOf(entry).file)) {
                Entry tile = tileOf(entry, match);
                const auto [first, end] = listed.equal_range(normalPath(match.file));
                const auto own =
                    std::find_if(first, end, [&](const auto& each) { return takesPlaceOf(all[each.second], tile); });
                fillIn(own != end ? all[own->second] : all.emplace_back(std::move(tile)), match.fields);
            }
            if (all.size() > recipe::kMaxMeshes)
                throw Error("too-many-tiles",
                            fmt::format("{}: with its tiles there are over {} files", toUtf8(sourceOf(entry).file),
                                        recipe::kMaxMeshes),
                            "Join them into larger tiles, or make a recipe for each part of the world.");
        }
        return all;
    }

private:
    // Whether `own`, an entry for a tile's file, is that tile and not a copy elsewhere. If so, it takes the tile's
    // numbers.

    template <class Entry>
    static bool takesPlaceOf(Entry& own, const Entry& tile) {
        return sourceOf(own).placement.translate == sourceOf(tile).placement.translate;
    }

    static bool takesPlaceOf(Ground& own, const Ground& tile) {
        if (own.placement.translate != tile.placement.translate)
            return false;
        if (!own.heightmap || !tile.heightmap)
            return true;
        if (own.heightmap->tile == glm::ivec2(0))
            own.heightmap->tile = tile.heightmap->tile;
        return own.heightmap->tile == tile.heightmap->tile;
    }

    const std::vector<PatternMatch>& matchesOf(const fs::path& pattern) {
        if (!matches_.contains(pattern))
            matches_[pattern] = recipe::matchFiles(pattern, folders_);
        if (matches_[pattern].empty())
            throw Error(
                "tiles-not-found", toUtf8(pattern) + ": no file has such a name",
                "{x} and {z} stand for whole numbers with something between them, and * for any text. A recipe's "
                "paths start at its folder.");
        return matches_[pattern];
    }

    /// The file that `pattern` has for the tile with `fields`, however its numbers are padded.
    std::optional<fs::path> fileFor(const fs::path& pattern, PatternFields fields) {
        const std::vector<PatternMatch>& matches = matchesOf(pattern);
        const PatternFields& used = matches.front().fields;
        if ((used.x && !fields.x) || (used.z && !fields.z) || used.stars.size() > fields.stars.size())
            throw Error("tiles-pattern",
                        toUtf8(pattern) + ": it has a field or a wildcard that its ground's file lacks",
                        "Give both names the same ones.");
        fields = {used.z ? fields.z : std::nullopt, used.x ? fields.x : std::nullopt, fields.stars};
        fields.stars.resize(used.stars.size());
        const auto found = std::ranges::lower_bound(matches, fields, {}, &PatternMatch::fields);
        return found != matches.end() && found->fields == fields ? std::optional(found->file) : std::nullopt;
    }

    template <class Entry>
    static Entry tileOf(Entry entry, const PatternMatch& match) {
        sourceOf(entry).file = match.file;
        return entry;
    }

    static Ground tileOf(Ground ground, const PatternMatch& match) {
        const auto& [z, x, stars] = match.fields;
        if (ground.heightmap && !stars.empty())
            throw Error("tiles-pattern", toUtf8(ground.file) + ": a wildcard does not say where each heightmap lies",
                        "Write {x} and {z} in place of the tiles' numbers.");
        if (ground.heightmap)
            ground.heightmap->tile += glm::ivec2(x.value_or(0), z.value_or(0)) * recipe::directionsOf(ground.file);
        ground.file = match.file;
        return ground;
    }

    static void fillIn(auto& /*entry*/, const PatternFields& /*fields*/) {}

    /// Gives a tile its own maps. One that is missing gets the name that it should have, for loading to report.
    void fillIn(Ground& ground, const PatternFields& fields) {
        const auto resolve = [&](fs::path& file) {
            if (isTilePattern(file))
                file = fileFor(file, fields).value_or(recipe::filledIn(file, fields));
        };
        for (auto& [name, file] : ground.maps)
            resolve(file);
        if (ground.heightmap && ground.heightmap->holes)
            if (const fs::path& holes = ground.heightmap->holes->file; isTilePattern(holes) && !fileFor(holes, fields))
                ground.heightmap->holes.reset();
        forEachOwnMap(ground, [&](MapLookup& map) { resolve(map.file); });
        if (ground.heightmap)
            resolve(ground.heightmap->color);
    }

    std::set<fs::path>& folders_;
    std::map<fs::path, std::vector<PatternMatch>> matches_;
};

} // namespace

bool isTilePattern(const fs::path& path) {
    fs::path start;
    for (const fs::path& part : partsOf(path)) // a file or folder that really has such a name is meant as it is
        if (start /= part; recipe::hasFields(part) && !isThere(start))
            return true;
    return false;
}

Error unevenTiles(const fs::path& one, const fs::path& other) {
    return {"tiles-uneven",
            fmt::format("{}: it covers another area than {}, so their numbers do not say where they lie", toUtf8(one),
                        toUtf8(other)),
            "Export tiles of one size, or list each with its own \"translate\"."};
}

void requireEvenTiles(const Recipe& recipe) {
    const auto extentOf = [](const Heightmap& map) {
        return glm::dvec2(map.heights.width - 1, map.heights.height - 1) * map.header.spacing.value_or(glm::dvec2(1));
    };
    std::map<std::array<double, 3>, std::pair<const Ground*, const Heightmap*>> firstOfGrid; // by where the grid starts
    for (const Ground& ground : recipe.ground) {
        if (!ground.heightmap || ground.heightmap->size)
            continue;
        const Heightmap& own = *ground.heightmap;
        const auto origin = std::bit_cast<std::array<double, 3>>(ground.placement.translate);
        const auto [other, theirs] = firstOfGrid.try_emplace(origin, &ground, &own).first->second;
        if (own.tile != theirs->tile && extentOf(own) != extentOf(*theirs))
            throw unevenTiles(ground.file, other->file);
    }
}

void findTiles(Recipe& recipe) {
    TileFinder finder(recipe.searchedFolders);
    recipe.ground = finder.expand(recipe.ground);
    recipe.blockers = finder.expand(recipe.blockers);
    for (LayerRecipe& layer : recipe.layers) {
        layer.near = finder.expand(layer.near);
        layer.blockers = finder.expand(layer.blockers);
        if (layer.paint)
            listPaintPages(*layer.paint, recipe.searchedFolders);
    }
}

std::vector<Scenery> findSceneryTiles(const std::vector<Scenery>& scenery) {
    std::set<fs::path> folders;
    return TileFinder(folders).expand(scenery);
}

} // namespace grassbake
