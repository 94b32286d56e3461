#pragma once

#include "sheet.h"

namespace grassbake::packed {

/// A block's turns are cut into 2^kStepBits equal steps, and its roots are in the order of those.
constexpr uint32_t kStepBits = 8;

/// A candidate in a block's list. From the lowest bit: its index, whether it is bare, its step, and its block less 16.
/// So as signed numbers, entries compare by block.
struct Entry {
    static constexpr int kBareShift = kRankBits;
    static constexpr int kStepShift = kBareShift + 1;
    static constexpr int kBlockShift = kStepShift + kStepBits;
    static constexpr uint32_t kSign = 1U << 31;
    static_assert(kMostBlocks < 1U << (32 - kBlockShift));

    [[nodiscard]] static constexpr uint32_t index(uint32_t entry) { return entry % kPatternPoints; }
    /// Counted through all blocks.
    [[nodiscard]] static constexpr uint32_t step(uint32_t entry) { return (entry ^ kSign) >> kStepShift; }
};

/// The points that a sheet's thresholds admit to a chunk's first blocks, in the curve's order.
class Candidates {
public:
    struct Block {
        size_t count = 0;
        Scratch<uint32_t> entries;
        /// The indices of all earlier blocks' candidates. Entry k lies between earlier[gaps[k]] and the next. The first
        /// and last are repeated at the ends. With no earlier candidates, both ends are count(), which means the base.
        Scratch<uint32_t> earlier;
        Scratch<uint32_t> gaps;
    };

    /// The chunk has `chunkRoots` roots, of which `blocks` are wanted.
    void find(const LayerInfo& layer, const PatternCurve& curve, const SheetHeader& sheet, CellCodes codes,
              uint32_t chunkRoots, uint32_t blocks);

    /// Sorts them into blocks. A packer first marks the points that are bare.
    void split();

    [[nodiscard]] size_t count() const { return count_; }
    [[nodiscard]] const uint32_t* ranks() const { return ranks_.data(); }
    /// A root's point word for each.
    [[nodiscard]] uint32_t* points() const { return points_.data(); }
    [[nodiscard]] uint32_t blockCount() const { return blockCount_; }
    [[nodiscard]] const Block& block(uint32_t index) const { return blocks_[index]; }

    /// Removes the candidates whose flag is not 0 from a block.
    void dropBare(uint32_t index, const uint16_t* flags);

private:
    size_t count_ = 0;
    uint32_t blockCount_ = 0;
    uint32_t fractionBits_ = 0; ///< of the turns
    Scratch<uint32_t> ranks_;
    Scratch<uint32_t> turns_;
    Scratch<uint32_t> points_;
    Scratch<uint32_t> entries_;
    std::array<Block, kMostBlocks> blocks_;
};

} // namespace grassbake::packed
