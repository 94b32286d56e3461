#pragma once

// Columns of roots on the pattern, for tests of packing that need no baker.

#include "format/column_packer.h"

namespace grassbake::test {

/// One surface in the column at cell (0, 0).
struct TestSheet {
    uint32_t axis = 1;
    uint32_t threshold = 2000; ///< at one side of the chunk; it falls to half at the other
    uint32_t depth = 100;      ///< lattice steps along the axis. Past the chunk's side, Y goes on into the next.
    uint32_t roughness = 0;    ///< every field strays at random by less than 2^roughness
    uint32_t bareOneIn = 0;    ///< of the points below the threshold; 0 for none
    bool displaced = false;
    bool combed = false; ///< its colours have bearings, which go all the way round
};

[[nodiscard]] GrownRoots growColumn(const LayerInfo& layer, std::span<const TestSheet> sheets, uint32_t seed = 1);

/// A file of that one column.
[[nodiscard]] std::shared_ptr<MemoryFile> packGrass(const LayerInfo& layer, const GrownRoots& grown);

} // namespace grassbake::test
