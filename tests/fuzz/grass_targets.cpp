// .grass files, through the C++ reader and through the C API.

#include "targets.h"

#include "base/checksum.h"
#include "common/grown_roots.h"
#include "diff/diff.h"

#include <grassbake/blade.h>
#include <grassbake/c_api.h>
#include <grassbake/merge.h>
#include <grassbake/tree.h>

#include <tbb/task_arena.h>

namespace grassbake::fuzz {
namespace {

void decodeLayer(const Reader& file, const Layer& layer) {
    uint64_t roots = 0;
    ChunkData data;
    const auto decode = [&](uint32_t index) {
        const Chunk& chunk = layer.chunks[index];
        roots += chunk.rootCount;
        file.read(layer, chunk, data, 1 + 64 / layer.tuftBlades);
        std::vector<ColoredBlade> blades(data.roots.size() * layer.tuftBlades);
        decodeBlades(layer, chunk, data.roots, data.colors, blades);
        for (const ColoredBlade& blade : blades)
            promise(std::isfinite(blade.base.x + blade.base.y + blade.base.z + blade.up.y + blade.facing.y +
                                  blade.color.g + blade.height + blade.width + blade.forward),
                    "a blade is finite");
    };
    queryTree(
        layer, [](const WorldBox& box, uint32_t) { return !box.empty(); }, decode);
    promise(roots == layer.rootCount(), "the tree leads to every root once");
}

void compareWithSeed(const Reader& file, const DiffOptions& options) {
    static const Reader kSeed(fileOf(grassSeeds().front()));
    static tbb::task_arena oneThread(1);
    const DiffReport report = oneThread.execute([&] { return diffGrass(kSeed, file, options); });
    promise(report.bladesBefore + report.counts.added == report.bladesAfter + report.counts.removed,
            "a diff accounts for every blade");
}

void runGrass(std::string_view input) {
    const Reader file(grassFileOf(input));
    for (const Layer& layer : file.layers())
        decodeLayer(file, layer);
    // Readers that do not validate meet roots outside their chunk's bounds, so this comes first.
    // A change map costs as much as hundreds of runs.
    compareWithSeed(file, {.tolerance = input.size() % 2 == 0 ? 0 : 0.01,
                           .map = checksum(std::as_bytes(std::span(input))) % 512 == 0});
    ChunkData scratch;
    for (const Layer& layer : file.layers())
        for (const Chunk& chunk : layer.chunks)
            file.validate(layer, chunk, scratch);
    if (MemoryFile merged; file.directory().shard)
        mergeShards({&file, 1}, merged);
}

const LayerInfo kPackedLayer{.name = "grass", .chunkBits = 12, .hasColor = true, .pattern = {14}};

/// A packed chunk's record, and then its data.
Seeds packedSeeds() {
    Seeds seeds;
    for (const std::vector<test::TestSheet>& sheets : std::vector<std::vector<test::TestSheet>>{
             {{.threshold = 500}},
             {{.threshold = 20'000, .bareOneIn = 5}},
             {{.roughness = 2}, {.axis = 0}, {.axis = 2, .roughness = 9}, {.displaced = true}}}) {
        const auto file = test::packGrass(kPackedLayer, test::growColumn(kPackedLayer, sheets));
        const Chunk chunk = Reader(file).layers()[0].chunks.at(0);
        seeds.push_back(textOf(std::as_bytes(std::span(&chunk, 1))) +
                        textOf(std::span(file->bytes).subspan(chunk.offset, chunk.packedBytes)));
    }
    return seeds;
}

/// Puts a sound file around the chunk, so that every change reaches the unpacker.
void runPacked(std::string_view input) {
    static const Reader kKeepsTheCurve(test::packGrass(kPackedLayer, {}));
    if (input.size() <= sizeof(Chunk)) // it would be plain
        return;
    Choices choices{input};
    const auto given = choices.take<Chunk>();
    const auto data = std::as_bytes(std::span(input.substr(sizeof(Chunk))));
    Chunk chunk{.rootCount = given.rootCount, .checksum = given.checksum};
    chunk.packedBytes = data.size() % kPackedBytesLimit;
    const auto bytes = std::make_shared<MemoryFile>();
    Writer writer(*bytes);
    writer.beginLayer(kPackedLayer);
    writer.append({&chunk, 1}, data);
    writer.finish();

    const Reader file(bytes);
    const Layer& layer = file.layers()[0];
    ChunkData prefix;
    ChunkData whole;
    const uint32_t count = std::min<uint32_t>(given.min.x, chunk.rootCount);
    file.read(layer, layer.chunks[0], prefix, count);
    file.read(layer, layer.chunks[0], whole);
    promise(whole.roots.size() == chunk.rootCount && whole.colors.size() == chunk.rootCount, "every root is read");
    promise(std::ranges::equal(prefix.roots, std::span(whole.roots).first(count)), "a prefix is one of the whole");
}

void readLayerFromC(const GrassbakeFile* file, uint32_t index, uint32_t capacity) {
    GrassbakeLayer layer;
    promise(grassbakeGetLayer(file, index, &layer) == GRASSBAKE_OK, "every layer can be had");
    std::vector<uint32_t> found(std::min(capacity, layer.chunkCount));
    const auto room = static_cast<uint32_t>(found.size());
    uint32_t count = 0;
    grassbakeQueryBox(file, index, &layer.bounds, found.data(), room, &count);
    promise(count == layer.chunkCount, "a layer's bounds touch all of its chunks");
    const GrassbakePlane plane{{1, -0.5, 0}, -3};
    grassbakeQueryFrustum(file, index, &plane, 1, found.data(), room, &count);
    promise(count <= layer.chunkCount, "a frustum holds no more chunks than there are");

    std::vector<GrassbakeBlade> blades(capacity);
    for (uint32_t number = 0; number <= layer.chunkCount; ++number) {
        GrassbakeChunk chunk;
        const GrassbakeStatus status = grassbakeGetChunk(file, index, number, &chunk);
        promise(status == (number < layer.chunkCount ? GRASSBAKE_OK : GRASSBAKE_BAD_ARGUMENT), "indices are checked");
        promise(chunk.bladeCount <= layer.maxChunkBlades, "maxChunkBlades holds any chunk");
        if (grassbakeDecode(file, index, number, blades.data(), capacity, &count) == GRASSBAKE_OK)
            promise(count == std::min(capacity, chunk.bladeCount), "a decode gives all that fits");
    }
}

void runCApi(std::string_view input) {
    const std::vector<std::byte> bytes = grassFileOf(input)->bytes;
    GrassbakeFile* file = nullptr;
    const GrassbakeStatus status = grassbakeOpenMemory(bytes.data(), bytes.size(), &file);
    promise(status == GRASSBAKE_OK || status == GRASSBAKE_INVALID_FILE || status == GRASSBAKE_TOO_NEW,
            "a file opens, is invalid or is too new");
    promise((status == GRASSBAKE_OK) == (file != nullptr), "only success gives a file");
    for (uint32_t layer = 0; layer < grassbakeLayerCount(file); ++layer)
        readLayerFromC(file, layer, static_cast<uint32_t>(input.size() % 131));
    grassbakeClose(file);
}

} // namespace

const Target kGrassTarget{"grass", grassSeeds, runGrass};
const Target kPackedTarget{"packed", packedSeeds, runPacked};
const Target kCApiTarget{"c_api", grassSeeds, runCApi};

} // namespace grassbake::fuzz
