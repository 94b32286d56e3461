#include "common/files.h"
#include "common/grass_files.h"

#include <grassbake/merge.h>
#include <grassbake/writer.h>

#include <rapidcheck.h>

namespace grassbake::test {
namespace {

std::shared_ptr<MemoryFile> wholeBake(size_t roots = 3000, uint32_t seed = 1) {
    return writeGrass(
        {{.info = {.name = "rye", .hasColor = true}, .roots = randomRoots(roots, {-20, 0, -20}, 40, seed)},
         {.info = {.name = "bare"}},
         {.info = {.name = "moss", .chunkBits = 10}, .roots = randomRoots(roots / 9, {0, 0, 0}, 5, seed)}});
}

/// Holds each layer's chunks from share `from` of them up to share `to`.
std::shared_ptr<MemoryFile> cutShard(const Reader& whole, Shard shard, double from, double to) {
    auto file = std::make_shared<MemoryFile>();
    Writer writer(*file);
    for (const Layer& layer : whole.layers()) {
        const auto at = [&](double share) {
            return static_cast<size_t>(share * static_cast<double>(layer.chunks.size()));
        };
        ChunkBatch batch;
        ChunkData data;
        for (size_t index = at(from); index < at(to); ++index) {
            whole.read(layer, layer.chunks[index], data);
            batch.add(layer.chunks[index].cell, data.roots, data.colors);
        }
        writer.beginLayer(static_cast<const LayerInfo&>(layer));
        writer.append(batch);
    }
    writer.finish(shard);
    return file;
}

std::string mergeError(const std::vector<Reader>& shards) {
    MemoryFile merged;
    return errorOf([&] { return mergeShards(shards, merged); });
}

TEST(Merge, ShardsInAnyOrderMergeToTheWhole) {
    EXPECT_TRUE(rc::check([] {
        const auto whole = wholeBake(*rc::gen::inRange<size_t>(0, 600), *rc::gen::arbitrary<uint32_t>());
        auto cuts = *rc::gen::container<std::vector<int>>(*rc::gen::inRange<size_t>(0, 6),
                                                          rc::gen::resize(100, rc::gen::inRange(0, 17)));
        cuts.insert(cuts.end(), {0, 16});
        std::ranges::sort(cuts);
        const auto count = static_cast<uint32_t>(cuts.size() - 1);
        std::vector<Reader> shards;
        for (uint32_t index = 1; index <= count; ++index)
            shards.emplace(shards.begin() + *rc::gen::inRange<uint32_t>(0, index),
                           cutShard(Reader(whole), {index, count, 7}, cuts[index - 1] / 16.0, cuts[index] / 16.0));
        MemoryFile merged;
        mergeShards(shards, merged);
        RC_ASSERT_FALSE(merged.bytes != whole->bytes);
    }));
}

TEST(Merge, RefusesPartsThatDoNotMakeOneBake) {
    using testing::HasSubstr;
    const Reader whole(wholeBake());
    const Reader first(cutShard(whole, {1, 2, 7}, 0, 0.5));
    const auto with = [&](Shard shard, double from) {
        return mergeError({first, Reader(cutShard(whole, shard, from, 1))});
    };

    EXPECT_EQ(with({2, 2, 7}, 0.5), "no error");
    EXPECT_THAT(mergeError({first}), HasSubstr("shard 2/2 of this bake is missing"));
    EXPECT_THAT(mergeError({first, first}), HasSubstr("shard-repeated"));
    EXPECT_THAT(mergeError({first, whole}), HasSubstr("shard-expected"));
    EXPECT_THAT(with({2, 3, 7}, 0.5), HasSubstr("one of 3 shards, not of 2"));
    EXPECT_THAT(with({2, 2, 8}, 0.5), HasSubstr("inputs or settings differ"));
    EXPECT_THAT(with({2, 2, 7}, 0.25), HasSubstr("the same ground"));
    EXPECT_THAT(mergeError({first, Reader(cutShard(Reader(writeGrass({{}})), {2, 2, 7}, 0, 1))}),
                HasSubstr("inputs or settings differ"));
}

TEST(Merge, DoesNotCopyDamage) {
    const auto shard = cutShard(Reader(wholeBake()), {1, 1, 7}, 0, 1);
    const Reader file(shard);
    const Chunk& chunk = file.layers()[0].chunks[9];
    for (const uint64_t byte : {uint64_t{0}, uint64_t{100}, chunkBytes(chunk, true) - 1}) {
        shard->bytes[chunk.offset + byte] ^= std::byte{1};
        EXPECT_THAT(mergeError({file}), testing::HasSubstr("fails its checksum")) << byte;
        shard->bytes[chunk.offset + byte] ^= std::byte{1};
    }
}

} // namespace
} // namespace grassbake::test
