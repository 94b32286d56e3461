#pragma once

#include "sheet.h"

namespace grassbake::packed {

/// The points that a sheet's thresholds admit to a chunk's first blocks, in the curve's order.
class Candidates {
public:
    /// One block's candidates, as indices.
    struct Block {
        size_t count = 0;
        Scratch<uint32_t> own;
        /// The candidates of all earlier blocks. Candidate k lies between earlier[gaps[k]] and the next. The first and
        /// last are there twice, and if there are none, count() is.
        Scratch<uint32_t> earlier;
        Scratch<uint32_t> gaps;
    };

    /// `codes` has one for each of the sheet's cells. The chunk has `chunkRoots` roots, of which `blocks` are wanted.
    void find(const LayerInfo& layer, const PatternCurve& curve, const SheetHeader& sheet, const uint16_t* codes,
              uint32_t chunkRoots, uint32_t blocks);

    [[nodiscard]] size_t count() const { return count_; }
    [[nodiscard]] const uint32_t* ranks() const { return ranks_.data(); }
    /// With turnFractionBits().
    [[nodiscard]] const uint32_t* turns() const { return turns_.data(); }
    /// u | v << 16, in lattice steps within the chunk.
    [[nodiscard]] const uint32_t* points() const { return points_.data(); }
    [[nodiscard]] uint32_t blockCount() const { return blockCount_; }
    [[nodiscard]] const Block& block(uint32_t index) const { return blocks_[index]; }

private:
    void splitIntoBlocks();

    size_t count_ = 0;
    uint32_t blockCount_ = 0;
    Scratch<uint32_t> ranks_;
    Scratch<uint32_t> turns_;
    Scratch<uint32_t> points_;
    Scratch<uint32_t> all_;
    std::array<Block, kMostBlocks> blocks_;
};

} // namespace grassbake::packed
