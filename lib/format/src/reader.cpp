#include "directory_reader.h"
#include "layout.h"

#include <grassbake/platform.h>
#include <grassbake/reader.h>

#include <fmt/core.h>

namespace grassbake {
namespace {

Error invalidChunk(const ByteSource& source, const LayerInfo& layer, const Chunk& chunk, std::string_view cause) {
    return invalidFile(source, fmt::format("chunk ({}, {}, {}) of layer \"{}\" {}", chunk.cell.x, chunk.cell.y,
                                           chunk.cell.z, layer.name, cause));
}

} // namespace

Reader::Reader(std::shared_ptr<const ByteSource> source)
    : source_(std::move(source)), directory_(std::make_shared<Directory>(readDirectory(*source_))) {}

Reader::Reader(const std::filesystem::path& path) : Reader(openFile(path)) {}

void Reader::read(const LayerInfo& layer, const Chunk& chunk, uint32_t first, std::span<PackedRoot> roots,
                  std::span<PackedColor> colors) const {
    const uint64_t end = uint64_t{first} + roots.size();
    if (first != readablePrefix(chunk, first) || end != readablePrefix(chunk, static_cast<uint32_t>(end)) ||
        colors.size() != (layer.hasColor ? roots.size() : 0))
        throw std::invalid_argument("Reader::read takes whole blocks of a chunk, with colours if it has them");

    layout::BlockChecksums stored;
    const auto table = std::as_writable_bytes(std::span(stored).first(blockCount(chunk.rootCount)));
    const uint64_t rootsOffset = chunk.offset + table.size();
    const uint64_t colorsOffset = rootsOffset + chunk.rootCount * sizeof(PackedRoot);
    source_->read(chunk.offset, table);
    source_->read(rootsOffset + first * sizeof(PackedRoot), std::as_writable_bytes(roots));
    if (layer.hasColor)
        source_->read(colorsOffset + first * sizeof(PackedColor), std::as_writable_bytes(colors));

    layout::BlockChecksums computed;
    layout::checksumBlocks(first, roots, colors, computed);
    bool intact = checksumMatches(chunk.checksum, checksum(table));
    for (uint32_t block = blockCount(first); block < blockCount(static_cast<uint32_t>(end)); ++block)
        intact = intact && checksumMatches(stored[block], computed[block]);
    if (!intact)
        throw invalidChunk(*source_, layer, chunk, "fails its checksum");
}

void Reader::read(const LayerInfo& layer, const Chunk& chunk, ChunkData& out, uint32_t count) const {
    const auto resize = [&](uint32_t size) {
        out.roots.resize(size);
        out.colors.resize(layer.hasColor ? size : 0);
    };
    resize(readablePrefix(chunk, count));
    read(layer, chunk, 0, out.roots, out.colors);
    resize(std::min(count, chunk.rootCount));
}

void Reader::validate(const LayerInfo& layer, const Chunk& chunk, ChunkData& scratch) const {
    read(layer, chunk, scratch);
    Chunk actual = chunk;
    layout::describeRoots(scratch.roots, actual);
    if (actual != chunk)
        throw invalidChunk(*source_, layer, chunk, "has bounds that do not match its roots");
}

} // namespace grassbake
