#pragma once

#include "sheet.h"

#include <grassbake/reader.h>

namespace grassbake::packed {

/// The first blocks of a packed chunk.
struct StoredPrefix {
    const LayerInfo& layer;
    const PatternCurve& curve;
    uint32_t chunkRoots;
    std::span<const BlockRecord> rows; ///< of its table, for those blocks
    const std::byte* bytes;            ///< from the chunk's start to their end, with Cursor::kOverread to spare
};

enum class Order { Thinning, Any };

class Unpacker;

/// Lends working memory to each thread that unpacks. Fresh pages for every chunk would take as long as the work.
class Unpackers {
public:
    /// All open files share one, which goes when the last is closed.
    [[nodiscard]] static std::shared_ptr<Unpackers> shared();

    Unpackers();
    ~Unpackers();
    Unpackers(const Unpackers&) = delete;
    Unpackers& operator=(const Unpackers&) = delete;

    /// Replaces `out` with the roots of `prefix`. Throws Malformed.
    void unpack(const StoredPrefix& prefix, Order order, ChunkData& out);

private:
    std::mutex mutex_;
    std::vector<std::unique_ptr<Unpacker>> idle_;
};

} // namespace grassbake::packed
