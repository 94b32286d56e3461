#pragma once

#include "bit_planes.h"
#include "candidates.h"

namespace grassbake::packed {

/// Writes and reads the blocks of a sheet. A root is stored as its differences from a blend of the candidates before
/// and after it on the curve, among those of earlier blocks. Blocks must come in order.
class BlockCoder {
public:
    /// `words` are those of each candidate, and then the sheet's base. Returns how many roots the block has.
    size_t pack(const SheetHeader& sheet, const Candidates& candidates, uint32_t block, Words* words,
                std::vector<std::byte>& out);

    /// Sets the block's part of `words`, and returns the candidates that are roots. Throws Malformed.
    std::span<const uint32_t> unpack(const SheetHeader& sheet, const Candidates& candidates, uint32_t block,
                                     Words* words, Cursor& in);

private:
    Series flags_;
    std::array<Series, kChannels.size()> differences_;
    Scratch<uint32_t> roots_;
};

} // namespace grassbake::packed
