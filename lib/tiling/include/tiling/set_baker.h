#pragma once

// Bakes a level as a tile set. docs/worlds.md says what users can rely on.

#include "bake/baker.h"
#include "bake/names.h"

namespace grassbake {

struct SetCounts {
    size_t cells = 0;   ///< squares of ground, with grass or without
    size_t tiles = 0;   ///< those with grass
    size_t baked = 0;   ///< those whose inputs or settings had changed
    size_t written = 0; ///< those of them that came out different
    size_t removed = 0; ///< tiles that have no grass any more
};

struct SetReport {
    /// Of all the set, or of a shard's tiles. What the rules removed is counted only in the tiles that were baked.
    BakeReport totals;
    SetCounts counts;
    std::vector<std::filesystem::path> inputs; ///< some may be there twice
    std::set<std::filesystem::path> searchedFolders;
    std::vector<LeftOut> leftOut; ///< these two are about the inputs that had to be loaded
    std::vector<Error> warnings;
};

/// Brings the set in `folder` up to date, or a shard's tiles of it. `recipe` has a `tileSize`, and is not loaded.
/// After an Error, or a kill, each tile is whole, and the set is marked as unfinished if any was changed.
[[nodiscard]] SetReport bakeTileSet(const Recipe& recipe, const std::filesystem::path& folder,
                                    const BakeOptions& options = {});

/// What a clean bakeTileSet() would report, as Baker::estimate() does, but of the counts only `cells`.
[[nodiscard]] SetReport estimateTileSet(const Recipe& recipe, const BakeOptions& options = {});

/// Throws the kUnfinishedSetError if a tile that the set's records list is missing, or is another one.
void requireRecordedTiles(const std::filesystem::path& folder);

} // namespace grassbake
