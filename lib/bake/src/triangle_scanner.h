#pragma once

#include "layer_plan.h"
#include "projected_triangle.h"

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
///
/// Triangles go through each stage in groups. Taken one at a time, a triangle is a long chain of loads, roots and
/// divisions that ends in a branch no processor can predict; in a group, the chains overlap.
class TriangleScanner {
public:
    using BatchSink = std::function<void(const PendingBatch&)>;

    /// `thinning`, in (0, 1], scales the density without moving the pattern.
    TriangleScanner(const LayerPlan& plan, double thinning, BatchSink sink)
        : plan_(plan), thinning_(thinning), sink_(std::move(sink)) {}

    /// Gives the sink every candidate that can end up in `column`, and some that will not.
    void scan(glm::i64vec2 column, std::span<const Run> runs, Removed& removed);

private:
    static constexpr size_t kGroupSize = 64;

    /// The part of a triangle in one tile, where the pattern has `hitCount` points.
    struct Found {
        const ProjectedTriangle* triangle;
        glm::i64vec2 tile;
        size_t hitCount;
    };

    /// A share of the threshold that no factor's product exceeds, and the rule most to blame.
    struct Ceiling {
        float share = 1;
        Rule rule = Rule::Map;
    };

    void scanGroup(std::span<const uint32_t> indices, Removed& removed);
    [[nodiscard]] Window searchWindow(const ProjectedTriangle& triangle) const;
    void scanTile(const ProjectedTriangle& triangle, glm::i64vec2 tile, const Window& window, Removed& removed);
    [[nodiscard]] Ceiling findCeiling(const Found& part, const Window& searched, double expectedHits);
    [[nodiscard]] Piece makePiece(const Found& part) const;
    void addFoundPieces();
    void prepareBatch(int64_t height);
    void flush();

    const LayerPlan& plan_;
    double thinning_;
    BatchSink sink_;
    Window column_{}; ///< the lattice points of the column that are in the region
    PendingBatch batch_;

    // The group in hand, all of one surface.
    const Surface* surface_ = nullptr;
    std::array<Triangle, kGroupSize> corners_{};
    std::array<ProjectedTriangle, kGroupSize> projected_{};
    std::vector<Found> found_;
    std::vector<glm::vec3> ceilingValues_;
};

} // namespace grassbake
