#pragma once

#include "format/pattern.h"

namespace grassbake {

/// A point of the pattern: u | v << 16 | rank << 32, with u and v in lattice steps from the period's corner.
using PatternPoint = int64_t;

/// The pattern's points below some rank, sorted into a grid so that part of a row is one run in memory.
struct Band {
    static constexpr size_t kMostRows = 256;

    int rowShift = 0;    ///< a point's row is v >> rowShift
    int columnShift = 0; ///< and its column, u >> columnShift
    int columns = 1;
    std::vector<uint32_t> starts; ///< of each cell in `points`, row by row, and then the end
    std::vector<PatternPoint> points;
};

/// The blue noise as one layer lays it over the world.
class Pattern {
public:
    explicit Pattern(const PatternPlacement& placement) : placement_(placement) {}

    /// A band with all points below `rank`, and up to a quarter more.
    [[nodiscard]] const Band& band(uint32_t rank) const {
        return bands_.covering(rank, [this](uint32_t count) { return makeBand(count); });
    }

private:
    [[nodiscard]] Band makeBand(uint32_t count) const;

    PatternPlacement placement_;
    LazyBands<Band, 2> bands_;
};

} // namespace grassbake
