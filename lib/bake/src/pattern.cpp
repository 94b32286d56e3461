#include "pattern.h"

#include "kernels.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace grassbake {

Band Pattern::makeBand(uint32_t count) const {
    static_assert(4 * Band::kMostRows * Band::kMostRows >= kPatternPoints);
    const int periodBits = placement_.periodBits;
    // Cells are about one spacing wide and two high: few rows cross a small triangle, and each wastes few points.
    const int columnBits = std::min(static_cast<int>(std::bit_width(count - 1)) / 2, periodBits);
    const int rowBits = columnBits - 1;
    Band band{.rowShift = periodBits - rowBits, .columnShift = periodBits - columnBits, .columns = 1 << columnBits};

    const auto cellOf = [&](glm::uvec2 at) {
        return (at.y >> band.rowShift << columnBits) + (at.x >> band.columnShift);
    };

    band.starts.resize((size_t{1} << (rowBits + columnBits)) + 1);
    for (uint32_t rank = 0; rank < count; ++rank)
        ++band.starts[cellOf(patternPoint(placement_, rank))];
    std::inclusive_scan(band.starts.begin(), band.starts.end(), band.starts.begin());
    band.points.resize(count + kVectorSlack);
    for (uint32_t rank = 0; rank < count; ++rank) {
        const glm::uvec2 at = patternPoint(placement_, rank);
        band.points[--band.starts[cellOf(at)]] = PatternPoint{at.x | at.y << 16} | PatternPoint{rank} << 32;
    }
    return band;
}

} // namespace grassbake
