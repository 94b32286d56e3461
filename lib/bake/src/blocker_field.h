#pragma once

// How blockers thin a column's candidates. The candidates near a blocker become probes, binned in a 32 × 32 grid over
// the column.
//
// - The gap is the horizontal distance to the nearest part of the blocker from `depth` below the probe to `clearance`
//   above it. The margin and the soft edge turn the gap into a factor. It is found exactly, by searching a GapTree, so
//   it costs about the same at any distance.
// - Each triangle over or under the column updates the probes in the cells that it covers.
// - The inside test is by winding number along a vertical line: faces above and below the probe are summed by which way
//   they face, and opposite sums mean inside. It runs for each shell, then each object, then the whole blocker, so that
//   neither a sheet of water under a rock nor a roof that is a mesh of its own misleads it.

#include "layer_plan.h"

namespace grassbake {

/// How far from a blocker, in metres, it still has an effect on a layer whose tufts spread by `tuftRadius`.
[[nodiscard]] inline double blockerReach(const Blocker& blocker, double tuftRadius) {
    return blocker.margin + std::max(blocker.soft, tuftRadius);
}

constexpr int kProbeCellBits = 5; ///< a column is 32 cells across
constexpr size_t kProbeCellsAcross = size_t{1} << kProbeCellBits;

/// Measures the candidates of one column against the blockers near it. One for each thread.
class BlockerField {
public:
    explicit BlockerField(const LayerPlan& plan) : plan_(plan), gapTree_(plan.blockers, plan.grid.stepsPerMetre) {}

    /// `runs` are the triangles over or under the column.
    void beginColumn(glm::i64vec2 column, std::span<const Run> runs);
    /// Whether no blocker comes near the column.
    [[nodiscard]] bool isIdle() const { return nearby_.empty(); }

    /// Lowers the candidates' factors and, if it is not null, the `room` for their tufts. `origin` is the lattice
    /// point that their positions count from, at the column's corner.
    void apply(glm::i64vec3 origin, Candidates& candidates, float* room);

    /// True only if nothing can grow in a box of the column. It sees that within a margin, and under or inside large
    /// triangles.
    [[nodiscard]] bool clears(const WorldBox& box);

private:
    /// A blocker that may reach the column.
    struct Nearby {
        const BlockerTree* tree;
        const Blocker* blocker;
        double reach;
        std::span<const Run> runs;
    };
    using CellFlags = std::array<uint8_t, kProbeCellsAcross * kProbeCellsAcross>;

    void moveTo(glm::i64vec3 origin);
    void applyBlocker(const Nearby& nearby, Candidates& candidates, float* room);
    [[nodiscard]] CellFlags cellsReachedBy(const Nearby& nearby);
    void gatherProbes(const CellFlags& isNear, Candidates& candidates);
    [[nodiscard]] float inSteps(double metres) const;
    /// `shared` holds what all of the blocker's triangles have in common.
    void measureObject(std::span<const Run> runs, const BlockerTriangle& shared);
    /// Returns a window around the cells that it touched.
    Window measureShell(std::span<const Run> runs, const BlockerTriangle& shared);
    void measure(const Triangle& corners, const Window& cells, BlockerTriangle triangle);
    [[nodiscard]] bool isWithinMargin(const Nearby& nearby, const WorldBox& box);
    [[nodiscard]] bool isUnderOrInside(const Nearby& nearby, const WorldBox& box);
    /// Makes `lone_` one candidate at `point`, and moves to its origin.
    void placeLoneCandidate(glm::dvec3 point);
    /// Blocks the probes that are inside by the winding numbers in `from`, and moves those numbers on to `to`.
    void testInside(const Window& cells, ProbeAttribute from, ProbeAttribute to);
    /// The inside test for a shell whose winding cannot be trusted: by the number of faces above and below.
    void testInsideByCount(const Window& cells, Winding winding);
    template <class Visit>
    void forEachProbe(const Window& cells, const Visit& visit);
    /// The cells of the column that `area` touches.
    [[nodiscard]] Window cellsUnder(const Rect& area) const;

    TriangleGroup group_;
    const LayerPlan& plan_;
    const Surfaces& surfaces_ = plan_.blockers;
    const Grid& grid_ = plan_.grid;
    GapTree gapTree_;
    glm::i64vec2 columnCorner_{0};
    std::vector<Nearby> nearby_;

    glm::i64vec3 origin_{0};       ///< of the candidates
    glm::i64vec3 probeOrigin_{0};  ///< the same for every chunk size, so that floats round alike
    Candidates probes_;            ///< the candidates near the blocker in hand, cell by cell
    std::vector<uint32_t> starts_; ///< of each cell's probes, row by row, and then the end
    std::vector<uint32_t> gathered_;
    std::vector<uint32_t> candidateOfProbe_;
    std::vector<Run> shellRuns_;
    Candidates lone_;
};

} // namespace grassbake
