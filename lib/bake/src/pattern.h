#pragma once

#include "geometry.h"

#include "format/column_packer.h"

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
    explicit Pattern(const PatternPlacement& placement)
        : placement_(placement), packersTables_(ColumnPacker::holdTables(placement)) {}

    /// A band with all points below `rank`, and up to a quarter more.
    [[nodiscard]] const Band& band(uint32_t rank) const {
        return bands_.covering(rank, [this](uint32_t count) { return makeBand(count); });
    }

    /// Calls visit(corner, part) for each period that a window of the lattice touches. `part` counts from its corner.
    template <class Visit>
    void forEachPeriod(const Window& window, const Visit& visit) const {
        const Window periods = window.empty() ? Window() : window.cells(placement_.periodBits);
        for (int64_t z = periods.min.y; z <= periods.max.y; ++z) {
            for (int64_t x = periods.min.x; x <= periods.max.x; ++x) {
                const Window period = Window::ofCell({x, z}, placement_.periodBits);
                visit(period.min, (window & period).from(period.min));
            }
        }
    }

private:
    [[nodiscard]] Band makeBand(uint32_t count) const;

    PatternPlacement placement_;
    LazyBands<Band, 2> bands_;
    std::shared_ptr<const void> packersTables_;
};

} // namespace grassbake
