#include "plant_section.h"

#include "base/text.h"
#include "format/grass_output.h"

#include <grassbake/tree.h>
#include <grassbake/writer.h>

namespace grassbake {
namespace {

using layout::appendBytes;
using layout::appendString;
using layout::bytesOf;

std::vector<std::byte> encodeLayer(const Layer& layer) {
    std::vector<std::byte> out;
    const std::vector<float> look = lookValues(layer.look);
    const layout::LayerRecord record{.latticeExponent = layer.latticeExponent,
                                     .chunkBits = layer.chunkBits,
                                     .salt = layer.salt,
                                     .tuftBlades = static_cast<uint16_t>(layer.tuftBlades),
                                     .shiftU = layer.pattern.shift.x,
                                     .hasColor = layer.hasColor,
                                     .shiftV = layer.pattern.shift.y,
                                     .topCount = static_cast<uint16_t>(layer.tree.topCount),
                                     .periodBits = static_cast<uint16_t>(layer.pattern.periodBits),
                                     .lookFloats = static_cast<uint32_t>(look.size()),
                                     .settingCount = static_cast<uint32_t>(layer.settings.size())};
    appendBytes(out, bytesOf(record));
    appendBytes(out, std::as_bytes(std::span(look)));
    appendString(out, layer.name);
    for (const auto& [key, value] : layer.settings) {
        appendString(out, key);
        appendString(out, value);
    }
    return out;
}

std::vector<layout::GrowsRecord> growsRecords(const Layer& layer) {
    std::vector<layout::GrowsRecord> records(layer.plants.size());
    std::ranges::transform(layer.plants, records.begin(), [](const LayerPlant& grown) {
        return layout::GrowsRecord{grown.digest, grown.picks.y};
    });
    return records;
}

} // namespace

void ChunkBatch::add(glm::ivec3 cell, std::span<const PackedRoot> roots, std::span<const PackedColor> colors) {
    Chunk chunk{.cell = cell, .offset = bytes_.size()};
    layout::includeRoots(roots, chunk);
    layout::BlockChecksums blocks;
    layout::checksumBlocks(std::as_bytes(roots), std::as_bytes(colors), blocks);
    const auto table = std::as_bytes(std::span(blocks).first(blockCount(chunk.rootCount)));
    chunk.checksum = checksum(table);

    chunks_.push_back(chunk);
    appendBytes(bytes_, table);
    appendBytes(bytes_, std::as_bytes(roots));
    appendBytes(bytes_, std::as_bytes(colors));
}

void ChunkBatch::add(Chunk chunk, std::span<const std::byte> bytes) {
    chunk.offset = bytes_.size();
    chunks_.push_back(chunk);
    appendBytes(bytes_, bytes);
}

void ChunkBatch::add(const ChunkBatch& later) {
    for (Chunk chunk : later.chunks_) {
        chunk.offset += bytes_.size();
        chunks_.push_back(chunk);
    }
    appendBytes(bytes_, later.bytes_);
}

void ChunkBatch::clear() {
    chunks_.clear();
    bytes_.clear();
}

Writer::Writer(ByteSink& sink) : sink_(sink), end_(sizeof(layout::Header)) {}

void Writer::addPlant(const std::shared_ptr<const Plant>& plant) {
    if (std::ranges::count(directory_.plants, plant->digest, &Plant::digest) == 0)
        directory_.plants.push_back(plant);
}

void Writer::beginLayer(LayerInfo info) {
    for (const LayerPlant& grown : info.plants)
        addPlant(grown.plant);
    directory_.layers.push_back({std::move(info), {}, {}});
}

uint64_t Writer::place(std::span<const Chunk> chunks) {
    Layer& layer = directory_.layers.back();
    const uint64_t start = end_;
    for (Chunk chunk : chunks) {
        chunk.offset = end_;
        end_ += chunkBytes(chunk, layer.hasColor);
        layer.chunks.push_back(chunk);
    }
    return start;
}

Directory Writer::finish(std::optional<Shard> shard, const Budget& budget) {
    layout::Header header{.directoryOffset = end_};
    const auto writeSection = [&](layout::Tag tag, std::span<const std::byte> payload, bool required = true) {
        layout::SectionHeader section{.tag = tag, .required = required ? 1U : 0U, .size = payload.size()};
        section.checksum = section.computeChecksum(payload);
        sink_.write(end_, bytesOf(section));
        sink_.write(end_ + sizeof(section), payload);
        end_ += sizeof(section) + payload.size();
        ++header.sectionCount;
    };
    for (Layer& layer : directory_.layers) {
        layer.tree = buildTree(layer, layer.chunks);
        writeSection(layout::kLayerTag, encodeLayer(layer));
        if (const std::vector<layout::GrowsRecord> grows = growsRecords(layer); !grows.empty())
            writeSection(layout::kGrowsTag, std::as_bytes(std::span(grows)));
        writeSection(layout::kChunksTag, std::as_bytes(std::span(layer.chunks)));
        writeSection(layout::kNodesTag, std::as_bytes(std::span(layer.tree.nodes)));
        writeSection(layout::kLeavesTag, std::as_bytes(std::span(layer.tree.leaves)));
    }
    if (directory_.tile)
        directory_.plants.clear();
    for (const std::shared_ptr<const Plant>& plant : directory_.plants)
        writeSection(layout::kPlantTag, layout::encodePlant(*plant));
    directory_.shard = shard;
    if (shard)
        writeSection(layout::kShardTag, bytesOf(*shard));
    if (shard && budget != Budget()) {
        directory_.budget = budget;
        writeSection(layout::kBudgetTag, bytesOf(budget), false);
    }
    if (!directory_.shardInputs.empty())
        writeSection(layout::kInputsTag, std::as_bytes(std::span(directory_.shardInputs)), false);
    if (directory_.tile)
        writeSection(layout::kTileTag, bytesOf(*directory_.tile), false);

    header.fileSize = end_;
    header.checksum = header.computeChecksum();
    sink_.write(0, bytesOf(header));
    return std::move(directory_);
}

OutputKind grassOutput() {
    return {"a .grass file", [](const ByteSource& file) {
                return extensionOf(pathFromUtf8(file.name())) == ".grass" ||
                       std::ranges::equal(readStart(file, layout::kMagic.size()), layout::kMagic);
            }};
}

} // namespace grassbake
