#pragma once

// What the packer and the unpacker both work out. A packed chunk is one or more *sheets*: sets of roots that were
// projected along one axis, each on a different point of the pattern. Open ground is one sheet. For each sheet:
//
//   thresholds   two for each cell of the curve; the points below them are the candidates           candidates.cpp
//   turns        rank ÷ threshold gives a candidate's turn in the thinning order, and so its block  candidates.cpp
//   flags        one for each candidate: whether a root grew on it, or it is bare                   prediction.cpp
//   channels     a root's other fields, as differences from its neighbours in earlier blocks        prediction.cpp
//   bearings     one more channel, for a layer that a map combs                                     bearings.cpp
//
// docs/format.md has the bytes.

#include "bytes.h"
#include "curve.h"
#include "words.h"

#include "base/checksum.h"

namespace grassbake::packed {

/// A row of a packed chunk's table.
struct BlockRecord {
    uint64_t checksum;
    uint32_t end;   ///< in bytes from the chunk's start
    uint32_t roots; ///< in this block and those before
};
static_assert(sizeof(BlockRecord) == 16);

/// A chunk has fewer turns than roots, so that the blocks up to turn 2^k nearly always hold 2^k roots or more.
[[nodiscard]] constexpr uint32_t turnCount(uint32_t roots) {
    return roots - roots / 16;
}

/// Turns are counted with as many bits of fraction as 31 bits have room for.
[[nodiscard]] constexpr uint32_t turnFractionBits(uint32_t roots) {
    return static_cast<uint32_t>(std::countl_zero(turnCount(roots))) - 1;
}

/// Blocks end before turns 64, 128, 256 and so on.
[[nodiscard]] constexpr uint32_t turnsInBlocks(uint32_t roots, uint32_t blocks) {
    return std::min(turnCount(roots), kFirstBlockRoots << (blocks - 1));
}

constexpr uint32_t kMostBlocks = blockCount(kMaxChunkRoots);

[[nodiscard]] constexpr uint32_t tableBytes(uint32_t roots) {
    return blockCount(turnCount(roots)) * uint32_t{sizeof(BlockRecord)};
}

/// Chunk::checksum of a packed chunk. Its seed is the pattern and the grid, on which the roots also depend.
[[nodiscard]] inline uint64_t tableChecksum(const LayerInfo& layer, std::span<const std::byte> table) {
    const glm::u16vec4 seed(layer.pattern.shift, layer.pattern.periodBits, layer.chunkBits);
    return checksum(table, std::bit_cast<uint64_t>(seed));
}

/// It follows those of kChannels. Where it is not stored, every root has glsl::kLooksBearing.
constexpr size_t kBearingChannel = kChannels.size();

struct SheetHeader {
    uint8_t axis;       ///< 0, 1 or 2 for X, Y or Z
    uint8_t cellBits;   ///< the curve is cut into 2^cellBits equal cells
    uint16_t firstCell; ///< of those that have thresholds
    uint16_t cellCount;
    uint16_t channels; ///< a bit for each that is stored; the others are as in `base`
    Words base;        ///< a root, which also stands in where there is no neighbour

    [[nodiscard]] bool stores(size_t channel) const { return (channels >> channel & 1) != 0; }

    // Between the stops of a PatternCurve's band and cells, which here count from `firstCell`.
    [[nodiscard]] uint32_t cellShift() const { return kRankBits + PatternCurve::kStationBits - cellBits; }
    [[nodiscard]] uint32_t cellOf(uint32_t stop) const { return (stop >> cellShift()) - firstCell; }
    [[nodiscard]] uint32_t firstStop(uint32_t cell) const { return (firstCell + cell) << cellShift(); }
};
static_assert(sizeof(SheetHeader) == 24);

/// Thresholds are stored as codes, 16 for each doubling. Under code 0 there is no candidate.
constexpr int32_t kThresholdCodes = 16 * (kRankBits + 2);

/// Two codes for each cell of a sheet. Its candidates lie below its highest threshold. Their turns follow its typical
/// one, or thinned grass would crowd into the cells at a patch's edge.
struct CellCodes {
    const uint16_t* typical; ///< 0 for a cell with no candidates
    const uint16_t* excess;  ///< of the highest over that
};

[[nodiscard]] constexpr uint32_t thresholdOf(uint32_t code) {
    return (16 + code % 16) << code / 16 >> 4;
}

/// The least code whose threshold is `threshold` or more. Codes are laid out as a float's top bits are.
[[nodiscard]] constexpr int32_t thresholdCode(float threshold) {
    constexpr int kCodeShift = 19;
    return (std::bit_cast<int32_t>(threshold) - std::bit_cast<int32_t>(1.0F) + (1 << kCodeShift) - 1) >> kCodeShift;
}

} // namespace grassbake::packed
