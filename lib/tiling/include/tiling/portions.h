#pragma once

// How a level is cut up, so that a bake holds only the inputs of the ground in hand.

#include "bake/baker.h"
#include "tiling/survey.h"

namespace grassbake {

/// The squares of a grid in which a level can have roots, in the order of columnPrecedes(). A level with none has
/// the one at the origin, so that it is still checked, and its set is still a set.
struct Cells {
    /// Throws Error if there are over `most`.
    Cells(const Survey& survey, double cellSide, size_t most);

    double side; ///< metres
    std::vector<glm::ivec2> cells;
    std::vector<uint64_t> work; ///< for shareOf(), by the area of the ground in each
};

/// A loaded recipe for a region or a shard, with only the inputs that it needs.
///
/// Shards of a level that is mostly one ground each load all of it, and split it by the grass that grows. Those of a
/// level in many files split it by area, which they know without loading.
[[nodiscard]] Recipe loadShare(Survey& survey, const BakeOptions& options);

} // namespace grassbake
