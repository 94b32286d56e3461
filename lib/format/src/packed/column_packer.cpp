#include "layout.h"
#include "sheet_packer.h"
#include "vectorised.h"

#include <grassbake/reader.h>

namespace grassbake {
namespace {

/// The roots of a chunk that may share a sheet, by a key of no other meaning.
using SheetGroups = std::map<uint32_t, packed::Members>;

/// Roots share a key if they have one axis and, where a large chunk holds several periods, lie in one of them.
/// Sets `starts` to 1 where a root's key or chunk is not that of the root before, and else to 0.
GRASSBAKE_VECTORISED void findKeys(const GrownRoots& grown, int periodBits, uint32_t* __restrict keys,
                                   uint8_t* __restrict starts) {
    const size_t count = grown.count;
    const PackedRoot* const roots = grown.roots.data();
    const uint32_t* const sources = grown.sources.data();
    const int32_t* const cellYs = grown.cellYs.data();
    for (size_t index = 0; index < count; ++index) {
        const uint32_t axis = sources[index] >> kRankBits;
        const glm::uvec3 seen = packed::turned(glsl::rootPosition(roots[index]), axis);
        keys[index] = axis << 2 * kMaxChunkBits | seen.y >> periodBits << kMaxChunkBits | seen.x >> periodBits;
    }
    for (size_t index = 1; index < count; ++index)
        starts[index] =
            ((keys[index] ^ keys[index - 1]) | static_cast<uint32_t>(cellYs[index] ^ cellYs[index - 1])) != 0;
}

void addPlain(glm::ivec3 cell, const GrownRoots& grown, const SheetGroups& groups, ChunkBatch& out) {
    std::vector<uint32_t> indices;
    for (const auto& [key, members] : groups)
        members.forEach([&](uint32_t index) { indices.push_back(index); });
    std::ranges::sort(indices, {}, [&](uint32_t index) {
        const auto rank = static_cast<float>(grown.sources[index] % kPatternPoints) + 0.5F;
        return std::pair(rank / grown.thresholds[index], grown.tieBreak(index));
    });
    ChunkData data;
    for (const uint32_t index : indices) {
        data.roots.push_back(grown.roots[index]);
        if (!grown.colors.empty())
            data.colors.push_back(grown.colors[index]);
    }
    out.add(cell, data.roots, data.colors);
}

} // namespace

class ColumnPacker::State {
public:
    explicit State(const LayerInfo& layer) : layer_(layer), sheets_(layer) {}

    /// By their cell's Y. One triangle's roots mostly go together, so the runs are long.
    [[nodiscard]] std::map<int32_t, SheetGroups> sortIntoChunks(const GrownRoots& grown) {
        uint32_t* const keys = keys_.reserve(grown.count);
        uint8_t* const starts = starts_.reserve(grown.count);
        findKeys(grown, layer_.pattern.periodBits, keys, starts);
        starts[grown.count] = 1;
        std::map<int32_t, SheetGroups> chunks;
        for (uint32_t first = 0, end = 0; first < grown.count; first = end) {
            end = static_cast<uint32_t>(static_cast<uint8_t*>(std::memchr(starts + first + 1, 1, grown.count - first)) -
                                        starts);
            chunks[grown.cellYs[first]][keys[first]].runs.push_back({first, end});
        }
        return chunks;
    }

    void addChunk(glm::ivec3 cell, const GrownRoots& grown, const SheetGroups& groups, ChunkBatch& out) {
        Chunk chunk{.cell = cell};
        for (const auto& [key, members] : groups)
            for (const auto [first, end] : members.runs)
                layout::includeRoots({&grown.roots[first], end - first}, chunk);
        sheets_.begin(chunk.rootCount);
        for (const auto& [key, members] : groups)
            sheets_.add(grown, members);
        const std::span<const std::byte> bytes = sheets_.finish();
        if (bytes.size() >= std::min(chunkBytes(chunk, layer_.hasColor), kPackedBytesLimit)) {
            addPlain(cell, grown, groups, out);
            return;
        }
        chunk.checksum = packed::tableChecksum(layer_, bytes.first(packed::tableBytes(chunk.rootCount)));
        chunk.packedBytes = bytes.size() % kPackedBytesLimit;
        out.add(chunk, bytes);
    }

private:
    const LayerInfo& layer_;
    packed::SheetPacker sheets_;
    packed::Scratch<uint32_t> keys_;
    packed::Scratch<uint8_t> starts_;
};

ColumnPacker::ColumnPacker(const LayerInfo& layer) : state_(std::make_unique<State>(layer)) {}

ColumnPacker::~ColumnPacker() = default;

std::shared_ptr<const void> ColumnPacker::holdTables(const PatternPlacement& pattern) {
    return PatternCurve::shared(pattern.shift);
}

void ColumnPacker::add(glm::ivec2 column, const GrownRoots& grown, ChunkBatch& out) {
    for (const auto& [cellY, groups] : state_->sortIntoChunks(grown))
        state_->addChunk({column.x, cellY, column.y}, grown, groups, out);
}

} // namespace grassbake
