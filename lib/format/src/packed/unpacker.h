#pragma once

#include "sheet.h"

#include <grassbake/reader.h>

namespace grassbake::packed {

enum class Order { Thinning, Any };

/// Replaces `out` with the roots of a chunk's first blocks. `table` has the rows of those, and `bytes` is the chunk up
/// to their end, with Cursor::kOverread to spare. Throws Malformed.
void unpackChunk(const LayerInfo& layer, const PatternCurve& curve, uint32_t chunkRoots,
                 std::span<const BlockRecord> table, const std::byte* bytes, Order order, ChunkData& out);

} // namespace grassbake::packed
