#include "cpu_pool.h"

#include "common/files.h"

#include <grassbake/writer.h>

#include <atomic>

namespace grassbake::test {
namespace {

/// A row of ten tiles of 64 m along X, in memory, with 500 roots each. It counts the files that are open.
class Pak {
public:
    Pak() {
        for (int x = 0; x < 10; ++x) {
            const Reader plain(writeGrass({{.roots = randomRoots(500, {64 * x, 0, 0}, 63)}}));
            const Layer& layer = plain.layers()[0];
            MemoryFile tile;
            Writer writer(tile);
            std::vector<std::byte> buffer;
            writer.beginLayer(layer);
            writer.append(layer.chunks, plain.readStored(layer, layer.chunks, buffer));
            writer.setTile({{x, 0}, 64});
            writer.finish();
            files_[names_.emplace_back(tileFileName({x, 0}))] = tile.bytes;
        }
        names_.emplace_back("readme.txt");
    }

    [[nodiscard]] TileSet set() {
        return {"world", names_, [this](const std::string& name) {
                    if (name == "x5_z0.grass" && fifthFails)
                        throw std::runtime_error("the disc is scratched");
                    ++open;
                    return std::shared_ptr<const ByteSource>(new BorrowedBytes(files_.at(name), name),
                                                             [this](const ByteSource* file) {
                                                                 --open;
                                                                 delete file;
                                                             });
                }};
    }

    std::atomic<int> open = 0;
    std::atomic<bool> fifthFails = false;

private:
    std::vector<std::string> names_;
    std::map<std::string, std::vector<std::byte>> files_;
};

/// In the middle of a tile, from where its two neighbours are in range too.
Focus focusOnTile(int x) {
    return {.eye = {64 * x + 32, 2, 32}, .detail = {.fadeStart = 80, .fadeEnd = 90, .bladePixels = 0}};
}

TEST(StreamedSets, HoldOpenOnlyTheTilesNearTheEye) {
    Pak pak;
    CpuPool pool;
    const TileId world = pool.streamer.add(pak.set());
    EXPECT_EQ(pak.open, 0);
    for (const int x : {2, 7, 3}) {
        pool.settle(focusOnTile(x));
        EXPECT_EQ(pak.open, 3) << x;
        EXPECT_EQ(pool.streamer.storedBlades(), 1500U);
        EXPECT_GT(pool.last.residentBlades, 1300U);
        EXPECT_EQ(pool.wrongRoots(), 0U);
    }

    pool.uploadedPages = 0;
    pool.streamer.replace(world, pak.set());
    Look look = defaultLook();
    look.height = 2;
    pool.streamer.setLook(world, 0, look);
    pool.settle(focusOnTile(3));
    EXPECT_EQ(pool.uploadedPages, 0U);
    for (const Delivery::TileLayer& layer : pool.last.layers)
        EXPECT_EQ(layer.tile->looks[0].height, 2);

    pool.streamer.remove(world);
    pool.settle(focusOnTile(3));
    EXPECT_EQ(pak.open, 0);
}

TEST(StreamedSets, ATileThatFailsToOpenIsReportedOnceAndComesBack) {
    Pak pak;
    CpuPool pool;
    pak.fifthFails = true;
    pool.streamer.add(pak.set());
    pool.settle(focusOnTile(5));
    pool.settle(focusOnTile(5));
    const std::vector<Error> errors = pool.streamer.takeErrors();
    ASSERT_EQ(errors.size(), 1U);
    EXPECT_THAT(errors[0].what(), testing::HasSubstr("scratched"));
    EXPECT_EQ(pool.streamer.storedBlades(), 1000U);

    pak.fifthFails = false;
    pool.settle(focusOnTile(5));
    EXPECT_EQ(pool.streamer.storedBlades(), 1500U);
    EXPECT_GT(pool.last.residentBlades, 1300U);
}

TEST(StreamedSets, ACutFindsGrassInTilesThatAreNotOpen) {
    Pak pak;
    CpuPool pool;
    pool.streamer.add(pak.set());
    pool.settle(focusOnTile(1));
    for (const double x : {100.0, 500.0})
        EXPECT_FALSE(pool.streamer.grassWithin({x, 0, 30}, 5).empty()) << x;
    EXPECT_TRUE(pool.streamer.grassWithin({900, 0, 30}, 5).empty());
    EXPECT_EQ(pak.open, 3);
}

} // namespace
} // namespace grassbake::test
