#include "api_host.h"
#include "frames.h"

#include <glm/gtc/type_ptr.hpp>

namespace grassbake::test {
namespace {

class PortableApi : public testing::Test {
protected:
    PortableApi() {
        const GrassbakePortableOptions options{.hasNoThreads = true};
        EXPECT_EQ(grassbakePortableCreate(&options, &grass), GRASSBAKE_OK);
        EXPECT_EQ(grassbakeDefaultConditions(&frame.conditions), GRASSBAKE_OK);
    }
    ~PortableApi() override { grassbakePortableDestroy(grass); }

    const std::shared_ptr<MemoryFile> file = writeGrass({{.roots = randomRoots(20'000, {-20, 0, -20}, 40)}});
    GrassbakePortable* grass = nullptr;
    GrassbakePortableFrame frame{};
    GrassbakeLists lists{};
    GrassbakeTile tile = 0;
};

TEST_F(PortableApi, AHostInCFetchesAFileAndGetsTheDrawsOfTheCppApi) {
    PortableFrame wanted = frameAt({1, 2, 3});
    wanted.shadowDistance = frame.shadowDistance = 20;
    wanted.margin = frame.margin = 1;
    frame.conditions.focalPixels = wanted.focalPixels;
    std::copy_n(glm::value_ptr(wanted.eye), 3, frame.conditions.eye);
    std::copy_n(glm::value_ptr(wanted.toClip), 16, frame.toClip);
    ASSERT_EQ(fetchTile(grass, file->bytes.data(), file->bytes.size(), &tile), GRASSBAKE_OK) << grassbakeLastError();
    for (int count = 0; count < 20 && (count == 0 || lists.filling != 0); ++count) {
        ASSERT_EQ(answerRequests(grass, file->bytes.data(), file->bytes.size()), GRASSBAKE_OK);
        ASSERT_EQ(grassbakePortableUpdate(grass, &frame, &lists), GRASSBAKE_OK) << grassbakeLastError();
    }
    EXPECT_EQ(lists.filling, 0U);
    EXPECT_EQ(grassbakeTakeError(grassbakePortableLevel(grass)), GRASSBAKE_OK);

    PortableGrass direct({}, runAtOnce);
    direct.tiles().add(Reader(file));
    const PortableLists& expected = settled(direct, wanted);
    ASSERT_EQ(lists.drawCount, expected.draws.size());
    ASSERT_TRUE(expected.draws.back().isShadow);
    for (size_t index = 0; const PortableDraw& draw : expected.draws) {
        const GrassbakeDraw& given = lists.draws[index++];
        EXPECT_EQ(std::tie(given.id, given.instanceCount, given.vertexCount, given.lod),
                  std::tie(draw.id, draw.instanceCount, draw.vertexCount, draw.lod));
        EXPECT_EQ(given.flags, draw.isShadow ? uint32_t{GRASSBAKE_DRAW_SHADOW} : 0U);
        EXPECT_TRUE(std::ranges::equal(std::span(given.indices, given.indexCount), draw.indices));
    }
    EXPECT_EQ(std::tie(lists.tableRows, lists.pageLayers), std::tie(expected.tableRows, expected.pageLayers));
    EXPECT_EQ(lists.atlasBytes, 4U);
    GrassbakePortableStatistics statistics;
    ASSERT_EQ(grassbakePortableGetStatistics(grass, &statistics), GRASSBAKE_OK);
    EXPECT_EQ(statistics.listedBlades, direct.statistics().listedBlades);
}

TEST_F(PortableApi, FetchingIntoATileReplacesIt) {
    ASSERT_EQ(fetchTile(grass, file->bytes.data(), file->bytes.size(), &tile), GRASSBAKE_OK);
    const GrassbakeTile first = tile;
    const std::vector<std::byte> smaller = writeGrass({{.roots = randomRoots(100, {0, 0, 0}, 4)}})->bytes;
    ASSERT_EQ(fetchTile(grass, smaller.data(), smaller.size(), &tile), GRASSBAKE_OK);
    ASSERT_EQ(grassbakePortableUpdate(grass, &frame, &lists), GRASSBAKE_OK);
    GrassbakePortableStatistics statistics;
    ASSERT_EQ(grassbakePortableGetStatistics(grass, &statistics), GRASSBAKE_OK);
    EXPECT_EQ(tile, first);
    EXPECT_EQ(statistics.storedBlades, 100U);
}

TEST_F(PortableApi, MissingFilesDamageAndBadCallsGiveAStatus) {
    EXPECT_EQ(fetchTile(grass, nullptr, 0, &tile), GRASSBAKE_UNREADABLE);
    EXPECT_THAT(grassbakeLastError(), testing::HasSubstr("level.grass: HTTP 404"));
    EXPECT_EQ(fetchTile(grass, file->bytes.data(), file->bytes.size() / 2, &tile), GRASSBAKE_INVALID_FILE);
    EXPECT_EQ(tile, 0U);

    bool flag = false;
    EXPECT_EQ(grassbakePortableFetchSet(grass, "world", nullptr, 1, &tile, &flag), GRASSBAKE_BAD_ARGUMENT);
    EXPECT_EQ(grassbakePortableSupply(grass, 12345, 0, nullptr, 0), GRASSBAKE_BAD_ARGUMENT);
    EXPECT_EQ(grassbakePortableWaitForStreaming(nullptr, &flag), GRASSBAKE_BAD_ARGUMENT);
    EXPECT_EQ(grassbakePortableUpdate(grass, nullptr, &lists), GRASSBAKE_BAD_ARGUMENT);
    frame.conditions.focalPixels = 0;
    EXPECT_EQ(grassbakePortableUpdate(grass, &frame, &lists), GRASSBAKE_BAD_ARGUMENT);
    const GrassbakePortableOptions tooLarge{.stream = {.poolBytes = size_t{1} << 30}};
    GrassbakePortable* refused = grass;
    EXPECT_EQ(grassbakePortableCreate(&tooLarge, &refused), GRASSBAKE_BAD_ARGUMENT);
    EXPECT_EQ(refused, nullptr);
}

} // namespace
} // namespace grassbake::test
