#pragma once

#include "grid.h"

#include "format/column_packer.h"

#include <hwy/contrib/sort/vqsort.h>

#include <bitset>

namespace grassbake {

/// Ground that is there twice takes the same points of the pattern, so its roots come in pairs, one above the other.
/// This keeps the top one of each. One for each thread.
class DoubledRoots {
public:
    explicit DoubledRoots(const Grid& grid);

    /// Removes the lower ones from a column, and returns how many. The order of the roots does not decide which stay.
    size_t remove(GrownRoots& grown);

private:
    /// Cells this fine seldom hold two roots of one surface.
    static constexpr int kCellBits = 9;

    /// Lists the roots that share a cell with another, in the order of their places.
    void findCrowded(std::span<const PackedRoot> roots);
    /// Lists the roots in `stack_` that another covers.
    void findCovered(const GrownRoots& grown);

    int chunkBits_;
    int64_t widestGap_; ///< in lattice steps
    std::bitset<1 << 2 * kCellBits> occupied_;
    std::bitset<1 << 2 * kCellBits> shared_;
    std::vector<uint64_t> crowded_; ///< X and Z, above the root's index
    std::vector<uint32_t> stack_;   ///< the indices of the roots at one place
    std::vector<uint32_t> covered_;
    hwy::Sorter sort_;
};

} // namespace grassbake
