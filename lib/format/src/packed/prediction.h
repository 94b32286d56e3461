#pragma once

#include "bearings.h"

namespace grassbake::packed {

/// Writes or reads the blocks of a sheet, in order. A root is stored as its differences from a blend of the candidates
/// before and after it on the curve, among those of earlier blocks.
class BlockCoder {
public:
    /// Makes room for the words of `count` candidates, which a packer sets. Those of the base follow them.
    std::array<WordPair*, kPairCount> begin(size_t count, const Words& base);

    /// Packing and unpacking both remove the bare candidates from that block of `candidates`.
    void pack(const SheetHeader& sheet, Candidates& candidates, uint32_t block, std::vector<std::byte>& out);
    /// Returns each word of those roots. Throws Malformed.
    std::array<const uint32_t*, kWordCount> unpack(const SheetHeader& sheet, Candidates& candidates, uint32_t block,
                                                   Cursor& in);

    /// For a sheet that stores them. The caller begins it, and codes each block's after the block's other channels.
    [[nodiscard]] BearingCoder& bearings() { return bearings_; }

private:
    void dropBare(const SheetHeader& sheet, Candidates& candidates, uint32_t block, const uint16_t* flags);

    std::array<Scratch<WordPair>, kPairCount> pairs_;    ///< of each candidate
    std::array<Scratch<uint32_t>, kWordCount> unpacked_; ///< of each root in a block
    BearingCoder bearings_;
    Series flags_;
    std::array<Series, kChannels.size()> differences_;
};

} // namespace grassbake::packed
