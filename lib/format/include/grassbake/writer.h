#pragma once

#include <grassbake/byte_source.h>
#include <grassbake/format.h>

namespace grassbake {

/// Chunks of one layer, encoded and ready to write. Threads fill batches side by side.
class ChunkBatch {
public:
    /// Adds a plain chunk at `cell`. There are 1 to kMaxChunkRoots roots, in thinning order, and as many colours or
    /// none.
    void add(glm::ivec3 cell, std::span<const PackedRoot> roots, std::span<const PackedColor> colors = {});
    /// Adds a chunk as it is stored.
    void add(Chunk chunk, std::span<const std::byte> bytes);
    /// Adds all the chunks of `later`.
    void add(const ChunkBatch& later);
    /// Empties the batch and keeps its memory.
    void clear();

    /// Their offsets count from the start of bytes().
    [[nodiscard]] std::span<const Chunk> chunks() const { return chunks_; }
    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

private:
    std::vector<Chunk> chunks_;
    std::vector<std::byte> bytes_;
};

/// Streams a .grass file into a sink. It holds the directory, and never the roots.
class Writer {
public:
    explicit Writer(ByteSink& sink);

    /// Unless the file has it already.
    void addPlant(const std::shared_ptr<const Plant>& plant);
    /// Starts the next layer, and adds its plants.
    void beginLayer(LayerInfo info);

    /// Adds chunks to the current layer, in the order of chunkPrecedes(), and returns where in the sink their data must
    /// go, end to end. Any thread may write it there.
    [[nodiscard]] uint64_t place(std::span<const Chunk> chunks);
    /// Places chunks and writes their data.
    void append(std::span<const Chunk> chunks, std::span<const std::byte> bytes) { sink_.write(place(chunks), bytes); }
    void append(const ChunkBatch& batch) { append(batch.chunks(), batch.bytes()); }

    void setShardInputs(std::vector<ShardInput> inputs) { directory_.shardInputs = std::move(inputs); }
    /// A tile holds no plants.
    void setTile(const TilePlace& place) { directory_.tile = place; }

    /// Builds the trees, writes the directory and the header, and returns what the file holds.
    /// Only a shard stores `budget`, for mergeShards() to apply.
    Directory finish(std::optional<Shard> shard = std::nullopt, const Budget& budget = {});

    /// Bytes placed so far; after finish(), the size of the file.
    [[nodiscard]] uint64_t size() const { return end_; }

private:
    ByteSink& sink_;
    Directory directory_;
    uint64_t end_;
};

} // namespace grassbake
