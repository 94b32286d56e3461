#pragma once

#include "format/pattern.h"

#include <memory>
#include <span>

namespace grassbake {

/// The pattern's points in the order of a Hilbert curve over the period. Neighbours on the curve are neighbours on the
/// ground, and any aligned square, such as a chunk's, is one stretch of it. Threads may share one.
class PatternCurve {
public:
    /// A point's *station* is how far along the curve it lies, in this many bits.
    static constexpr uint32_t kStationBits = 12;

    static constexpr size_t kEndStops = 4;

    struct Band {
        std::vector<uint32_t> stops;  ///< station << kRankBits | rank; then kEndStops that are past every station
        std::vector<uint32_t> phases; ///< u | v << 16, as patternPhase() gives them
    };

    /// Layers with the same shift, such as those of one level's tiles, share a curve for as long as any holds it.
    [[nodiscard]] static std::shared_ptr<const PatternCurve> shared(glm::u16vec2 shift);

    explicit PatternCurve(glm::u16vec2 shift) : shift_(shift) {}

    /// Every point below `rank`, and up to half as many more, in order.
    [[nodiscard]] const Band& band(uint32_t rank) const;

    /// The station of each rank.
    [[nodiscard]] std::span<const uint16_t> stations() const;

private:
    [[nodiscard]] Band makeBand(uint32_t count) const;

    glm::u16vec2 shift_;
    LazyBands<Band, 1> bands_;
    mutable std::once_flag stationsOnce_;
    mutable std::vector<uint16_t> stations_;
};

} // namespace grassbake
