#include "by_hand.h"

#include "common/command.h"
#include "common/grown_roots.h"

#include <grassbake/reader.h>

#include <rapidcheck.h>

#include <random>
#include <set>

namespace grassbake::test {
namespace {

using by_hand::Root;
using testing::HasSubstr;
using testing::StartsWith;

const LayerInfo kColoured{.name = "clover", .chunkBits = 13, .hasColor = true, .pattern = {14, {4321, 60'000}}};

/// Ground that leaves its chunk, a floor under it, two walls, and displaced ground.
const std::vector<TestSheet> kEveryKind{
    {.threshold = 9000, .depth = 7600, .roughness = 2, .bareOneIn = 9, .combed = true},
    {.threshold = 3000},
    {.axis = 0, .roughness = 5, .combed = true},
    {.axis = 2, .bareOneIn = 2},
    {.depth = 20'000, .roughness = 1, .displaced = true}};

std::vector<Root> rootsOf(const Reader& file, const Layer& layer, const Chunk& chunk, uint32_t count = kMaxChunkRoots) {
    ChunkData data;
    file.read(layer, chunk, data, count);
    std::vector<Root> roots;
    for (size_t at = 0; at < data.roots.size(); ++at)
        roots.emplace_back(std::bit_cast<uint64_t>(data.roots[at]), layer.hasColor ? data.colors[at] : 0);
    return roots;
}

LayerInfo anyGrid() {
    const int chunkBits = *rc::gen::inRange(7, kMaxChunkBits + 1);
    const int periodBits = std::min(chunkBits + *rc::gen::element(-2, -1, 0, 1, 2, 6), kMaxPeriodBits);
    return {.name = "any",
            .chunkBits = chunkBits,
            .hasColor = *rc::gen::arbitrary<bool>(),
            .pattern = {periodBits, {*rc::gen::arbitrary<uint16_t>(), *rc::gen::arbitrary<uint16_t>()}}};
}

GrownRoots anyColumn(const LayerInfo& layer) {
    // Enough ranks for up to 1,000 roots a sheet.
    const auto mostRanks = static_cast<uint32_t>(
        std::min<double>(std::ldexp(1000, 2 * (layer.pattern.periodBits - layer.chunkBits)), kPatternPoints));
    std::vector<TestSheet> sheets(*rc::gen::inRange<size_t>(1, 5));
    for (TestSheet& sheet : sheets)
        sheet = {.axis = *rc::gen::element(1U, 1U, 0U, 2U),
                 .threshold = std::max(mostRanks >> *rc::gen::element(0, 0, 3, 7), 1U),
                 .depth = *rc::gen::inRange(0U, 40'000U),
                 .roughness = *rc::gen::element(0U, 1U, 4U, 14U),
                 .bareOneIn = *rc::gen::element(0U, 2U, 30U),
                 .displaced = *rc::gen::arbitrary<bool>(),
                 .combed = *rc::gen::arbitrary<bool>()};
    return growColumn(layer, sheets);
}

TEST(Packing, KeepsEveryRootAndIsNeverLargerThanPlain) {
    std::map<bool, int> chunksByPacking;
    EXPECT_TRUE(rc::check([&] {
        const LayerInfo info = anyGrid();
        const GrownRoots grown = anyColumn(info);
        std::map<int32_t, std::multiset<Root>> expected;
        for (size_t at = 0; at < grown.count; ++at)
            expected[grown.cellYs[at]].emplace(std::bit_cast<uint64_t>(grown.roots[at]),
                                               info.hasColor ? grown.colors[at] : 0);

        const Reader file(packGrass(info, grown));
        const Layer& layer = file.layers()[0];
        RC_ASSERT(layer.chunks.size() == expected.size());
        for (const Chunk& chunk : layer.chunks) {
            ChunkData scratch;
            file.validate(layer, chunk, scratch);
            const std::vector<Root> roots = rootsOf(file, layer, chunk);
            RC_ASSERT(std::multiset(roots.begin(), roots.end()) == expected[chunk.cell.y]);
            RC_ASSERT(chunkBytes(chunk, info.hasColor) <= chunkBytes({.rootCount = chunk.rootCount}, info.hasColor));
            const uint32_t count = *rc::gen::inRange(0U, chunk.rootCount);
            RC_ASSERT(std::ranges::equal(rootsOf(file, layer, chunk, count), std::span(roots).first(count)));
            ++chunksByPacking[chunk.packedBytes != 0];
        }
    }));
    EXPECT_GT(std::min(chunksByPacking[false], chunksByPacking[true]), 20) << "both kinds must be tried";
}

TEST(Packing, TheOrderOfGrowingChangesNoByte) {
    EXPECT_TRUE(rc::check([] {
        const LayerInfo layer = anyGrid();
        GrownRoots grown = anyColumn(layer);
        const std::vector<std::byte> before = packGrass(layer, grown)->bytes;
        grown.forEachArray(layer.hasColor, [](auto& array) { std::ranges::shuffle(array, std::mt19937(1)); });
        RC_ASSERT((packGrass(layer, grown)->bytes == before));
    }));
}

TEST(Packing, APrefixThinsDenseAndSparseGroundAlike) {
    const Reader file(packGrass(kColoured, growColumn(kColoured, {{{.threshold = 60'000}}})));
    const Layer& layer = file.layers()[0];
    const auto shareInDenseHalf = [&](uint32_t count) {
        const std::vector<Root> roots = rootsOf(file, layer, layer.chunks.at(0), count);
        const auto dense = std::ranges::count_if(roots, [](Root root) { return root.first % 16384 < 4096; });
        return static_cast<double>(dense) / static_cast<double>(roots.size());
    };
    for (const uint32_t count : {200U, 700U, 1500U, 5000U, kMaxChunkRoots})
        EXPECT_NEAR(shareInDenseHalf(count), 7.0 / 12, 0.025) << count;
}

TEST(Packing, SmoothBearingsCostAFewBitsARoot) {
    const auto bitsOf = [](bool combed) {
        const GrownRoots grown = growColumn(kColoured, {{{.threshold = 60'000, .combed = combed}}});
        return 8.0 * static_cast<double>(packGrass(kColoured, grown)->size()) / static_cast<double>(grown.count);
    };
    EXPECT_THAT(bitsOf(true) - bitsOf(false), testing::AllOf(testing::Gt(1), testing::Lt(5.5)));
}

/// Counts the bytes that are read.
struct MeteredFile final : ByteSource {
    explicit MeteredFile(std::shared_ptr<MemoryFile> bytes) : file(std::move(bytes)) {}
    [[nodiscard]] std::string name() const override { return "metered"; }
    [[nodiscard]] uint64_t size() const override { return file->size(); }
    void read(uint64_t offset, std::span<std::byte> out) const override {
        bytesRead += out.size();
        file->read(offset, out);
    }

    std::shared_ptr<MemoryFile> file;
    mutable size_t bytesRead = 0;
};

TEST(Packing, AFarChunkCostsFewerBytesThanPlainAndReadsWhenTheRestIsDamaged) {
    const auto source = std::make_shared<MeteredFile>(
        packGrass(kColoured, growColumn(kColoured, {{{.threshold = 60'000, .roughness = 2}}})));
    const Reader file(source);
    const Layer& layer = file.layers()[0];
    const Chunk& chunk = layer.chunks.at(0);
    ASSERT_GT(chunk.rootCount, 10'000U);
    source->file->bytes[chunk.offset + chunk.packedBytes - 1] ^= std::byte{1};

    source->bytesRead = 0;
    EXPECT_EQ(rootsOf(file, layer, chunk, 64).size(), 64U);
    EXPECT_LT(source->bytesRead, blockCount(chunk.rootCount) * 8 + 64 * 12);
    EXPECT_EQ(rootsOf(file, layer, chunk, 4096).size(), 4096U);
    EXPECT_THAT(errorOf([&] { return rootsOf(file, layer, chunk); }), HasSubstr("fails its checksum"));
}

TEST(Packing, EveryFlippedBitIsFound) {
    const std::vector<std::byte> good = packGrass(kColoured, growColumn(kColoured, {{{.roughness = 1}}}))->bytes;
    const auto readAll = [](const std::vector<std::byte>& bytes) {
        const Reader file(std::make_shared<MemoryFile>(bytes));
        return rootsOf(file, file.layers()[0], file.layers()[0].chunks.at(0));
    };
    ASSERT_GT(readAll(good).size() * 8, good.size()) << "it must be packed";
    for (size_t at = 0; at < good.size(); ++at) {
        std::vector<std::byte> bad = good;
        bad[at] ^= std::byte{1} << (at % 8);
        ASSERT_THAT(errorOf([&] { return readAll(bad); }), StartsWith("grass-invalid")) << "flip at " << at;
    }
}

TEST(Packing, EqualBytesOnAnotherPatternHaveAnotherChecksum) {
    const auto bytes = packGrass(kColoured, growColumn(kColoured, kEveryKind));
    const Reader file(bytes);
    LayerInfo shifted = kColoured;
    ++shifted.pattern.shift.x;
    auto copy = std::make_shared<MemoryFile>();
    Writer writer(*copy);
    writer.beginLayer(shifted);
    std::vector<std::byte> buffer;
    writer.append(file.layers()[0].chunks, file.readStored(kColoured, file.layers()[0].chunks, buffer));
    writer.finish();
    const Reader other(copy);
    EXPECT_THAT(errorOf([&] { return rootsOf(other, other.layers()[0], other.layers()[0].chunks[0]); }),
                HasSubstr("fails its checksum"));
}

TEST(ReaderByHand, MakesTheSamePattern) {
    ASSERT_EQ(by_hand::pattern().size(), kPatternPoints);
    for (uint32_t rank = 0; rank < kPatternPoints; ++rank)
        ASSERT_EQ(patternPoint({.periodBits = 12}, rank),
                  glm::uvec2(by_hand::pattern()[rank].u, by_hand::pattern()[rank].v));
}

void expectSameByHand(const std::shared_ptr<MemoryFile>& bytes, size_t leastChunks) {
    const Reader file(bytes);
    std::vector<std::vector<Root>> expected;
    for (const Layer& layer : file.layers())
        for (const Chunk& chunk : layer.chunks)
            if (chunk.packedBytes != 0)
                expected.push_back(rootsOf(file, layer, chunk));
    EXPECT_GE(expected.size(), leastChunks);
    EXPECT_TRUE(by_hand::packedChunks(bytes->bytes) == expected);
}

TEST(ReaderByHand, GetsTheSameRootsInTheSameOrder) {
    expectSameByHand(packGrass(kColoured, growColumn(kColoured, kEveryKind)), 3);
    const LayerInfo severalPeriods{.name = "moss", .chunkBits = 14, .pattern = {13, {7, 9}}};
    expectSameByHand(packGrass(severalPeriods, growColumn(severalPeriods, {{{.roughness = 7}, {.axis = 2}}})), 1);

    const TempFolder folder;
    ASSERT_EQ(runGrassbake(folder, {"bake", MEADOW_RECIPE, "-o", "meadow.grass"}).status, 0);
    const std::string meadow = readText(folder / "meadow.grass");
    const auto bytes = std::as_bytes(std::span(meadow));
    expectSameByHand(std::make_shared<MemoryFile>(std::vector(bytes.begin(), bytes.end())), 80);
}

} // namespace
} // namespace grassbake::test
