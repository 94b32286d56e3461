#pragma once

#include "candidates.h"
#include "pattern.h"
#include "triangle_group.h"

namespace grassbake {

/// Triangles are tested against lattice points in integers, with their corners snapped to 1/16 of a lattice step.
constexpr int kSubStepBits = 4;
constexpr double kSubSteps = 1 << kSubStepBits;
/// In lattice steps. Up to here a side fits in 32 bits of sub-steps, and an edge function in 64.
constexpr int64_t kLongestSide = int64_t{1} << (30 - kSubStepBits);
/// Heights in a batch count from the nearest multiple of this many steps, so that floats hold them exactly.
constexpr double kBatchHeight = 1 << 22;

/// A Window for each triangle of a group.
template <class Scalar>
struct Windows {
    Pairs<Scalar> min;
    Pairs<Scalar> max;

    [[nodiscard]] Window operator[](size_t at) const { return {min[at], max[at]}; }

    void set(size_t at, const Window& window) {
        min.set(at, window.min);
        max.set(at, window.max);
    }
};

/// Triangles, each seen along the axis that it faces most, with a preference for Y. (u, v) are the other two axes.
/// Lengths are in lattice steps. Whole numbers are held as doubles, which every instruction set handles well.
struct ProjectedGroup : TriangleGroup {
    std::array<Pairs<double>, 3> snapped; ///< the corners' (u, v), in sub-steps
    Triples<double> anchor;               ///< (u, v, depth) of the first corner
    Pairs<double> slope;                  ///< of the depth along u and v
    Windows<double> box;                  ///< the lattice (u, v) around the triangle
    Windows<double> window;               ///< the part of the box to search; empty if nothing grows
    Row<double> axis{};
    Row<double> area{};      ///< doubled and signed, in sub-steps
    Row<double> threshold{}; ///< the triangle keeps the pattern's points up to this rank
    Subset gentle;           ///< those that have some area, and are within the slope limit
    Subset seenFromAbove;    ///< those that are projected along Y
};

/// Of each triangle of a group, the piece that lies in one period of the pattern. A piece depends on its triangle and
/// its period alone, or the blades would change with the chunk size and the region.
struct Pieces {
    // For finding its points. Here (u, v) count from the period's corner.
    Pairs<int64_t> period;
    Windows<int64_t> window;
    /// (a, b, c), such that a × u + b × v + c is not negative at the lattice points on the inner side of an edge.
    std::array<Triples<int64_t>, 3> edges;
    Row<int64_t> rankLimit{}; ///< points below this rank are wanted
    Row<double> expectedHits{};
    Row<double> originY{}; ///< of the batch that it belongs in
    Subset present;        ///< those whose window is not empty
    Subset large;          ///< those that expect more hits than CutSettings::largeHits

    // For making candidates of them. A plane is a value at the reference, and its rates along u and v.
    Pairs<float> reference; ///< a place in the period near the triangle
    Triples<float> origin;  ///< the reference's (u, v, depth), in whole steps from the batch's origin
    Triples<float> depth;   ///< a plane
    Triples<float> weight1; ///< a plane: the weight of the triangle's second corner
    Triples<float> weight2;
    Row<float> axis{};
    Row<float> threshold{};
    Row<float> sharePerRank{};
    Row<float> weight{}; ///< kAttributeWeight

    // These are set only for pieces with hits.
    Row<float> rankDither{};
    CornerVectors<float> normals;
    std::vector<Triples<float>> varyings; ///< at the three corners, for each attribute from kFirstLayerAttribute on
};

/// The pattern's points on some pieces, piece by piece.
struct Hits {
    /// A hit is a PatternPoint with its piece above its rank.
    static constexpr int kPieceShift = 32 + kRankBits;
    /// They become candidates at about this many, while they are still in the nearest cache.
    static constexpr size_t kEnough = size_t{1} << 11;

    std::unique_ptr<PatternPoint[]> points =
        std::make_unique_for_overwrite<PatternPoint[]>(kEnough + kPatternPoints + kVectorSlack);
    size_t count = 0;
    Subset pieces; ///< those with any
};

/// The pattern's points in a window of one period.
struct SiftedPoints {
    static constexpr int32_t kNearAnEdge = -1;
    static constexpr size_t kRoom = kPatternPoints + kVectorSlack;

    std::unique_ptr<int32_t[]> places = std::make_unique_for_overwrite<int32_t[]>(kRoom); ///< u | v << 16
    std::unique_ptr<int32_t[]> ranks = std::make_unique_for_overwrite<int32_t[]>(kRoom);
    /// In a plot: the triangle that each lies on, counting from the plot's first, or kNearAnEdge.
    std::unique_ptr<int32_t[]> triangles = std::make_unique_for_overwrite<int32_t[]>(kRoom);
    size_t count = 0;
};

} // namespace grassbake
