#pragma once

// The distance from a column's candidates to the shapes of its rules, across the ground.
//
// - To a mesh it is that to its nearest part from `depth` below the candidate to `clearance` above it. Lines count at
//   any height. It is found exactly, by searching a GapTree, so it costs about the same at any distance.
// - It is 0 under a mesh or inside one, which MeshCover finds, and inside an outline.
// - Only candidates in the cells that a shape can reach are measured. The others are kFarAway.

#include "layer_plan.h"
#include "mesh_cover.h"

namespace grassbake {

/// One for each thread.
class DistanceField {
public:
    /// One of a rule's trees, as the column sees it.
    struct Part {
        const ShapeTree* tree;
        std::span<const Run> runs; ///< its triangles over or under the column
        GapTree* search;
        std::optional<CellSet> cells; ///< those that it can reach, once asked for
    };

    /// A rule whose factor in the column may not be the one that it has far away.
    struct Nearby {
        uint32_t number; ///< in World::rules()
        const PlacedRule* rule;
        double reach;
        std::vector<Part> parts;
        std::vector<OutlineSide> sides; ///< of an outline: those beside the column or toward +X
    };

    explicit DistanceField(const LayerPlan& plan)
        : plan_(plan), probes_(plan.grid), cover_(surfaces_, grid_, probes_) {}

    /// `runs` are the triangles over or under the column.
    void beginColumn(glm::i64vec2 column, std::span<const Run> runs);
    [[nodiscard]] std::span<Nearby> nearby(RuleRange rules);

    /// Sets each candidate's distance, in metres. Any up to `settled` may come out as another such. `origin` is the
    /// lattice point that their positions count from, at the column's corner.
    void measure(Nearby& nearby, double settled, glm::i64vec3 origin, Candidates& candidates, float* distances);

    // Proofs about a box of the column, in distance_bounds.cpp. Each may miss a case where it holds.

    /// True only if all of the box is past the rule's reach.
    [[nodiscard]] bool isBeyondReach(Nearby& nearby, const WorldBox& box);
    /// True only if all of it is within the rule's `settled`. It sees that within a margin, inside an outline, and
    /// under or inside large triangles.
    [[nodiscard]] bool isSettled(Nearby& nearby, const WorldBox& box);

private:
    void findSides(Nearby& nearby);
    [[nodiscard]] const CellSet& cellsReachedBy(Part& part, double reach);
    [[nodiscard]] GapSettings gapSettings(const Part& part, double depth, double clearance) const;
    /// Lowers the distances to that from one part. With a reach of 0 it finds only what is under or inside.
    void measure(Part& part, const CellSet& cells, const GapSettings& settings, Candidates& candidates,
                 float* distances);

    [[nodiscard]] bool isClearOfParts(Nearby& nearby, const WorldBox& box);
    [[nodiscard]] bool isMiddleInOutline(const Nearby& nearby, const WorldBox& box);
    [[nodiscard]] bool isWithinMargin(Part& part, const ShapeRule& rule, const WorldBox& box);
    [[nodiscard]] bool isUnderOrInside(Part& part, const ShapeRule& rule, const WorldBox& box);
    /// Makes `lone_` one candidate in the middle of `box`, moves to its origin, and returns its distance.
    float* placeLoneCandidate(const WorldBox& box);

    TriangleGroup group_;
    const LayerPlan& plan_;
    const Surfaces& surfaces_ = plan_.world.shapes();
    const Grid& grid_ = plan_.grid;
    Probes probes_;
    MeshCover cover_;
    std::vector<std::unique_ptr<GapTree>> searches_; ///< one for each Part, kept from column to column
    glm::i64vec2 columnCorner_{0};
    std::vector<Nearby> nearby_;
    Candidates lone_;
};

} // namespace grassbake
