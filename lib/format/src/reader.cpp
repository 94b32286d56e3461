#include "directory_reader.h"
#include "layout.h"

#include "packed/unpacker.h"

#include <grassbake/tile_set.h>

#include <fmt/core.h>

#include <cstring>
#include <utility>

namespace grassbake {
namespace {

/// One chunk of a file, and the ways to read and verify it.
struct StoredChunk {
    const ByteSource& source;
    const LayerInfo& layer;
    const Chunk& chunk;

    void require(bool condition, std::string_view cause) const {
        if (!condition)
            throw invalidFile(source.nameAt(chunk.offset),
                              fmt::format("chunk ({}, {}, {}) of layer \"{}\" {}", chunk.cell.x, chunk.cell.y,
                                          chunk.cell.z, layer.name, cause));
    }

    void requireChecksum(uint64_t stored, uint64_t computed) const {
        require(checksumMatches(stored, computed), "fails its checksum");
    }

    [[nodiscard]] size_t plainTableBytes() const { return blockCount(chunk.rootCount) * sizeof(uint64_t); }

    void verifyPlain(const std::byte* table, std::span<const std::byte> roots,
                     std::span<const std::byte> colors) const {
        requireChecksum(chunk.checksum, checksum({table, plainTableBytes()}));
        layout::BlockChecksums stored;
        std::memcpy(stored.data(), table, plainTableBytes());
        layout::BlockChecksums computed;
        layout::checksumBlocks(roots, colors, computed);
        for (uint32_t block = 0; block < blockCount(static_cast<uint32_t>(roots.size() / sizeof(PackedRoot))); ++block)
            requireChecksum(stored[block], computed[block]);
    }

    void readPlain(uint32_t count, ChunkData& out) const {
        std::array<std::byte, sizeof(layout::BlockChecksums)> table{};
        out.resize(readablePrefix(chunk, count), layer.hasColor);
        const uint64_t rootsOffset = chunk.offset + plainTableBytes();
        source.read(chunk.offset, std::span(table).first(plainTableBytes()));
        source.read(rootsOffset, std::as_writable_bytes(std::span(out.roots)));
        if (layer.hasColor)
            source.read(rootsOffset + uint64_t{chunk.rootCount} * sizeof(PackedRoot),
                        std::as_writable_bytes(std::span(out.colors)));
        verifyPlain(table.data(), std::as_bytes(std::span(out.roots)), std::as_bytes(std::span(out.colors)));
    }

    /// Verifies the table at `bytes`, and returns the rows of the blocks that hold the first `count` roots.
    [[nodiscard]] std::vector<packed::BlockRecord> packedRows(const std::byte* bytes, uint32_t count) const {
        const uint32_t tableBytes = packed::tableBytes(chunk.rootCount);
        requireChecksum(chunk.checksum, packed::tableChecksum(layer, {bytes, tableBytes}));
        std::vector<packed::BlockRecord> rows(tableBytes / sizeof(packed::BlockRecord));
        std::memcpy(rows.data(), bytes, tableBytes);
        require(std::ranges::is_sorted(rows, {}, &packed::BlockRecord::end) &&
                    std::ranges::is_sorted(rows, {}, &packed::BlockRecord::roots) && rows.front().end >= tableBytes &&
                    rows.back().end == chunk.packedBytes && rows.back().roots == chunk.rootCount,
                "has a table that does not fit it");
        if (count < chunk.rootCount)
            rows.erase(std::ranges::lower_bound(rows, count, {}, &packed::BlockRecord::roots) + 1, rows.end());
        return rows;
    }

    void verifyPacked(const std::byte* bytes, std::span<const packed::BlockRecord> rows) const {
        uint32_t start = packed::tableBytes(chunk.rootCount);
        for (const packed::BlockRecord& row : rows)
            requireChecksum(row.checksum, checksum({bytes + std::exchange(start, row.end), bytes + row.end}));
    }

    void readPacked(const PatternCurve& curve, packed::Unpackers& unpackers, uint32_t count, packed::Order order,
                    ChunkData& out) const {
        std::vector<std::byte> bytes;
        size_t held = 0;
        const auto readUpTo = [&](size_t end) {
            bytes.resize(end + packed::Cursor::kOverread);
            if (end > held)
                source.read(chunk.offset + held, std::span(bytes).subspan(held, end - held));
            held = end;
        };
        readUpTo(count < chunk.rootCount ? packed::tableBytes(chunk.rootCount) : chunk.packedBytes);
        const std::vector<packed::BlockRecord> rows = packedRows(bytes.data(), count);
        readUpTo(rows.back().end);
        verifyPacked(bytes.data(), rows);
        try {
            unpackers.unpack({layer, curve, chunk.rootCount, rows, bytes.data()}, order, out);
        } catch (const packed::Malformed& malformed) {
            require(false, malformed.what());
        }
    }

    /// `bytes` are all of the chunk's.
    void verify(const std::byte* bytes) const {
        if (chunk.packedBytes != 0) {
            verifyPacked(bytes, packedRows(bytes, chunk.rootCount));
            return;
        }
        const std::span roots(bytes + plainTableBytes(), chunk.rootCount * sizeof(PackedRoot));
        verifyPlain(bytes, roots, {roots.data() + roots.size(), bytes + chunkBytes(chunk, layer.hasColor)});
    }
};

} // namespace

Reader::Reader(std::shared_ptr<const ByteSource> source, const FindPlant& findPlant)
    : source_(std::move(source)), directory_(std::make_shared<Directory>(readDirectory(*source_, findPlant))),
      unpackers_(packed::Unpackers::shared()) {
    for (const Layer& layer : layers())
        curves_.push_back(PatternCurve::shared(layer.pattern.shift));
}

Reader::Reader(const std::filesystem::path& path) : Reader(openGrass(path), plantsBeside(path)) {}

const PatternCurve& Reader::curveOf(const LayerInfo& layer) const {
    return *curves_.at(
        static_cast<size_t>(std::ranges::find(layers(), layer.pattern, &Layer::pattern) - layers().begin()));
}

void Reader::read(const LayerInfo& layer, const Chunk& chunk, ChunkData& out, uint32_t count) const {
    const StoredChunk stored{*source_, layer, chunk};
    if (chunk.packedBytes != 0)
        stored.readPacked(curveOf(layer), *unpackers_, count, packed::Order::Thinning, out);
    else
        stored.readPlain(count, out);
    out.resize(std::min(count, chunk.rootCount), layer.hasColor);
}

std::span<const std::byte> Reader::readStored(const LayerInfo& layer, std::span<const Chunk> chunks,
                                              std::vector<std::byte>& buffer) const {
    const uint64_t start = chunks.front().offset;
    const auto size = static_cast<size_t>(chunkBytes(chunks, layer.hasColor));
    buffer.resize(std::max(buffer.size(), size));
    source_->read(start, std::span(buffer).first(size));
    for (const Chunk& chunk : chunks)
        StoredChunk{*source_, layer, chunk}.verify(buffer.data() + (chunk.offset - start));
    return std::span(buffer).first(size);
}

void Reader::validate(const LayerInfo& layer, const Chunk& chunk, ChunkData& scratch) const {
    const StoredChunk stored{*source_, layer, chunk};
    if (chunk.packedBytes != 0)
        stored.readPacked(curveOf(layer), *unpackers_, chunk.rootCount, packed::Order::Any, scratch);
    else
        stored.readPlain(chunk.rootCount, scratch);
    Chunk actual{
        .cell = chunk.cell, .offset = chunk.offset, .checksum = chunk.checksum, .packedBytes = chunk.packedBytes};
    layout::includeRoots(scratch.roots, actual);
    stored.require(actual == chunk, "has bounds that do not match its roots");
}

} // namespace grassbake
