#pragma once

#include "doubled_roots.h"
#include "fields.h"
#include "triangle_scanner.h"

namespace grassbake {

/// What baking some columns gave.
struct BakedColumns {
    ChunkBatch chunks;
    Removed removed{};
    uint64_t triangles = 0; ///< that lie in the columns
};

/// Bakes columns of one layer: scan, apply the rules, pack. One for each thread.
class ColumnBaker {
public:
    /// `thinning`, in (0, 1], scales the density without moving the pattern.
    ColumnBaker(const LayerPlan& plan, const LayerIndex& index, RootFinder& roots, double thinning);
    ColumnBaker(const ColumnBaker&) = delete;
    ColumnBaker& operator=(const ColumnBaker&) = delete;

    /// Replaces `out` with the chunks of `columns`, which lie in one sector, in the file's order.
    void bake(const Window& columns, BakedColumns& out);
    /// The roots of one column, in no order. They last until the next call.
    [[nodiscard]] std::span<const PackedRoot> rootsOf(glm::i64vec2 column);

private:
    /// Fills `grown_`, and returns how many triangles lie there. `list` is the column's among the runs.
    uint64_t growColumn(glm::i64vec2 column, size_t list);
    void growBatch(Batch& batch);
    void applyRules(const GroundRules& rules, Batch& batch, float* room);
    void packRoots(Batch& batch, const float* room);

    const LayerPlan& plan_;
    const LayerIndex& index_;
    Fields fields_;
    TriangleScanner scanner_;
    DoubledRoots doubles_;
    ColumnPacker packer_;
    std::vector<std::vector<Run>> groundRuns_;
    std::vector<std::vector<Run>> shapeRuns_;
    std::vector<glm::i64vec2> columnOrder_;

    // The column in hand.
    GrownRoots grown_;
    Removed removed_{};
};

} // namespace grassbake
