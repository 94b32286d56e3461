#pragma once

#include "blocker_field.h"
#include "doubled_roots.h"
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
    ColumnBaker(const LayerPlan& plan, const LayerIndex& index, double thinning);
    ColumnBaker(const ColumnBaker&) = delete;
    ColumnBaker& operator=(const ColumnBaker&) = delete;

    /// Replaces `out` with the chunks of `columns`, which lie in one sector, in the file's order.
    void bake(const Window& columns, BakedColumns& out);

private:
    void growBatch(Batch& batch);
    void applyRules(const GroundRules& rules, Batch& batch, float* room);
    void packRoots(const GroundRules& rules, Batch& batch, const float* room);

    const LayerPlan& plan_;
    const LayerIndex& index_;
    BlockerField blockerField_;
    TriangleScanner scanner_;
    DoubledRoots doubles_;
    ColumnPacker packer_;
    std::vector<std::vector<Run>> groundRuns_;
    std::vector<std::vector<Run>> blockerRuns_;
    std::vector<glm::i64vec2> columnOrder_;

    // The column in hand.
    GrownRoots grown_;
    Removed removed_{};
};

} // namespace grassbake
