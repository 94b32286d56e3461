#pragma once

// Compares the blades of two files, whatever their chunk sizes. docs/diff.md says what counts as a change.

#include <grassbake/tile_set.h>

namespace grassbake {

struct DiffOptions {
    double tolerance = 0;     ///< metres that a root may move along each axis and still be the same
    bool ignoresLook = false; ///< compare only places and directions: no look, colour, size or spread
    bool map = false;         ///< fill DiffReport::map
    bool marks = false;       ///< fill LayerDiff::marks
    bool verifies = true;     ///< without this, damage goes unseen in chunks that have the same checksum in both files
};

/// In blades.
struct ChangeCounts {
    uint64_t added = 0;
    uint64_t removed = 0;
    uint64_t changed = 0;

    [[nodiscard]] uint64_t total() const { return added + removed + changed; }
    ChangeCounts& operator+=(const ChangeCounts& other) {
        added += other.added;
        removed += other.removed;
        changed += other.changed;
        return *this;
    }
    bool operator==(const ChangeCounts&) const = default;
};

/// Changes that lie close together. The box is in world X and Z, tight around their roots.
struct ChangedRegion : Box<2, double> {
    ChangeCounts counts;

    void absorb(const ChangedRegion& other) {
        include(other);
        counts += other.counts;
    }
};

/// `before` or `after` is empty where that file lacks the setting.
struct SettingChange {
    std::string name;
    std::optional<std::string> before;
    std::optional<std::string> after;
};

enum class Mark : uint8_t { Bare, Unchanged, Added, Removed, Changed };

/// What became of a layer's roots, by chunk and then by root. A chunk that both files share has no marks.
using RootMarks = std::vector<std::vector<Mark>>;

struct LayerDiff {
    std::string name;
    std::optional<uint64_t> bladesBefore; ///< none if the old file lacks the layer
    std::optional<uint64_t> bladesAfter;
    ChangeCounts counts;
    std::vector<ChangedRegion> regions; ///< the one with the most changes first
    std::vector<SettingChange> settings;
    /// The old file's roots, which are marked only where removed, and then the new file's.
    std::array<RootMarks, 2> marks;
};

/// The place of `cell` in a grid of `size` that is stored row by row.
[[nodiscard]] inline size_t rowMajorIndex(glm::ivec2 cell, glm::ivec2 size) {
    return static_cast<size_t>(cell.y) * static_cast<size_t>(size.x) + static_cast<size_t>(cell.x);
}

/// The ground from above, in square cells. X grows along a row, and Z from row to row.
struct ChangeMap {
    static constexpr int kMaxSide = 1024;

    glm::dvec2 corner{0}; ///< world X and Z
    double cellSide = 1;  ///< metres
    glm::ivec2 size{1};
    std::vector<Mark> marks; ///< a cell with several kinds of change shows the commonest
};

struct DiffReport {
    uint64_t bladesBefore = 0;
    uint64_t bladesAfter = 0;
    ChangeCounts counts;
    std::vector<LayerDiff> layers; ///< the old file's, then those that only the new file has
    std::optional<ChangeMap> map;
};

/// Checks every checksum, without unpacking a root, on TBB's threads.
void verifyChunks(const Reader& file);

/// Reader::validate() for every chunk, on TBB's threads.
void validateChunks(const Reader& file);

/// Runs on TBB's threads, each holding one column of chunks from each file. Throws Error for damage, and for a
/// tolerance that spans hundreds of roots.
[[nodiscard]] DiffReport diffGrass(const Reader& before, const Reader& after, const DiffOptions& options = {});

/// The same for two tile sets, at a cost that follows the tiles that differ. Tiles whose directories are equal are
/// taken to hold the same roots, which are not read.
[[nodiscard]] DiffReport diffSets(const TileSet& before, const TileSet& after, DiffOptions options = {});

/// A PNG of the report's map, with its regions outlined, a legend and a scale.
[[nodiscard]] std::string drawChangeMap(const DiffReport& report);

} // namespace grassbake
