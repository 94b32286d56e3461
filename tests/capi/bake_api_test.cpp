#include "common/command.h"

#include <grassbake/bake_api.h>

#include <nlohmann/json.hpp>

#include <atomic>

namespace grassbake::test {
namespace {

constexpr double kCorners[] = {0, 0, 0, 0, 0, 40, 40, 0, 40, 40, 0, 0};
constexpr uint32_t kHalves[] = {0, 1, 2, 0, 2, 3};
constexpr float kUvs[] = {0, 0, 0, 1, 1, 1, 1, 0};
constexpr uint8_t kRightHalf[] = {0, 0, 0, 0, 255, 255, 255, 255};

class BakeApi : public ::testing::Test {
protected:
    TempFolder folder;
    std::string output = toUtf8(folder / "out.grass");
    GrassbakeMesh ground{"lawn", kCorners, kHalves, nullptr, kUvs, nullptr, 4, 2};
    GrassbakeImage mask{"mask", kRightHalf, 8, 1, 1, GRASSBAKE_SAMPLE_UINT8};
    GrassbakeBakeJob job{.recipeText = R"({"ground": "lawn", "layers": {"density": 10, "visibility": "mask"}})",
                         .output = output.c_str(),
                         .meshes = &ground,
                         .images = &mask,
                         .meshCount = 1,
                         .imageCount = 1};
    const char* report = nullptr;
};

TEST_F(BakeApi, BakesArraysAndReadsThemBack) {
    ASSERT_EQ(grassbakeBake(&job, &report), GRASSBAKE_OK) << grassbakeLastError();
    const uint64_t blades = nlohmann::json::parse(report)["blades"];
    EXPECT_NEAR(static_cast<double>(blades), 8000, 100);

    GrassbakeFile* file = nullptr;
    ASSERT_EQ(grassbakeOpen(output.c_str(), &file), GRASSBAKE_OK);
    std::vector<GrassbakePoint> points;
    const auto roomForPoints = [](void* user, uint64_t count) {
        auto& room = *static_cast<std::vector<GrassbakePoint>*>(user);
        room.resize(count);
        return room.data();
    };
    EXPECT_EQ(grassbakeReadPoints(file, nullptr, roomForPoints, &points), GRASSBAKE_OK);
    EXPECT_EQ(points.size(), blades);
    EXPECT_TRUE(std::ranges::all_of(points, [](const GrassbakePoint& point) { return point.base[0] > 17; }));

    std::vector<float> scales;
    const auto roomForScales = [](void* user, const GrassbakePrototype* prototype, GrassbakeInstances* instances) {
        auto& room = *static_cast<std::vector<float>*>(user);
        room.resize(3 * prototype->instanceCount);
        instances->scales = room.data();
        return 0;
    };
    EXPECT_EQ(grassbakeReadInstances(file, nullptr, roomForScales, &scales), GRASSBAKE_OK);
    ASSERT_EQ(scales.size(), 3 * blades);
    EXPECT_EQ(scales[scales.size() - 2], points.back().height);

    const auto noRoom = [](void*, uint64_t) -> GrassbakePoint* { return nullptr; };
    EXPECT_EQ(grassbakeReadPoints(file, nullptr, noRoom, nullptr), GRASSBAKE_CANCELLED);
    EXPECT_EQ(grassbakeReadPoints(file, nullptr, nullptr, nullptr), GRASSBAKE_BAD_ARGUMENT);
    grassbakeClose(file);
}

TEST_F(BakeApi, DiffsAndExports) {
    ASSERT_EQ(grassbakeBake(&job, nullptr), GRASSBAKE_OK);
    const GrassbakeDiffJob same{output.c_str(), output.c_str()};
    ASSERT_EQ(grassbakeDiff(&same, &report), GRASSBAKE_OK);
    EXPECT_EQ(nlohmann::json::parse(report)["passed"], true);

    const std::string points = toUtf8(folder / "points.ply");
    const GrassbakeExportJob whole{output.c_str(), points.c_str()};
    ASSERT_EQ(grassbakeExport(&whole, &report), GRASSBAKE_OK);
    EXPECT_EQ(nlohmann::json::parse(report)["bytes"], readText(folder / "points.ply").size());
}

TEST_F(BakeApi, ACancelledSetIsFinishedByTheNextBake) {
    const double tileSize = 8;
    std::atomic<int> calls = 0;
    job.tileSize = &tileSize;
    job.user = &calls;
    job.progress = [](void* user, double /*done*/) { return ++*static_cast<std::atomic<int>*>(user) == 5 ? 1 : 0; };
    EXPECT_EQ(grassbakeBake(&job, &report), GRASSBAKE_CANCELLED);
    EXPECT_EQ(report, nullptr);
    ASSERT_EQ(grassbakeBake(&job, &report), GRASSBAKE_OK) << grassbakeLastError();
    EXPECT_EQ(runGrassbake(folder, {"validate", "out.grass"}).status, 0);
}

TEST_F(BakeApi, RefusalsHaveAStatusAndAnId) {
    const auto refusal = [&] {
        const GrassbakeStatus status = grassbakeBake(&job, nullptr);
        return std::pair(status, std::string(grassbakeLastErrorParts()->id));
    };
    using ::testing::Pair;
    EXPECT_EQ(grassbakeBake(nullptr, nullptr), GRASSBAKE_BAD_ARGUMENT);
    ground.vertexCount = 3;
    EXPECT_THAT(refusal(), Pair(GRASSBAKE_BAD_INPUT, "input-malformed"));
    ground.vertexCount = uint64_t{1} << 40;
    EXPECT_THAT(refusal(), Pair(GRASSBAKE_BAD_INPUT, "input-too-large"));
    ground.vertexCount = 4;
    mask.width = 1U << 30;
    EXPECT_THAT(refusal(), Pair(GRASSBAKE_BAD_INPUT, "input-too-large"));
    const double tileSize = 8;
    job.tileSize = &tileSize;
    EXPECT_THAT(refusal(), Pair(GRASSBAKE_BAD_INPUT, "input-too-large"));
    job.tileSize = nullptr;
    mask.name = "lawn";
    EXPECT_THAT(refusal(), Pair(GRASSBAKE_BAD_ARGUMENT, "bad-argument"));
    job.imageCount = 0;
    EXPECT_THAT(refusal(), Pair(GRASSBAKE_UNREADABLE, "file-not-found"));
    EXPECT_FALSE(exists(folder / "out.grass"));
}

} // namespace
} // namespace grassbake::test
