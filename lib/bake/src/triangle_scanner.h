#pragma once

// There are two ways to pair the pattern's points with the triangles that they lie on, and both give the same pairs.
// Where points outnumber triangles, each triangle is searched for its points. On a heightmap with fewer, each point
// looks up its triangle, so that a sparse layer costs its roots and not the ground's detail.

#include "batch_builder.h"
#include "ceilings.h"

namespace grassbake {

/// Roots that did not grow, by Rule.
using Removed = std::array<double, kRuleNames.size()>;

/// Finds the pattern's points on the triangles of one column. One for each thread.
class TriangleScanner {
public:
    /// `thinning`, in (0, 1], scales the density without moving the pattern.
    TriangleScanner(const LayerPlan& plan, DistanceField& shapes, double thinning, BatchBuilder::Sink sink)
        : plan_(plan), pointsPerPeriod_(plan.grid.pointsPerPeriod * thinning), ceilings_(plan, shapes),
          builder_(plan, std::move(sink)) {}

    /// Gives the sink every candidate that can end up in `column`, and some that will not. Returns how many triangles
    /// lie there.
    uint64_t scan(glm::i64vec2 column, std::span<const Run> runs, Removed& removed);

private:
    /// For each triangle of `group_`, a point of the pattern that may lie on it.
    struct Pairings {
        Pairs<double> place; ///< on the lattice
        Row<PatternPoint> point{};
        Row<float> ceiling{};
        size_t count = 0;
    };

    // From triangles to points, in triangle_scanner.cpp.
    void scanMeshGroup(const Surface& surface);
    [[nodiscard]] bool mayHavePoints(const Surface& surface, const WorldBox& box, float ceiling);
    void countBarren(Rule rule);
    void project();
    void projectAndCountSteep();
    void scanProjected(const Surface& surface, float ceiling);
    [[nodiscard]] double rootsLostToSlope(size_t at) const;
    [[nodiscard]] Window searchWindow(size_t at) const;
    void lowerPiece(size_t at, float ceiling);
    void scanPieces(const Surface& surface, float ceiling);
    [[nodiscard]] float ceilingOfPiece(const Surface& surface, size_t at);
    [[nodiscard]] double rootsOn(double area) const;
    [[nodiscard]] double candidatesIn(const Window& points) const;

    // From points to triangles, in plot_scanner.cpp. A plot is a square of a heightmap's cells.
    uint64_t scanHeightmap(uint32_t index);
    void scanPlot(uint32_t index, const Window& cells);
    void pairPoints(const Surface& surface, const Window& cells, const Window& points, double rankLimit, float ceiling);
    void countSteepPairings();
    void scanPairings(const Surface& surface);

    ProjectedGroup group_;
    Pieces pieces_;
    Pairings pairings_;
    Hits hits_;
    SiftedPoints sifted_;
    std::vector<Run> plotRuns_;
    const LayerPlan& plan_;
    double pointsPerPeriod_;
    glm::i64vec2 columnCorner_{0};
    Window column_{}; ///< the lattice points of the column that are in the region
    Removed* removed_ = nullptr;
    CeilingFinder ceilings_;
    BatchBuilder builder_;
};

} // namespace grassbake
