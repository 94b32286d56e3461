#include "directory_reader.h"

#include "plant_section.h"

#include "base/huge_pages.h"
#include "packed/sheet.h"

#include <grassbake/tile_set.h>
#include <grassbake/tree.h>

#include <fmt/core.h>

namespace grassbake {
namespace {

class DirectoryReader {
public:
    explicit DirectoryReader(const ByteSource& source) : source_(source) {}

    Directory read(const FindPlant& findPlant) && {
        const layout::Header header = readHeader();
        directory_.version = header.version;
        position_ = header.directoryOffset;
        for (uint32_t index = 0; index < header.sectionCount; ++index)
            readSection();
        require(position_ == header.fileSize, "there are bytes after its last section");

        uint64_t dataEnd = sizeof(header);
        for (const Layer& layer : directory_.layers) {
            checkChunks(layer, dataEnd);
            require(layer.tree == buildTree(layer, layer.chunks), "a layer's tree does not match its chunks");
        }
        require(dataEnd == header.directoryOffset, "its chunks do not end where its directory begins");
        for (Layer& layer : directory_.layers)
            for (LayerPlant& grown : layer.plants)
                grown.plant = plantFor(grown.digest, findPlant);
        return std::move(directory_);
    }

private:
    void require(bool condition, std::string_view cause) const {
        if (!condition)
            throw invalidFile(source_.name(), cause);
    }

    Error needsNewerReader(std::string_view what) const {
        return {"grass-too-new", fmt::format("{}: the file uses {}", source_.name(), what),
                "Upgrade grassbake, or bake the file again with this version."};
    }

    /// The next `count` records of the file. All of the directory passes through here.
    template <class Record>
    std::vector<Record> takeRecords(uint64_t count) {
        require(position_ <= source_.size() && count <= (source_.size() - position_) / sizeof(Record),
                "it ends in the middle of a record");
        std::vector<Record> records = largeVector<Record>(static_cast<size_t>(count));
        source_.read(position_, std::as_writable_bytes(std::span(records)));
        position_ += count * sizeof(Record);
        return records;
    }

    layout::Header readHeader() {
        require(source_.size() >= sizeof(layout::Header), "it is too short to be a .grass file");
        const layout::Header header = takeRecords<layout::Header>(1).front();
        require(header.magic == layout::kMagic, "it does not start as a .grass file does");
        require(checksumMatches(header.checksum, header.computeChecksum()), "its header fails its checksum");
        if (header.version < 1 || header.version > kFormatVersion)
            throw needsNewerReader(fmt::format("format version {}", header.version));
        require(header.fileSize == source_.size(),
                fmt::format("it has {} bytes, and should have {}", source_.size(), header.fileSize));
        return header;
    }

    template <class Record>
    std::vector<Record> takePayload(const layout::SectionHeader& section) {
        require(section.size % sizeof(Record) == 0, "a section does not hold whole records");
        std::vector<Record> records = takeRecords<Record>(section.size / sizeof(Record));
        require(checksumMatches(section.checksum, section.computeChecksum(std::as_bytes(std::span(records)))),
                "its directory fails its checksum");
        return records;
    }

    Layer& currentLayer() {
        require(!directory_.layers.empty(), "a layer's records come before the layer");
        return directory_.layers.back();
    }

    void readSection() {
        const layout::SectionHeader section = takeRecords<layout::SectionHeader>(1).front();
        if (section.tag == layout::kLayerTag) {
            addLayer({source_, takePayload<std::byte>(section)});
        } else if (section.tag == layout::kGrowsTag) {
            setLayerPlants(takePayload<layout::GrowsRecord>(section));
        } else if (section.tag == layout::kPlantTag) {
            require(directory_.plants.size() < kMaxPlants, "it has too many plants");
            directory_.plants.push_back(
                std::make_shared<Plant>(layout::decodePlant({source_, takePayload<std::byte>(section)})));
        } else if (section.tag == layout::kChunksTag) {
            currentLayer().chunks = takePayload<Chunk>(section);
        } else if (section.tag == layout::kNodesTag) {
            currentLayer().tree.nodes = takePayload<TreeNode>(section);
        } else if (section.tag == layout::kLeavesTag) {
            currentLayer().tree.leaves = takePayload<uint32_t>(section);
        } else if (section.tag == layout::kShardTag) {
            const std::vector<Shard> shard = takePayload<Shard>(section);
            require(shard.size() == 1 && shard[0].index >= 1 && shard[0].index <= shard[0].count,
                    "its shard number is out of range");
            directory_.shard = shard[0];
        } else if (section.tag == layout::kBudgetTag) {
            const std::vector<Budget> budget = takePayload<Budget>(section);
            require(budget.size() == 1, "its budget is not one record");
            directory_.budget = budget[0];
        } else if (section.tag == layout::kInputsTag) {
            directory_.shardInputs = takePayload<ShardInput>(section);
        } else if (section.tag == layout::kTileTag) {
            const std::vector<TilePlace> place = takePayload<TilePlace>(section);
            require(place.size() == 1 && place[0].size > 0 && std::isfinite(place[0].size),
                    "its place in its set is out of range");
            directory_.tile = place[0];
        } else {
            takePayload<std::byte>(section);
            if (section.required != 0)
                throw needsNewerReader("a kind of section that this version does not know");
        }
    }

    void setLayerPlants(std::span<const layout::GrowsRecord> records) {
        require(!records.empty() && records.size() <= kMaxLayerPlants && records.back().picksEnd == glsl::kPlantPicks &&
                    std::ranges::is_sorted(records, {}, &layout::GrowsRecord::picksEnd) &&
                    currentLayer().plants.empty(),
                "a layer's list of plants is out of range");
        for (glm::uvec2 picks(0); const auto [digest, picksEnd] : records) {
            picks = {picks.y, picksEnd};
            currentLayer().plants.push_back({digest, picks});
        }
    }

    [[nodiscard]] std::shared_ptr<const Plant> plantFor(uint64_t digest, const FindPlant& findPlant) const {
        if (const auto own = std::ranges::find(directory_.plants, digest, &Plant::digest);
            own != directory_.plants.end())
            return *own;
        require(directory_.tile.has_value(), "a layer grows a plant that the file does not hold");
        if (!findPlant)
            throw Error(std::string(kUnfinishedSetError), source_.name() + ": this tile's plants are kept in its set",
                        "Open the whole set, or the tile by its path in the set's folder.");
        return findPlant(digest);
    }

    void addLayer(layout::Payload payload) {
        const auto record = payload.take<layout::LayerRecord>();
        Layer layer;
        layer.latticeExponent = record.latticeExponent;
        layer.chunkBits = record.chunkBits;
        layer.salt = record.salt;
        layer.tuftBlades = record.tuftBlades;
        layer.hasColor = record.hasColor != 0;
        layer.pattern = {record.periodBits, {record.shiftU, record.shiftV}};
        layer.tree.topCount = record.topCount;
        const std::vector<float> look = payload.take<float>(record.lookFloats);
        for (const LookField& field : lookFields())
            for (size_t at = 0; at < field.components && field.slot + at < look.size(); ++at)
                field.in(layer.look)[at] = look[field.slot + at];
        layer.name = payload.takeString();
        for (uint32_t index = 0; index < record.settingCount; ++index) {
            std::string key = payload.takeString();
            layer.settings[std::move(key)] = payload.takeString();
        }
        checkInfo(layer);
        directory_.layers.push_back(std::move(layer));
    }

    void checkInfo(const LayerInfo& layer) const {
        require(directory_.layers.size() < kMaxLayers, "it has too many layers");
        for (const Layer& other : directory_.layers)
            require(other.name != layer.name, "two layers have the same name");
        require(layer.latticeExponent >= kMinLatticeExponent && layer.latticeExponent <= kMaxLatticeExponent &&
                    layer.chunkBits >= 0 && layer.chunkBits <= kMaxChunkBits,
                "a layer's grid is out of range");
        require(layer.pattern.periodBits <= (directory_.version > 1 ? kMaxPeriodBits : 0),
                "a layer's pattern is out of range");
        require(layer.tuftBlades >= 1 && layer.tuftBlades <= kMaxTuftBlades, "a layer's tuft size is out of range");
        for (const LookField& field : lookFields())
            for (const float value : field.in(layer.look))
                require(value >= field.min && value <= field.max, "a layer's look is out of range");
    }

    void checkChunks(const Layer& layer, uint64_t& dataEnd) const {
        require(layer.chunks.size() < UINT32_MAX / 2, "a layer has too many chunks");
        const Chunk* previous = nullptr;
        for (const Chunk& chunk : layer.chunks) {
            require(chunk.rootCount >= 1 && chunk.rootCount <= kMaxChunkRoots, "a chunk's root count is out of range");
            require(chunk.offset == dataEnd, "its chunks do not lie end to end");
            require(previous == nullptr || chunkPrecedes(previous->cell, chunk.cell), "its chunks are out of order");
            for (int axis = 0; axis < 3; ++axis)
                require(chunk.min[axis] <= chunk.max[axis] && chunk.max[axis] >> layer.chunkBits == 0,
                        "a chunk's bounds leave its cell");
            require(chunk.packedBytes == 0 ||
                        (layer.pattern.periodBits > 0 && chunk.packedBytes > packed::tableBytes(chunk.rootCount)),
                    "a packed chunk has no pattern, or is too short");
            dataEnd += chunkBytes(chunk, layer.hasColor);
            previous = &chunk;
        }
    }

    const ByteSource& source_;
    uint64_t position_ = 0;
    Directory directory_;
};

} // namespace

Error invalidFile(std::string_view name, std::string_view cause) {
    return {std::string(kInvalidFileError), fmt::format("{}: not a valid .grass file: {}", name, cause),
            "Copy the file again, or bake it again."};
}

Directory readDirectory(const ByteSource& source, const FindPlant& findPlant) {
    return DirectoryReader(source).read(findPlant);
}

} // namespace grassbake
