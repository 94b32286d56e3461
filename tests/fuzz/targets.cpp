#include "targets.h"

#include "common/grown_roots.h"
#include "common/plant_files.h"

#include <grassbake/writer.h>

#include <fmt/core.h>

#include <random>

namespace grassbake::fuzz {
namespace {

LayerInfo chooseLayer(Choices& choices, std::string name) {
    LayerInfo layer{.name = std::move(name)};
    layer.latticeExponent =
        kMinLatticeExponent + static_cast<int>(choices.below(kMaxLatticeExponent - kMinLatticeExponent + 1));
    layer.chunkBits = static_cast<int>(choices.below(kMaxChunkBits + 1));
    layer.tuftBlades = 1 + choices.below(kMaxTuftBlades);
    layer.hasColor = choices.below(2) == 1;
    for (uint32_t extremes = choices.below(4); extremes > 0; --extremes) {
        const LookField& field = lookFields()[choices.below(static_cast<uint32_t>(lookFields().size()))];
        std::ranges::fill(field.in(layer.look), choices.below(2) == 0 ? field.min : field.max);
    }
    return layer;
}

ChunkBatch chooseChunks(Choices& choices, const LayerInfo& layer) {
    std::map<glm::ivec3, uint32_t, decltype(&chunkPrecedes)> rootCounts(chunkPrecedes);
    for (uint32_t chunks = choices.below(8); chunks > 0; --chunks) {
        const auto cell = choices.take<glm::ivec3>();
        rootCounts[cell] = 1 + choices.take<uint16_t>() % (2048 / layer.tuftBlades);
    }
    ChunkBatch batch;
    std::minstd_rand random(choices.take<uint8_t>());
    const auto word = [&] { return static_cast<uint32_t>(random()); };
    for (const auto& [cell, count] : rootCounts) {
        std::vector<PackedRoot> roots(count);
        for (PackedRoot& root : roots)
            root = packRoot({.position = glm::uvec3{word(), word(), word()} % (1U << layer.chunkBits),
                             .normal = glm::uvec2{word(), word()} % 128U,
                             .size = word() % (glsl::kRootFullSize + 1)});
        batch.add(cell, roots, std::vector<PackedColor>(layer.hasColor ? count : 0, word()));
    }
    return batch;
}

} // namespace

void promise(bool kept, const char* what) {
    if (kept)
        return;
    fmt::print(stderr, "broken promise: {}\n", what);
    std::abort();
}

std::shared_ptr<MemoryFile> fileOf(std::string_view bytes) {
    const auto contents = std::as_bytes(std::span(bytes));
    return std::make_shared<MemoryFile>(std::vector(contents.begin(), contents.end()));
}

std::string textOf(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::shared_ptr<MemoryFile> grassFileOf(std::string_view input) {
    if (input.starts_with("\x89G"))
        return fileOf(input);
    auto file = std::make_shared<MemoryFile>();
    Writer writer(*file);
    Choices choices{input};
    for (const char* name : {"grass", "sedge"}) {
        const LayerInfo layer = chooseLayer(choices, name);
        writer.beginLayer(layer);
        writer.append(chooseChunks(choices, layer));
    }
    writer.finish();
    return file;
}

Seeds grassSeeds() {
    using namespace std::string_literals;
    const test::TestLayer grass{.roots = test::randomRoots(70, {1, 0, 1}, 4)};
    const test::TestLayer sedge{.info = {.name = "sedge", .tuftBlades = 3, .hasColor = true, .settings = {{"a", "b"}}},
                                .roots = test::randomRoots(12, {-9, 2, 3}, 14)};
    const LayerInfo packed{.name = "grass", .chunkBits = 12, .pattern = {14}};
    const std::string twoChunks = "\x0A\x0D\0\0\0\x02"s + "\0\0\0\0\0\0\0\0\0\0\0\0\xE8\x03"s + "\x01"s;
    return {textOf(test::writeGrass({grass, sedge})->bytes),
            textOf(test::writeGrass({test::layerOfTinyPlants(20)})->bytes),
            textOf(test::writeGrass({grass})->bytes),
            textOf(test::writeGrass({})->bytes),
            twoChunks + std::string(64, '\0'),
            textOf(test::packGrass(packed, test::growColumn(packed, {{{.roughness = 1}}}))->bytes)};
}

} // namespace grassbake::fuzz
