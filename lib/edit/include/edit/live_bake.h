#pragma once

#include "bake/baker.h"
#include "bake/stale.h"
#include "edit/held_bake.h"

#include <chrono>

namespace grassbake::edit {

/// Where a level's grass is to be baked.
struct Growth {
    std::vector<std::vector<Area>> layers; ///< for each, around the ground that it can have roots on
    double margin = 0;                     ///< metres between a root and the place where its rules may be read
};

/// A bake in memory, held by columns of chunks, that catches up with changes a little at a time. Once nothing is stale,
/// it has the bytes of a whole bake.
class LiveBake {
public:
    /// Goes over to another recipe's baker. `stale` is for its layers. Until its turn comes, stale grass stays as it
    /// is.
    void follow(std::shared_ptr<Baker> baker, const Growth& growth, std::span<const Stale> stale);
    void markStale(std::span<const Stale> stale);
    /// Bakes stale columns, those nearest to `focus` first, and at least a few. After an Error it rests until the next
    /// change.
    void bakeUntil(std::chrono::steady_clock::time_point deadline, glm::dvec2 focus, uint64_t maxBytes);

    /// Null until there has been one to follow.
    [[nodiscard]] const std::shared_ptr<Baker>& baker() const { return baker_; }
    [[nodiscard]] bool isStale() const { return staleBlocks() > 0 && !hasFailed_; }
    /// The share that is done, of the work since nothing was stale.
    [[nodiscard]] double progress() const;
    [[nodiscard]] uint64_t bytes() const;

    /// As a file that shares its chunks. Layers that are not shown have none.
    [[nodiscard]] HeldBake splice(const IsShown& isShown) const;

private:
    using Cell = glm::i64vec2; ///< the X and Z of a column, or of a square block of them
    using Cells = Box<2, int64_t>;

    struct ColumnOrder {
        bool operator()(Cell a, Cell b) const { return columnPrecedes(a, b); }
    };
    /// For each block, around some of its columns.
    using Blocks = std::map<Cell, Cells, ColumnOrder>;

    struct Column {
        std::vector<Chunk> chunks;
        std::shared_ptr<const ByteSource> bytes;
    };
    using Columns = std::map<Cell, Column, ColumnOrder>;

    struct Grown {
        LayerInfo info;
        Columns columns;
    };

    struct LiveLayer {
        Grown grown;
        std::vector<Grown> outgoing; ///< on earlier grids, and so not in the same layer of a file
        Blocks ground;
        Blocks stale;
    };

    static void keepWhatFits(LiveLayer& old, LiveLayer& layer);
    static void dropReplaced(LiveLayer& layer);
    [[nodiscard]] Columns bakeColumns(size_t layer, const Cells& columns) const;
    [[nodiscard]] size_t staleBlocks() const;

    std::shared_ptr<Baker> baker_;
    std::vector<LiveLayer> layers_;
    double margin_ = 0;
    size_t bakedBlocks_ = 0; ///< since nothing was stale
    bool hasFailed_ = false;
};

} // namespace grassbake::edit
