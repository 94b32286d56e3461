#include "frames.h"

#include "../crossed_cards.h"

#include <set>

namespace grassbake::test {
namespace {

using testing::StartsWith;

constexpr uint64_t kFieldBlades = 150'000;

/// 100 m square about the origin.
const Reader& field() {
    static const Reader kField(writeGrass({{.roots = randomRoots(kFieldBlades, {-50, 0, -50}, 100)}}));
    return kField;
}

uint64_t trianglesOf(const PortableLists& lists, bool isShadow) {
    uint64_t triangles = 0;
    for (const PortableDraw& draw : lists.draws)
        triangles += draw.isShadow == isShadow ? draw.instanceCount * draw.indices.size() / 3 : 0;
    return triangles;
}

class PortableListing : public testing::Test {
protected:
    uint64_t listed(const PortableFrame& frame) {
        settled(grass, frame);
        return grass.statistics().listedBlades;
    }

    PortableGrass grass{{}, runAtOnce};
    TileId tile = grass.tiles().add(field());
};

TEST_F(PortableListing, WithoutCullingOrThinningHasEveryBladeInAFewDraws) {
    PortableFrame frame = frameAt({0, 1, 0});
    frame.toClip = glm::mat4(0);
    frame.detail = {.bladePixels = 0};
    const PortableLists& lists = settled(grass, frame);
    EXPECT_EQ(grass.statistics().listedBlades, kFieldBlades);
    EXPECT_LE(lists.draws.size(), 6U);
    std::set<uint32_t> lods;
    for (const PortableDraw& draw : lists.draws) {
        lods.insert(draw.lod);
        EXPECT_LT(std::ranges::max(draw.indices), draw.vertexCount);
    }
    EXPECT_EQ(lods.size(), glsl::kLodCount);
}

TEST_F(PortableListing, LeavesOutWhatIsBehindTheEyeUnlessTheMarginReachesIt) {
    PortableFrame away = frameAt({0, 1, 60}, {0, 0, 1});
    EXPECT_TRUE(settled(grass, away).draws.empty());
    away.margin = 15;
    EXPECT_GT(listed(away), 0U);
    EXPECT_GT(listed(frameAt({0, 1, 60})), listed(away));
}

TEST_F(PortableListing, ThinsWithDistanceAndEndsAtTheFade) {
    const uint64_t close = listed(frameAt({0, 20, 80}));
    const uint64_t distant = listed(frameAt({0, 20, 180}));
    EXPECT_LT(close, kFieldBlades / 2);
    EXPECT_LT(distant, close);
    EXPECT_GT(distant, 0U);
    EXPECT_EQ(listed(frameAt({0, 20, 310})), 0U);
}

TEST_F(PortableListing, HasCastersOutsideThePictureOnlyOnTheSideOfTheSun) {
    PortableFrame frame = frameAt({0, 0.2, 56}, {0, 0, 1});
    frame.shadowDistance = 30;
    frame.light.toSun = {0, 0.1F, -1};
    EXPECT_GT(trianglesOf(settled(grass, frame), true), 0U);
    EXPECT_EQ(grass.statistics().triangles, 0U);
    frame.light.toSun = {0, 0.1F, 1};
    EXPECT_EQ(trianglesOf(settled(grass, frame), true), 0U);
}

TEST_F(PortableListing, CastsShadowsWithFewerTrianglesThanItShows) {
    PortableFrame frame = frameAt({0, 1, 0});
    EXPECT_EQ(trianglesOf(settled(grass, frame), true), 0U);
    frame.shadowDistance = 100;
    const PortableLists& lists = settled(grass, frame);
    EXPECT_GT(trianglesOf(lists, true), 0U);
    EXPECT_LT(trianglesOf(lists, true), trianglesOf(lists, false));
}

TEST_F(PortableListing, TheChangedRowsKeepAHostsPagesWholeAndTheTableHoldsOnlyOrdinaryNumbers) {
    constexpr size_t kSide = PortableLists::kPagesSide;
    std::vector<uint32_t> copy;
    for (int step = 0; step < 30; ++step) {
        PortableFrame frame = frameAt({4 * step - 60, 1, 0});
        frame.detail = {.fadeStart = 30, .fadeEnd = 40};
        if (step % 4 == 3)
            grass.cut({.centre = {4 * step - 60, 0, 0}, .radius = 6});
        const PortableLists& lists = grass.update(frame);
        if (copy.size() != lists.pageLayers * kSide * kSide)
            copy.assign(lists.pages.size(), 0xDEADBEEF);
        for (const auto [layer, firstRow, rowCount] : lists.changedRows) {
            const size_t first = (layer * kSide + firstRow) * kSide;
            std::copy_n(&lists.pages[first], rowCount * kSide, &copy[first]);
        }
        ASSERT_TRUE(std::ranges::equal(copy, lists.pages)) << step;
        for (const glm::vec4 texel : lists.table.first(size_t{lists.tableRows} * PortableLists::kTableWidth))
            for (int index = 0; index < 4; ++index)
                ASSERT_TRUE(texel[index] == 0 || std::isnormal(texel[index]));
    }
    settled(grass, frameAt({0, 1, 0}));
    EXPECT_TRUE(grass.update(frameAt({0, 1, 0}, {1, 0, 0})).changedRows.empty());
    EXPECT_LT(grass.statistics().textureBytes, size_t{5} << 20);
}

TEST(PortablePages, AreSizedOnceForAViewAndDoNotKeepWhatTheEyeHasLeftBehind) {
    PortableGrass grass({.stream = {.uploadBytes = size_t{1} << 18}}, runAtOnce);
    grass.tiles().add(Reader(writeGrass({{.roots = randomRoots(1'000'000, {-100, 0, -100}, 200)}})));
    const auto frameOver = [](double x, double z) {
        PortableFrame frame = frameAt({x, 1, z});
        frame.focalPixels = 300;
        return frame;
    };
    const uint32_t layers = grass.update(frameOver(0, 0)).pageLayers;
    ASSERT_TRUE(grass.statistics().filling);
    EXPECT_EQ(settled(grass, frameOver(0, 0)).pageLayers, layers);
    const uint64_t listed = grass.statistics().listedBlades;

    for (double z = -80; z <= 80; z += 40)
        for (double x = -80; x <= 80; x += 40)
            EXPECT_LE(settled(grass, frameOver(x, z)).pageLayers, layers + layers / 4);
    settled(grass, frameOver(0, 0));
    EXPECT_EQ(grass.statistics().listedBlades, listed);
    EXPECT_LT(grass.statistics().residentBlades, 500'000U);
}

TEST(PortablePages, DoNotMoveInMemoryWhenTheyGrow) {
    PortableGrass grass({}, runAtOnce);
    const uint32_t* before = grass.update(frameAt({0, 1, 0})).pages.data();
    grass.tiles().add(field());
    EXPECT_EQ(settled(grass, frameAt({0, 1, 0})).pages.data(), before);
    EXPECT_GT(grass.statistics().textureBytes, size_t{1} << 20);
}

TEST_F(PortableListing, AnnouncesPlantsOnceWithAWholeChainOfMips) {
    const PortableFrame frame = frameAt({0, 1, 5});
    EXPECT_TRUE(grass.update(frame).plantsChanged);
    EXPECT_FALSE(settled(grass, frame).plantsChanged);

    Plant plant = crossedCards(1, glm::vec3(1));
    plant.textures = {halfClearTexture(16, 0xFFFF)};
    plant.materials[0].texture = 0;
    grass.tiles().replace(
        tile, Reader(writeGrass({{.info = {.name = "bed", .look = defaultPlantLook(), .plants = evenMix({plant})},
                                  .roots = randomRoots(200, {-4, 0, -4}, 8)}})));
    const PortableLists& lists = grass.update(frame);
    EXPECT_TRUE(lists.plantsChanged);
    EXPECT_EQ(lists.atlasSize, glm::uvec2(16));
    EXPECT_EQ(lists.atlas.size(), 256U + 64 + 16 + 4 + 1);
    ASSERT_FALSE(lists.draws.empty());
    EXPECT_TRUE(lists.draws.front().isPlant && lists.draws.front().cutsOut);
    EXPECT_FALSE(grass.update(frame).plantsChanged);
}

TEST_F(PortableListing, ARemovedTileIsGoneInTheNextFrame) {
    EXPECT_GT(listed(frameAt({0, 1, 0})), 0U);
    grass.tiles().remove(tile);
    EXPECT_TRUE(grass.update(frameAt({0, 1, 0})).draws.empty());
}

TEST_F(PortableListing, ItsOwnThreadListsTheSameBlades) {
    PortableGrass threaded;
    threaded.tiles().add(field());
    settled(threaded, frameAt({0, 1, 0}), [&] { threaded.waitForStreaming(); });
    EXPECT_EQ(threaded.statistics().listedBlades, listed(frameAt({0, 1, 0})));
}

TEST(PortableTable, DropsTheFurthestBladesOnceItIsFull) {
    TestLayer tufts{.roots = randomRoots(40'000, {-20, 0, -20}, 40)};
    tufts.info.tuftBlades = kMaxTuftBlades;
    PortableGrass grass({}, runAtOnce);
    grass.tiles().add(Reader(writeGrass({tufts})));
    PortableFrame frame;
    frame.detail = {.bladePixels = 0, .segmentPixels = 1e-3F};
    EXPECT_EQ(settled(grass, frame).tableHeight, 2048U);
    EXPECT_GT(grass.statistics().droppedBlades, 0U);
    EXPECT_EQ(grass.statistics().listedBlades + grass.statistics().droppedBlades, 40'000U * kMaxTuftBlades);
}

TEST_F(PortableListing, RefusesLimitsAndFramesThatAreOutOfRange) {
    EXPECT_THAT(errorOf([] { return PortableGrass({.stream = {.poolBytes = size_t{65} << 20}}); }),
                StartsWith("runtime-limits"));
    EXPECT_THAT(errorOf([] { return PortableGrass({.cutBytes = 0}); }), StartsWith("runtime-limits"));
    const auto errorWith = [&](const std::function<void(PortableFrame&)>& spoil) {
        PortableFrame frame = frameAt({0, 1, 0});
        spoil(frame);
        return errorOf([&] { return grass.update(frame); });
    };
    EXPECT_THAT(errorWith([](PortableFrame& frame) { frame.margin = -1; }), StartsWith("frame-invalid"));
    EXPECT_THAT(errorWith([](PortableFrame& frame) { frame.toClip[2][1] = NAN; }), StartsWith("frame-invalid"));
    EXPECT_THAT(errorWith([](PortableFrame& frame) { frame.eye.x = NAN; }), StartsWith("frame-invalid"));
    EXPECT_THAT(errorWith([](PortableFrame& frame) { frame.wind.texture = true; }), StartsWith("frame-invalid"));
}

} // namespace
} // namespace grassbake::test
