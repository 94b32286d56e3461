#pragma once

#include "bit_planes.h"
#include "candidates.h"

namespace grassbake::packed {

/// Writes or reads the bearings in a sheet's colours, block by block. Few sheets have any, and they wrap around, so
/// they are coded apart from the other channels: each as its difference from the middle of its two neighbours'.
class BearingCoder {
public:
    /// Makes room for the bearings of `count` candidates, which a packer sets.
    uint8_t* begin(size_t count);
    /// For later blocks, the bare candidate `at` stands for its neighbour before.
    void passOver(const Candidates::Block& block, size_t at);

    /// `roots` has no bare candidates left.
    void pack(const Candidates::Block& roots, std::vector<std::byte>& out);
    /// Puts them into those roots' `colors`. Throws Malformed.
    void unpack(const Candidates::Block& roots, Cursor& in, PackedColor* colors);

private:
    [[nodiscard]] int32_t predict(const Candidates::Block& roots, size_t at) const;

    Scratch<uint8_t> bearings_; ///< of each candidate, and then of the base
    Series differences_;
};

} // namespace grassbake::packed
