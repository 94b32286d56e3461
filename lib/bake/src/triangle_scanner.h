#pragma once

#include "layer_plan.h"

namespace grassbake {

/// Roots that did not grow, by Rule.
using Removed = std::array<double, kRuleNames.size()>;

/// Candidates that share a ground, a colour texture and a rough height, before they are spread into lanes.
struct PendingBatch {
    const Surface* surface = nullptr; ///< the first; the others have the same rules and colour sampler
    glm::i64vec3 origin{0};           ///< the lattice point that positions count from
    std::vector<Piece> pieces;
    std::vector<glm::vec3> corners; ///< see kernels::interpolate(); longer than what is in use, as is `hits`
    std::vector<TilePoint> hits;
    size_t hitCount = 0;
};

/// Finds the pattern's points on the triangles of one column. One for each thread.
class TriangleScanner {
public:
    using BatchSink = std::function<void(const PendingBatch&)>;

    /// `thinning`, in (0, 1], scales the density without moving the pattern.
    TriangleScanner(const LayerPlan& plan, double thinning, BatchSink sink)
        : plan_(plan), thinning_(thinning), sink_(std::move(sink)) {}

    /// Gives the sink every candidate that can end up in `column`, and some that will not.
    void scan(glm::i64vec2 column, std::span<const Run> runs, Removed& removed);

private:
    struct Projected;

    void scanTriangle(const Surface& surface, uint32_t index, Removed& removed);
    [[nodiscard]] Window searchWindow(const Projected& triangle) const;
    void scanTile(const Projected& triangle, glm::i64vec2 tile, const Window& window, Removed& removed);
    void prepareBatch(const Surface& surface, int64_t height);
    void flush();

    const LayerPlan& plan_;
    double thinning_;
    BatchSink sink_;
    Window column_{}; ///< the lattice points of the column that are in the region
    PendingBatch batch_;
};

} // namespace grassbake
