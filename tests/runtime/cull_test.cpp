#include "stage.h"

#include <grassbake/writer.h>

#include <glm/ext/matrix_transform.hpp>

#include <random>
#include <set>

namespace grassbake::test {
namespace {

using Cull = Stage;
using Thinning = Stage;

TEST_F(Cull, DrawsEachBladeOnceWhateverTheirNumber) {
    shot.camera = {{4, 20, 4}, {4, 0, 4}};
    for (const uint32_t count : {0U, 1U, 65U, 65'537U}) {
        const TileId tile = plant({{.roots = randomRoots(count, {0, 0, 0}, 8)}});
        const std::vector<PosedBlade> found = blades();
        std::vector<bool> seen(count);
        for (const PosedBlade& blade : found)
            seen.at(blade.index) = true;
        EXPECT_EQ(found.size(), count);
        EXPECT_EQ(std::ranges::count(seen, true), count);
        grass.tiles().remove(tile);
    }
}

TEST_F(Cull, DrawsByLodAndThenInBandsFromNearToFarEachFromLeftToRight) {
    plant({{.roots = randomRoots(2000, {0, 0, 0}, 8)}});
    shot.camera = {{4, 2, 10}, {4, 2, 0}};
    shot.detail.segmentPixels = 3;
    const std::vector<PosedBlade> found = blades();
    ASSERT_GT(found.size(), 1300U);
    ASSERT_LT(found.front().lod, found.back().lod);
    const auto across = [](const PosedBlade& blade) { return blade.base.x / -blade.base.z; };
    size_t stepsLeft = 0;
    for (size_t at = 1; at < found.size(); ++at) {
        const PosedBlade& last = found[at - 1];
        ASSERT_LE(last.lod, found[at].lod);
        ASSERT_TRUE(last.lod < found[at].lod || glm::length(last.base) < 1.2F * glm::length(found[at].base));
        stepsLeft += across(found[at]) < across(last) - 0.01F ? 1U : 0U;
    }
    EXPECT_LT(stepsLeft, 25U);
}

TEST_F(Cull, StatisticsFallToNothingWhenNoChunkIsInSight) {
    plant({lawn()});
    for (int frame = 0; frame < 2; ++frame)
        EXPECT_GT(drawn().drawnBlades, 0U);
    shot.camera = {{0, 30, 0}, {0, 60, 1}};
    for (int frame = 0; frame < 2; ++frame) {
        preview.draw(shot);
        EXPECT_EQ(grass.statistics().views[0].drawnBlades, 0U);
    }
}

TEST_F(Cull, CountsMillionsOfBladesAndKeepsTheNearestWhenTheOutputFills) {
    plant({{{.name = "tufts", .tuftBlades = 64}, randomRoots(70'000, {0, 0, 0}, 64)}});
    shot.camera = {{2, 2, 2}, {30, 0, 30}};
    shot.finestLod = 3;
    shot.culling = false;
    const std::vector<PosedBlade> found = blades();
    EXPECT_EQ(found.size(), kCapacity);
    EXPECT_EQ(grass.statistics().views[0].droppedBlades, 70'000U * 64 - kCapacity);
    EXPECT_EQ(found.front().cell, glm::ivec3(0));
    EXPECT_LE(glm::length(found.back().base), 20);
}

TEST_F(Cull, AFullViewThinsUntilItFits) {
    plant({{{.name = "tufts", .tuftBlades = 64}, lawn().roots}});
    shot.detail.bladePixels = 0.1F;
    const ViewStatistics view = drawn();
    EXPECT_EQ(view.droppedBlades, 0U);
    EXPECT_GT(view.drawnBlades, kCapacity / 2);
    EXPECT_LT(grass.statistics().detailScale, 1);
}

TEST_F(Cull, TheDepthPyramidRemovesHiddenBladesAndNoPixel) {
    plant({lawn()});
    preview.setGround(
        squareGround({-5, 0, -3}, 6, glm::rotate(glm::translate(glm::dmat4(1), {0, 1, 3}), 1.4, {1, 0, 0})));
    shot.wind.strength = 3;
    const Image occluded = picture();
    const uint32_t fewer = grass.statistics().views[0].drawnBlades;
    shot.occlusion = false;
    EXPECT_EQ(differingPixels(occluded, picture()), 0U);
    EXPECT_LT(fewer, 0.8 * grass.statistics().views[0].drawnBlades);
}

TEST_F(Cull, TheSunsViewTakesBladesBehindTheCameraThatCastIntoItsView) {
    plant({lawn()});
    const GroundPart ground = squareGround({-8, 0, -8}, 16);
    preview.setGround(ground);
    shot.camera = {{0, 1.5, 0}, {0, 0, -2}, 20};
    shot.shadows = true;
    shot.light.toSun = {0, 0.4, 0.9};
    const Image shadowed = picture();
    const std::vector<PosedBlade> casters = readPosedBlades(grass, 1);
    EXPECT_GT(std::ranges::count_if(casters, [](const PosedBlade& blade) { return blade.base.z > 0; }), 5);
    shot.shadows = false;
    EXPECT_GT(differingPixels(shadowed, picture(), 10), shadowed.pixelCount() / 10);
}

TEST_F(Cull, RootsOfAnyBitsDrawSafely) {
    const auto file = std::make_shared<MemoryFile>();
    std::mt19937 random(1);
    std::vector<PackedRoot> roots(3000);
    for (PackedRoot& root : roots)
        root = {random(), random()};
    Writer writer(*file);
    for (const int exponent : {kMinLatticeExponent, -10, kMaxLatticeExponent}) {
        ChunkBatch batch;
        for (const int cell : {INT32_MIN, 0, INT32_MAX})
            batch.add(glm::ivec3(cell), roots);
        std::vector<Chunk> chunks(batch.chunks().begin(), batch.chunks().end());
        for (Chunk& chunk : chunks)
            chunk.min = chunk.max = {0, 0, 0};
        LayerInfo layer{.name = std::to_string(exponent), .latticeExponent = exponent, .chunkBits = 0, .tuftBlades = 3};
        for (const LookField& field : lookFields())
            std::ranges::fill(field.in(layer.look), exponent < -10   ? field.min
                                                    : exponent > -10 ? field.max
                                                                     : field.in(layer.look)[0]);
        writer.beginLayer(layer);
        writer.append(chunks, batch.bytes());
    }
    writer.finish();
    grass.tiles().add(Reader(file));
    grass.cut({.radius = 10});
    shot.camera = {{-3, 3, -3}, {8, 8, 8}};
    shot.culling = false;
    const ViewStatistics view = drawn();
    EXPECT_GT(view.drawnBlades, 3000U);
    EXPECT_LE(view.drawnBlades, 3U * 9000);
}

TEST_F(Thinning, KeepsTheCoverageWithFarFewerBladesOnEveryLod) {
    plant({{{.name = "tufts", .tuftBlades = 4}, randomRoots(15'000, {-30, 0, -55}, 60)}});
    preview.resize({480, 270});
    shot.camera = {{0, 1.7, 0}, {0, 0, -6}};
    shot.debugView = DebugView::Mask;
    shot.detail.segmentPixels = 4;
    const double everyBlade = meanColor(picture()).r;
    const uint32_t all = grass.statistics().views[0].drawnBlades;
    shot.detail.bladePixels = 2;
    EXPECT_NEAR(meanColor(picture()).r / everyBlade, 1, 0.05);

    const std::vector<PosedBlade> thinned = readPosedBlades(grass);
    EXPECT_LT(thinned.size(), all / 5);
    for (uint32_t lod = 0; lod < glsl::kLodCount; ++lod)
        EXPECT_GT(std::ranges::count(thinned, lod, &PosedBlade::lod), 0) << lod;
}

TEST_F(Thinning, ThousandsOfSmallTilesCoverWhatOneFileDoesFromNearAndFar) {
    constexpr int kAcross = 48;
    std::vector<TestLayer> whole(4);
    std::vector<std::shared_ptr<MemoryFile>> tiles;
    for (uint32_t tile = 0; tile < kAcross * kAcross; ++tile) {
        std::vector<TestLayer> layers(4);
        for (uint32_t index = 0; index < 4; ++index) {
            layers[index] = {{.name = std::to_string(index)},
                             randomRoots(6, glm::uvec3(tile % kAcross, 0, tile / kAcross), 1, 4 * tile + index)};
            whole[index].info = layers[index].info;
            std::ranges::copy(layers[index].roots, std::back_inserter(whole[index].roots));
        }
        tiles.push_back(writeGrass(layers));
    }
    std::mt19937 random(1);
    for (TestLayer& layer : whole)
        std::ranges::shuffle(layer.roots, random);
    preview.resize({320, 180});
    shot.camera = {{24, 120, 144}, {24, 0, 24}, 15};
    shot.debugView = DebugView::Mask;
    const auto coverAt = [&](float bladePixels) {
        shot.detail.bladePixels = bladePixels;
        return meanColor(picture()).r;
    };
    const TileId oneFile = plant(whole);
    const double dense = coverAt(0), thinned = coverAt(2);
    ASSERT_LT(grass.statistics().views[0].drawnBlades, tiles.size() * 4 / 2) << "under half a blade a chunk";
    grass.tiles().remove(oneFile);

    for (const std::shared_ptr<MemoryFile>& tile : tiles)
        grass.tiles().add(Reader(tile));
    EXPECT_NEAR(coverAt(0) / dense, 1, 0.02);
    EXPECT_NEAR(coverAt(2) / thinned, 1, 0.1);
}

TEST_F(Thinning, BladesShrinkToNothingBeforeTheyGo) {
    plant({lawn()});
    shot.culling = false;
    shot.detail = {.fadeStart = 8, .fadeEnd = 12, .bladePixels = 0.5F};
    const std::vector<PosedBlade> before = blades();
    shot.camera.eye.z += 0.03;
    std::set<std::tuple<int, int, uint32_t>> after;
    for (const PosedBlade& blade : blades())
        after.emplace(blade.cell.x, blade.cell.z, blade.index);

    int gone = 0;
    for (const PosedBlade& blade : before) {
        if (after.contains({blade.cell.x, blade.cell.z, blade.index}))
            continue;
        ++gone;
        const Look look = defaultLook();
        EXPECT_LT(2 * glm::length(blade.side) * glm::length(blade.stem), 0.1F * look.width * look.height);
    }
    EXPECT_GT(gone, 5);
}

} // namespace
} // namespace grassbake::test
