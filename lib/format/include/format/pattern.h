#pragma once

// One period of ranked blue noise, which wraps round at its edges: every prefix is evenly spaced. Roots grow on its
// points, and a packed chunk says only which. docs/format.md tells how pattern.bin is made.

#include <grassbake/format.h>

#include <array>
#include <atomic>
#include <cstring>
#include <mutex>

namespace grassbake {

constexpr int kRankBits = 18;
constexpr uint32_t kPatternPoints = 1U << kRankBits;

/// pattern.bin, and a spare byte: 12 bits of u and 12 of v for each rank.
extern const std::array<uint8_t, 3 * kPatternPoints + 1> kPatternBytes;

/// A point's u and v, in 65,536ths of the period.
[[nodiscard]] inline glm::uvec2 patternPhase(glm::u16vec2 shift, uint32_t rank) {
    uint32_t bits = 0;
    std::memcpy(&bits, &kPatternBytes[3 * size_t{rank}], sizeof(bits));
    return (glm::uvec2(bits << 4, bits >> 12 << 4) + glm::uvec2(shift)) & 0xFFFFU;
}

/// A point's u and v, in lattice steps from the period's corner.
[[nodiscard]] inline glm::uvec2 patternPoint(const PatternPlacement& pattern, uint32_t rank) {
    return patternPhase(pattern.shift, rank) >> static_cast<uint32_t>(kMaxPeriodBits - pattern.periodBits);
}

/// A band is the pattern's points below some rank, sorted by place. These are made on first use, from any thread, in
/// 2^kStepBits sizes for each doubling.
template <class Band, uint32_t kStepBits>
class LazyBands {
public:
    /// The smallest band with every point below `rank`. `make(count)` makes that of the first `count` points.
    template <class Make>
    [[nodiscard]] const Band& covering(uint32_t rank, const Make& make) const {
        const uint32_t last = std::clamp(rank, 16U, kPatternPoints) - 1;
        const auto exponent = static_cast<uint32_t>(std::bit_width(last)) - 1 - kStepBits;
        const uint32_t steps = last >> exponent;
        Entry& entry = entries_[(exponent << kStepBits) + steps];
        if (!entry.ready.load(std::memory_order_acquire)) {
            std::call_once(entry.once, [&] { entry.band = make((steps + 1) << exponent); });
            entry.ready.store(true, std::memory_order_release);
        }
        return entry.band;
    }

private:
    struct Entry {
        std::atomic<bool> ready = false; ///< much quicker to test than `once`
        std::once_flag once;
        Band band;
    };

    mutable std::array<Entry, (kRankBits + 1) << kStepBits> entries_;
};

} // namespace grassbake
