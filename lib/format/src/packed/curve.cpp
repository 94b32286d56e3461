#include "curve.h"

#include "shared.h"

#include <numeric>

namespace grassbake {
namespace {

/// The curve that orders the points has 256 squares on a side, 16 for each station.
constexpr uint32_t kCurveBits = 16;

/// How far along the curve each square lies, row by row.
std::vector<uint16_t> makeHilbertGrid() {
    std::vector<uint16_t> grid{0};
    for (uint32_t half = 1; half < 1U << kCurveBits / 2; half *= 2) {
        // Four copies of the curve so far. The first and last are mirrored in a diagonal, so that the ends meet.
        std::vector<uint16_t> doubled(4 * grid.size());
        const auto put = [&](uint32_t quarter, uint32_t u, uint32_t v, uint32_t along) {
            doubled[v * 2 * half + u] = static_cast<uint16_t>(quarter * half * half + along);
        };
        for (uint32_t v = 0; v < half; ++v) {
            for (uint32_t u = 0; u < half; ++u) {
                const uint32_t along = grid[v * half + u];
                put(0, v, u, along);
                put(1, u, half + v, along);
                put(2, half + u, half + v, along);
                put(3, 2 * half - 1 - v, half - 1 - u, along);
            }
        }
        grid = std::move(doubled);
    }
    return grid;
}

/// How far along the curve each of the first `count` points lies.
std::vector<uint16_t> curveDistances(glm::u16vec2 shift, uint32_t count) {
    static const std::vector<uint16_t> kGrid = makeHilbertGrid();
    std::vector<uint16_t> distances(count);
    for (uint32_t rank = 0; rank < count; ++rank) {
        const glm::uvec2 square = patternPhase(shift, rank) >> (kMaxPeriodBits - kCurveBits / 2);
        distances[rank] = kGrid[square.y << kCurveBits / 2 | square.x];
    }
    return distances;
}

uint16_t stationAt(uint16_t distance) {
    return distance >> (kCurveBits - PatternCurve::kStationBits);
}

} // namespace

std::shared_ptr<const PatternCurve> PatternCurve::shared(glm::u16vec2 shift) {
    return packed::sharedWhileHeld<PatternCurve>(std::bit_cast<uint32_t>(shift), shift);
}

const PatternCurve::Band& PatternCurve::band(uint32_t rank) const {
    return bands_.covering(rank, [this](uint32_t count) { return makeBand(count); });
}

std::span<const uint16_t> PatternCurve::stations() const {
    std::call_once(stationsOnce_, [this] {
        stations_ = curveDistances(shift_, kPatternPoints);
        std::ranges::transform(stations_, stations_.begin(), stationAt);
    });
    return stations_;
}

// A counting sort, which leaves the points of one square in order of rank.
PatternCurve::Band PatternCurve::makeBand(uint32_t count) const {
    const std::vector<uint16_t> distances = curveDistances(shift_, count);
    std::vector<uint32_t> starts(size_t{1} << kCurveBits);
    for (const uint16_t distance : distances)
        ++starts[distance];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    Band band{std::vector<uint32_t>(count + kEndStops, INT32_MAX), std::vector<uint32_t>(count + kEndStops)};
    for (uint32_t rank = 0; rank < count; ++rank) {
        const uint32_t at = starts[distances[rank]]++;
        const glm::uvec2 phase = patternPhase(shift_, rank);
        band.stops[at] = uint32_t{stationAt(distances[rank])} << kRankBits | rank;
        band.phases[at] = phase.x | phase.y << 16;
    }
    return band;
}

} // namespace grassbake
