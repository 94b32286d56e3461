// The runtime's C API gives the pictures that the C++ one does.

#include "host.h"

#include <grassbake/vulkan_api.h>

#include <glm/gtc/type_ptr.hpp>

extern "C" GrassbakeStatus beginFrameInC(GrassbakeVulkan*, VkCommandBuffer, const GrassbakeConditions*, const float*);

namespace grassbake::test {
namespace {

using testing::HasSubstr;

#define ASSERT_OK(call) ASSERT_EQ(call, GRASSBAKE_OK) << grassbakeLastError()

/// An entry of a host's pak file.
struct Entry {
    std::shared_ptr<MemoryFile> file = writeGrass({lawn()});
    bool isReadable = true;
    int closings = 0;

    GrassbakeSource source() {
        return {"level.pak", file->size(), this,
                [](void* user, uint64_t offset, void* bytes, size_t count) {
                    static_cast<Entry*>(user)->file->read(offset, {static_cast<std::byte*>(bytes), count});
                    return static_cast<Entry*>(user)->isReadable;
                },
                [](void* user) { ++static_cast<Entry*>(user)->closings; }};
    }
};

class VulkanApi : public Host {
protected:
    void SetUp() override {
        const GrassbakeHostDevice host{.getInstanceProcAddr = gpu.getInstanceProcAddr,
                                       .instance = gpu.instance,
                                       .physicalDevice = gpu.physicalDevice,
                                       .device = gpu.device,
                                       .runJob = [](void*, void (*job)(void*), void* argument) { job(argument); }};
        const uint32_t blades = 8192;
        const GrassbakeVulkanLimits limits{{.poolBytes = 1 << 20, .chunks = 16}, &blades, 1, 1 << 20};
        ASSERT_OK(grassbakeVulkanCreate(&host, &limits, &runtime));
        level = grassbakeVulkanLevel(runtime);
        const GrassbakeRenderTarget target{&kColorFormat, 1, kDepthFormat};
        ASSERT_OK(grassbakeVulkanCreateMaterial(runtime, &target, &material));
        const GrassbakeSource source = entry.source();
        ASSERT_OK(grassbakeLoadTileFrom(level, &source, &tile));
        ASSERT_OK(grassbakeDefaultConditions(&conditions));
        std::copy_n(&frame.eye.x, 3, conditions.eye);
        conditions.focalPixels = frame.focalPixels;
        conditions.detail.bladePixels = 0;
    }

    void TearDown() override {
        grassbakeVulkanDestroyMaterial(material);
        grassbakeVulkanDestroy(runtime);
    }

    Image drawThroughC() {
        const auto camera = std::bit_cast<GrassbakeCamera>(DrawCamera{frame.views[0].toClip});
        for (bool needsMore = true; needsMore;) {
            device().run([&](VkCommandBuffer commands) {
                ASSERT_OK(beginFrameInC(runtime, commands, &conditions, camera.toClip));
                pass(commands, {&color}, depth, kWhole, true,
                     [&] { ASSERT_OK(grassbakeVulkanDraw(runtime, commands, 0, material, &camera)); });
            });
            EXPECT_EQ(grassbakeVulkanFramesFinished(runtime), GRASSBAKE_OK);
            EXPECT_EQ(grassbakeVulkanWaitForStreaming(runtime, &needsMore), GRASSBAKE_OK);
        }
        return read(color);
    }

    Entry entry;
    GrassbakeVulkan* runtime = nullptr;
    GrassbakeLevel* level = nullptr;
    GrassbakeMaterial* material = nullptr;
    GrassbakeTile tile = 0;
    GrassbakeConditions conditions{};
};

TEST_F(VulkanApi, EachDefaultLandsInTheMemberOfItsName) {
    const Detail detail;
    const GrassbakeDetail& c = conditions.detail;
    EXPECT_EQ(std::tie(c.fadeStart, c.fadeEnd, c.segmentPixels, c.memoryBudget, c.thinsWhenFull, c.overlap,
                       c.shadowCoarseness),
              std::tie(detail.fadeStart, detail.fadeEnd, detail.segmentPixels, detail.memoryBudget,
                       detail.thinsWhenFull, detail.overlap, detail.shadowCoarseness));
    EXPECT_EQ(glm::make_vec3(conditions.light.skyColor), Light().skyColor);
    EXPECT_EQ(conditions.light.hazeDensity, Light().hazeDensity);
}

TEST_F(VulkanApi, DrawsTheSamePictureWithWindLightATramplerAndALook) {
    const Image plain = drawGrass(kWhole, true);
    EXPECT_EQ(differingPixels(drawThroughC(), plain), 0U);

    frame.seconds = conditions.seconds = 30;
    frame.wind.strength = conditions.wind.strength = 1;
    frame.light.sunColor.r = conditions.light.sunColor[0] = 4;
    const GrassbakeTrampler trampler{{0, 0, 5}, 2, 3};
    conditions.tramplers = &trampler;
    conditions.tramplerCount = 1;
    frame.tramplers = {{{0, 0, 5}, 2, 3}};
    const Tile& twin = *grass.tiles().tiles()[0];
    Look look = twin.looks[0];
    look.height = 0.7F;
    grass.tiles().setLook(twin.id, 0, look);
    ASSERT_OK(grassbakeSetLook(level, tile, 0, "height", &look.height));
    const Image changed = drawThroughC();
    EXPECT_GT(differingPixels(changed, plain), 1000U);
    EXPECT_EQ(differingPixels(changed, drawGrass(kWhole, true)), 0U);

    GrassbakeViewStatistics view;
    ASSERT_OK(grassbakeVulkanGetViewStatistics(runtime, 0, &view));
    EXPECT_EQ(view.triangles, grass.statistics().views[0].triangles);
    GrassbakeVulkanStatistics whole;
    ASSERT_OK(grassbakeVulkanGetStatistics(runtime, &whole));
    EXPECT_EQ(whole.storedBlades, lawn().roots.size());
}

TEST_F(VulkanApi, EveryLookFieldCanBeReadAndIsClampedWhenSet) {
    ASSERT_EQ(grassbakeLookFieldCount(), lookFields().size());
    for (uint32_t index = 0; index < grassbakeLookFieldCount(); ++index) {
        GrassbakeLookField field;
        ASSERT_OK(grassbakeGetLookField(index, &field));
        EXPECT_EQ(field.help, lookFields()[index].help);
        std::vector values(field.components, 1e30F);
        ASSERT_OK(grassbakeSetLook(level, tile, 0, field.name, values.data()));
        ASSERT_OK(grassbakeGetLook(level, tile, 0, field.name, values.data()));
        EXPECT_THAT(values, testing::Each(field.max)) << field.name;
    }
}

TEST_F(VulkanApi, CutsCanBeSavedRemovedAndLoaded) {
    const Image whole = drawThroughC();
    const double centre[] = {0, 0, 5};
    ASSERT_OK(grassbakeCut(level, centre, 2, 0.05, nullptr));
    const Image mown = drawThroughC();
    ASSERT_GT(differingPixels(mown, whole), 300U);

    size_t size = 0;
    ASSERT_OK(grassbakeSaveCuts(level, nullptr, 0, &size));
    std::vector<char> saved(size);
    EXPECT_EQ(grassbakeSaveCuts(level, saved.data(), size - 1, &size), GRASSBAKE_BAD_ARGUMENT);
    ASSERT_OK(grassbakeSaveCuts(level, saved.data(), size, &size));
    ASSERT_OK(grassbakeRegrow(level, centre, 3));
    EXPECT_EQ(differingPixels(drawThroughC(), whole), 0U);
    EXPECT_EQ(grassbakeLoadCuts(level, saved.data(), size - 1), GRASSBAKE_INVALID_FILE);
    ASSERT_OK(grassbakeLoadCuts(level, saved.data(), size));
    EXPECT_EQ(differingPixels(drawThroughC(), mown), 0U);
    ASSERT_OK(grassbakeLoadCuts(level, nullptr, 0));
    EXPECT_EQ(differingPixels(drawThroughC(), whole), 0U);
}

TEST_F(VulkanApi, ATileIsReplacedUnderItsNumberAndItsSourceIsClosedOnce) {
    const TempFolder folder;
    saveGrass(folder / "pair.grass", {lawn(), {.info = {.name = "clover"}, .roots = randomRoots(9, {0, 0, 0}, 1)}});
    const GrassbakeTile first = tile;
    ASSERT_OK(grassbakeLoadTile(level, toUtf8(folder / "pair.grass").c_str(), &tile));
    EXPECT_EQ(tile, first);
    GrassbakeFile* file = nullptr;
    ASSERT_OK(grassbakeOpenTile(level, tile, &file));
    EXPECT_EQ(grassbakeLayerCount(file), 2U);
    grassbakeClose(file);
    ASSERT_OK(grassbakeRemoveTile(level, tile));
    EXPECT_EQ(meanColor(drawThroughC()), glm::dvec3(0, 0, 1));
    EXPECT_EQ(entry.closings, 1);
}

TEST_F(VulkanApi, ChunksThatCannotBeReadAreReportedAndComeBack) {
    entry.isReadable = false;
    EXPECT_EQ(meanColor(drawThroughC()), glm::dvec3(0, 0, 1));
    EXPECT_EQ(grassbakeTakeError(level), GRASSBAKE_UNREADABLE);
    EXPECT_THAT(grassbakeLastError(), HasSubstr("level.pak"));
    while (grassbakeTakeError(level) != GRASSBAKE_OK) {
    }
    entry.isReadable = true;
    EXPECT_EQ(differingPixels(drawThroughC(), drawGrass(kWhole, true)), 0U);
}

TEST_F(VulkanApi, MistakesGiveAStatusAndACause) {
    GrassbakeVulkan* other = runtime;
    const GrassbakeHostDevice none{};
    EXPECT_EQ(grassbakeVulkanCreate(&none, nullptr, &other), GRASSBAKE_BAD_ARGUMENT);
    EXPECT_EQ(other, nullptr);
    EXPECT_EQ(grassbakeVulkanUpdate(runtime, VK_NULL_HANDLE, nullptr), GRASSBAKE_BAD_ARGUMENT);
    EXPECT_EQ(grassbakeVulkanCull(runtime, VK_NULL_HANDLE, 1), GRASSBAKE_BAD_ARGUMENT);
    EXPECT_EQ(grassbakeVulkanSet(runtime, 1), VK_NULL_HANDLE);
    float value = 1;
    EXPECT_EQ(grassbakeSetLook(level, tile, 0, "tallness", &value), GRASSBAKE_BAD_ARGUMENT);
    EXPECT_EQ(grassbakeGetLook(level, tile + 1, 0, "height", &value), GRASSBAKE_BAD_ARGUMENT);
    EXPECT_THAT(grassbakeLastError(), HasSubstr("the tile is not open"));
    GrassbakeTile missing = 0;
    EXPECT_EQ(grassbakeLoadTile(level, "missing.grass", &missing), GRASSBAKE_UNREADABLE);
    const GrassbakeFrame unfocused{};
    EXPECT_EQ(grassbakeVulkanUpdate(runtime, VK_NULL_HANDLE, &unfocused), GRASSBAKE_BAD_ARGUMENT);
}

#undef ASSERT_OK

} // namespace
} // namespace grassbake::test
