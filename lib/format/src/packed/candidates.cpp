#include "candidates.h"

#include "simd.h"
#include "vectorised.h"

#include <numeric>

HWY_BEFORE_NAMESPACE();
namespace grassbake::packed {
namespace {

constexpr size_t kWidth = 4;
constexpr hn::FixedTag<int32_t, kWidth> kInts;
using Ints = hn::Vec<decltype(kInts)>;
using IntMask = hn::Mask<decltype(kInts)>;
static_assert(kWidth <= PatternCurve::kEndStops);

HWY_INLINE Ints splat(uint32_t value) {
    return hn::Set(kInts, static_cast<int32_t>(value));
}

HWY_INLINE Ints load(const uint32_t* values) {
    return hn::LoadU(kInts, reinterpret_cast<const int32_t*>(values));
}

HWY_INLINE void store(Ints values, uint32_t* out) {
    hn::StoreU(values, kInts, reinterpret_cast<int32_t*>(out));
}

/// For each set of lanes, the byte shuffle that moves them to the front.
constexpr auto kShuffles = [] {
    std::array<std::array<uint32_t, kWidth>, 1U << kWidth> shuffles{};
    for (uint32_t lanes = 0; lanes < shuffles.size(); ++lanes)
        for (uint32_t lane = 0, taken = 0; lane < kWidth; ++lane)
            if ((lanes >> lane & 1) != 0)
                shuffles[lanes][taken++] = 0x03020100 + 0x04040404 * lane;
    return shuffles;
}();

/// Some lanes of a vector. It stands in for Highway's Compress, whose table GCC 12 builds anew at each call.
struct Selection {
    uint8_t lanes;

    static HWY_INLINE Selection of(IntMask mask) {
        std::array<uint8_t, 8> bits{};
        hn::StoreMaskBits(kInts, mask, bits.data());
        return {bits[0]};
    }
    [[nodiscard]] HWY_INLINE Selection others() const { return {static_cast<uint8_t>(lanes ^ (kShuffles.size() - 1))}; }
    [[nodiscard]] HWY_INLINE size_t count() const { return hwy::PopCount(lanes); }
    [[nodiscard]] HWY_INLINE Ints operator()(Ints values) const {
        return hn::TableLookupBytes(values, load(kShuffles[lanes].data()));
    }
};

struct Scan {
    const uint32_t* stops;
    const uint32_t* phases;
    uint32_t allTurns;
    uint32_t turnLimit; ///< of the blocks that are wanted
    int phaseShift;
    uint32_t pointMask;
    uint32_t* ranks;
    uint32_t* turns;
    uint32_t* points;
    size_t at = 0; ///< in the band
    size_t count = 0;
};

/// Takes the candidates among the stops below `endStop`.
HWY_INLINE void scanCell(Scan& scan, uint32_t endStop, uint32_t typical, uint32_t highest) {
    const uint32_t turnsPerRank = scan.allTurns / typical;
    for (;; scan.at += kWidth) {
        const Ints stops = load(scan.stops + scan.at);
        const IntMask inCell = stops < splat(endStop);
        const Ints ranks = stops & splat(kPatternPoints - 1);
        const Ints turns = hn::IfThenElse(ranks < splat(typical), ranks * splat(turnsPerRank) + splat(turnsPerRank / 2),
                                          splat(scan.allTurns - 1));
        const auto taken =
            Selection::of(hn::And(hn::And(inCell, ranks < splat(highest)), turns < splat(scan.turnLimit)));
        const Ints points = hn::ShiftRightSame(load(scan.phases + scan.at), scan.phaseShift) & splat(scan.pointMask);
        store(taken(ranks), scan.ranks + scan.count);
        store(taken(turns), scan.turns + scan.count);
        store(taken(points), scan.points + scan.count);
        scan.count += taken.count();
        if (!hn::AllTrue(kInts, inCell)) {
            scan.at += hn::CountTrue(kInts, inCell);
            return;
        }
    }
}

/// Goes from stop to stop, since a far chunk's band has none in most cells.
size_t scanCells(Scan scan, std::span<const uint32_t> stops, const SheetHeader& sheet, CellCodes cells) {
    const uint16_t* const codes = cells.typical;
    const uint32_t endStop = sheet.firstStop(sheet.cellCount);
    const auto skipTo = [&](ptrdiff_t cell) {
        const auto stop =
            std::ranges::lower_bound(stops.subspan(scan.at), sheet.firstStop(static_cast<uint32_t>(cell)));
        scan.at = static_cast<size_t>(stop - stops.begin());
    };
    for (skipTo(0); stops[scan.at] < endStop;) {
        const uint32_t cell = sheet.cellOf(stops[scan.at]);
        if (codes[cell] == 0) {
            skipTo(std::find_if(codes + cell, codes + sheet.cellCount, [](uint16_t code) { return code != 0; }) -
                   codes);
            continue;
        }
        scanCell(scan, sheet.firstStop(cell + 1), thresholdOf(codes[cell]),
                 thresholdOf(codes[cell] + cells.excess[cell]));
    }
    return scan.count;
}

/// Moves the entries of block `index` to `own`, and the others to `earlier`. Leaves only indices in `entries`.
/// Returns how many are earlier.
size_t takeBlock(uint32_t* entries, size_t count, uint32_t index, uint32_t* own, uint32_t* gaps, uint32_t* earlier) {
    store(splat(INT32_MAX), entries + count); // so that the last vector needs no mask
    const Ints lanes = hn::Iota(kInts, 0);
    size_t kept = 0;
    for (size_t at = 0; at < count; at += kWidth) {
        const Ints these = load(entries + at);
        const auto earlierOnes = Selection::of(these < splat(index << Entry::kBlockShift ^ Entry::kSign));
        const Selection ownOnes = earlierOnes.others();
        store(earlierOnes(these), earlier + kept);
        store(ownOnes(these), own + at - kept);
        store(ownOnes(lanes) - lanes + splat(static_cast<uint32_t>(kept)), gaps + at - kept);
        store(these & splat(kPatternPoints - 1), entries + at);
        kept += earlierOnes.count();
    }
    return kept;
}

/// Returns how many entries have a flag of 0.
size_t keepUnflagged(const uint16_t* flags, size_t count, uint32_t* entries, uint32_t* gaps) {
    constexpr hn::Rebind<uint16_t, decltype(kInts)> kFlags;
    size_t kept = 0;
    for (size_t at = 0; at < count; at += kWidth) {
        const IntMask isRoot = hn::PromoteTo(kInts, hn::LoadU(kFlags, flags + at)) == splat(0);
        const auto roots = Selection::of(count - at < kWidth ? hn::And(isRoot, hn::FirstN(kInts, count - at)) : isRoot);
        store(roots(load(entries + at)), entries + kept);
        store(roots(load(gaps + at)), gaps + kept);
        kept += roots.count();
    }
    return kept;
}

} // namespace
} // namespace grassbake::packed
HWY_AFTER_NAMESPACE();

namespace grassbake::packed {
namespace {

/// Blocks double, so as a float a turn has its block in the exponent, and its step at the top of the fraction.
GRASSBAKE_VECTORISED void makeEntries(const uint32_t* turns, const uint32_t* points, uint32_t count,
                                      uint32_t fractionBits, uint32_t* __restrict entries) {
    constexpr int kFloatFractionBits = 23;
    const uint32_t firstBlockBits = static_cast<uint32_t>(std::countr_zero(kFirstBlockRoots)) + fractionBits;
    const uint32_t firstExponent = (std::bit_cast<uint32_t>(1.0F) >> kFloatFractionBits) + firstBlockBits - 1;
    for (size_t at = 0; at < count; ++at) {
        const auto topBits = static_cast<int32_t>(turns[at] & ~(turns[at] >> (kStepBits + 2))); // rounding cannot carry
        const uint32_t floatBits = std::bit_cast<uint32_t>(static_cast<float>(topBits));
        const uint32_t laterStep = (floatBits >> (kFloatFractionBits - kStepBits)) - (firstExponent << kStepBits);
        const uint32_t firstStep = turns[at] >> (firstBlockBits - kStepBits);
        const uint32_t step = firstStep < 1U << kStepBits ? firstStep : laterStep;
        entries[at] = (step << Entry::kStepShift ^ Entry::kSign) |
                      static_cast<uint32_t>(kIsBare.of(points[at])) << Entry::kBareShift | static_cast<uint32_t>(at);
    }
}

} // namespace

void Candidates::find(const LayerInfo& layer, const PatternCurve& curve, const SheetHeader& sheet, CellCodes codes,
                      uint32_t chunkRoots, uint32_t blocks) {
    const uint32_t fractionBits = turnFractionBits(chunkRoots);
    const uint32_t allTurns = turnCount(chunkRoots) << fractionBits;
    const uint32_t turnLimit = turnsInBlocks(chunkRoots, blocks) << fractionBits;
    const uint32_t highest = thresholdOf(std::transform_reduce(
        codes.typical, codes.typical + sheet.cellCount, codes.excess, 0U,
        [](uint32_t a, uint32_t b) { return std::max(a, b); }, std::plus<uint32_t>()));
    const PatternCurve::Band& band = curve.band(std::min(highest, turnLimit / (allTurns / highest) + 1));

    const auto room = static_cast<size_t>(std::ranges::lower_bound(band.stops, sheet.firstStop(sheet.cellCount)) -
                                          std::ranges::lower_bound(band.stops, sheet.firstStop(0)));
    const Scan scan{.stops = band.stops.data(),
                    .phases = band.phases.data(),
                    .allTurns = allTurns,
                    .turnLimit = turnLimit,
                    .phaseShift = kMaxPeriodBits - layer.pattern.periodBits,
                    .pointMask = ((1U << std::min(layer.chunkBits, layer.pattern.periodBits)) - 1) * 0x10001,
                    .ranks = ranks_.reserve(room),
                    .turns = turns_.reserve(room),
                    .points = points_.reserve(room)};
    count_ = scanCells(scan, band.stops, sheet, codes);
    blockCount_ = blocks;
    fractionBits_ = fractionBits;
}

// Takes each block out of the list in turn, from the last. Those that remain are the earlier ones.
void Candidates::split() {
    uint32_t* entries = entries_.reserve(count_ + 1) + 1;
    makeEntries(turns_.data(), points(), static_cast<uint32_t>(count_), fractionBits_, entries);
    size_t left = count_;
    const auto repeatEnds = [&] {
        entries[-1] = left > 0 ? entries[0] : static_cast<uint32_t>(count_);
        entries[left] = (entries - 1)[left];
    };
    for (uint32_t index = blockCount_; index-- > 0;) {
        Block& block = blocks_[index];
        uint32_t* const earlier = block.earlier.reserve(left + 1) + 1;
        const size_t kept =
            takeBlock(entries, left, index, block.entries.reserve(left), block.gaps.reserve(left), earlier);
        repeatEnds();
        block.count = left - kept;
        entries = earlier;
        left = kept;
    }
    repeatEnds();
}

void Candidates::dropBare(uint32_t index, const uint16_t* flags) {
    Block& block = blocks_[index];
    block.count = keepUnflagged(flags, block.count, block.entries.data(), block.gaps.data());
}

} // namespace grassbake::packed
