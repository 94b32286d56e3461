#include "scenes.h"

#include <atomic>
#include <random>

namespace grassbake::test {
namespace {

BakeReport reportOf(const Recipe& recipe) {
    MemoryFile file;
    return Baker(recipe).bake(file);
}

/// `count` squares of ground with a side of 1 m, at `placeOf(number)`.
Recipe patches(int count, const std::function<glm::dvec2(int)>& placeOf) {
    std::vector<Mesh> meshes(static_cast<size_t>(count));
    for (int number = 0; Mesh & mesh : meshes) {
        const glm::dvec2 place = placeOf(number++);
        mesh = terrain({place, place + 1.0});
    }
    Recipe recipe = recipeOn({}, 40);
    recipe.ground[0].scene = sceneOf(meshes);
    return recipe;
}

/// Keeps nothing, and claims to have only so much room.
struct SmallDisk final : ByteSink {
    explicit SmallDisk(uint64_t bytes) : room(bytes) {}
    void write(uint64_t /*offset*/, std::span<const std::byte> /*bytes*/) override { wasWritten = true; }
    [[nodiscard]] std::optional<uint64_t> freeBytes() const override { return room; }

    uint64_t room;
    std::atomic<bool> wasWritten = false;
};

TEST(Estimate, CountsTheChunksAndBytesOfScatteredGrass) {
    std::mt19937 random(1);
    const auto anywhere = [&](int) { return glm::dvec2(glm::uvec2{random(), random()} % 500'000U) / 100.0; };
    const auto inStepWithThePattern = [](int number) { return glm::dvec2(number % 50, number / 50) * 32.0; };
    Recipe besideALawn = patches(3000, anywhere);
    besideALawn.ground.push_back({.scene = sceneOf({terrain({{-300, -300}, {0, 0}})})});
    for (const Recipe& recipe : {patches(3000, anywhere), patches(2500, inStepWithThePattern), besideALawn}) {
        const BakeReport baked = reportOf(recipe);
        const BakeReport estimated = Baker(recipe).estimate();
        const auto ratio = [](uint64_t a, uint64_t b) { return static_cast<double>(a) / static_cast<double>(b); };
        EXPECT_NEAR(ratio(estimated.bytes, baked.bytes), 1, 0.02);
        EXPECT_NEAR(ratio(estimated.blades, baked.blades), 1, 0.02);
        EXPECT_NEAR(ratio(estimated.layers[0].chunks, baked.layers[0].chunks), 1, 0.02);
    }
}

TEST(Room, ABakeThatCannotFitIsRefusedBeforeItWritesWithItsExtent) {
    Recipe recipe = recipeOn(terrain({{0, 0}, {20'000, 12'000}}, 20), 40); // 9.6 billion roots, 420 MB
    SmallDisk disk(200'000'000);
    const auto bake = [&](const BakeOptions& options) {
        return errorOf([&] { return Baker(recipe).bake(disk, options); });
    };
    EXPECT_THAT(bake({}), testing::AllOf(testing::StartsWith("disk-too-small"),
                                         testing::HasSubstr("20000 m by 12000 m"), testing::HasSubstr("--scale 0.01")));
    disk.room /= 2;
    EXPECT_THAT(bake({.shardIndex = 2, .shardCount = 2}), testing::StartsWith("disk-too-small"));
    recipe.maxBlades = 1'000'000;
    EXPECT_THAT(bake({}), testing::StartsWith("over-budget"));
    EXPECT_FALSE(disk.wasWritten);
}

TEST(Room, ASparseBakeThatJustFitsIsNeverRefused) {
    for (const uint32_t oneIn : {7U, 61U, 997U}) {
        Recipe recipe = recipeOn(terrain({{0, 0}, {1024, 1024}}, 8), 40);
        recipe.layers[0].visibility = {
            lookupOf(greyImage(64, 64, [&](uint32_t x, uint32_t y) { return (x + 64 * y) % oneIn == 0 ? 255 : 0; }))};
        SmallDisk disk(UINT64_MAX);
        disk.room = Baker(recipe).bake(disk).bytes;
        EXPECT_EQ(errorOf([&] { return Baker(recipe).bake(disk); }), "no error") << oneIn;
        disk.room /= 2;
        EXPECT_THAT(errorOf([&] { return Baker(recipe).bake(disk); }), testing::StartsWith("disk-too-small")) << oneIn;
    }
}

TEST(Estimate, IsWithinTwoPercentFromTinyBakesToLargeOnes) {
    for (const double density : {0.01, 3.0, 300.0}) {
        for (const int grey : {255, 3}) {
            Recipe recipe = recipeOn(terrain({{-60, -60}, {70, 60}}, 30, hills), density);
            recipe.layers[0].visibility = {lookupOf(
                greyImage(64, 64, [&](uint32_t x, uint32_t y) { return (x / 3 + y / 5) % 3 == 0 ? 0 : grey; }))};
            const BakeReport baked = reportOf(recipe);
            const BakeReport estimated = Baker(recipe).estimate();
            const auto expectClose = [&](uint64_t estimate, uint64_t truth) {
                EXPECT_NEAR(static_cast<double>(estimate), static_cast<double>(truth),
                            static_cast<double>(truth) * 0.02)
                    << density << " under " << grey;
            };
            expectClose(estimated.blades, baked.blades);
            expectClose(estimated.bytes, baked.bytes);
        }
    }
}

TEST(Report, SaysWhatEachRuleRemoved) {
    Recipe recipe = recipeOn({}, 50);
    const auto level = [](double height) { return [=](double, double) { return height; }; };
    recipe.ground[0].scene = sceneOf({terrain({{0, 0}, {40, 40}}), terrain({{50, 0}, {60, 10}}, 1, level(99)),
                                      terrain({{70, 0}, {75, 10}}, 4, [](double x, double) { return x * 2.4; })});
    recipe.layers[0].visibility = {lookupOf(greyImage(1, 1, [](uint32_t, uint32_t) { return 51; }))};
    recipe.layers[0].altitude = {.max = 50};
    recipe.blockers = {{.shape = {.scene = sceneOf({terrain({{0, 0}, {20, 10}})})}}};

    const LayerReport layer = reportOf(recipe).layers.at(0);
    const auto removed = [&](Rule rule) { return static_cast<double>(layer.removed[rule]); };
    EXPECT_NEAR(removed(ruleNamed("slope")), 130 * 50, 1);
    EXPECT_NEAR(removed(ruleNamed("map")), 1700 * 40, 700);
    EXPECT_NEAR(removed(ruleNamed("altitude")), 100 * 10, 130); // from one in 64 of its points
    EXPECT_NEAR(removed(ruleNamed("blocker")), 200 * 10, 30);
    EXPECT_NEAR(static_cast<double>(layer.blades), 1400 * 10, 60);
}

TEST(Budgets, AllowExactlyWhatTheyState) {
    Recipe recipe = recipeOn(terrain({{0, 0}, {30, 30}}), 40);
    const BakeReport exact = reportOf(recipe);
    EXPECT_LT(static_cast<double>(exact.bytes) / static_cast<double>(exact.blades), 8.5);
    for (const uint64_t fewerBlades : {0U, 1U}) {
        for (const uint64_t fewerBytes : {0U, 1U}) {
            recipe.maxBlades = exact.blades - fewerBlades;
            recipe.maxBytes = exact.bytes - fewerBytes;
            EXPECT_THAT(errorOf([&] { return reportOf(recipe); }),
                        testing::StartsWith(fewerBlades + fewerBytes == 0 ? "no error" : "over-budget"));
        }
    }
}

} // namespace
} // namespace grassbake::test
