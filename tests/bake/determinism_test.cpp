#include "scenes.h"

#include "bake/digests.h"
#include "base/checksum.h"

#include <grassbake/merge.h>

#include <hwy/targets.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

namespace grassbake::test {
namespace {

/// Two layers that use every feature between them, but for those of dressedLevel().
Recipe everyFeature() {
    const Image blotches =
        greyImage(40, 30, [](uint32_t x, uint32_t y) { return std::min((x * x + y * 7) % 13 * 30, 255U); });
    Mesh ground = terrain({{-30.3, -20}, {30, 25.7}}, 40, hills);
    for (const glm::vec2 uv : ground.uvSets[0])
        ground.colors.emplace_back(0.5F + uv.y / 2, 0, 0, 1);
    Recipe recipe = recipeOn(ground, 20);
    recipe.ground[0].placement = {.rotate = {3, 20, 0}, .translate = {4e5, 70, -3e6}};
    recipe.ground[0].displacement = {lookupOf(blotches), 0.3};
    recipe.blockers = {
        {.shape = {.placement = recipe.ground[0].placement, .scene = sceneOf({ball(6)})}, .margin = 0.3, .soft = 1}};

    LayerRecipe& turf = recipe.layers[0];
    turf.maxSlope = 180;
    turf.visibility = {lookupOf(blotches)};
    turf.vertexColor = VertexColorFactor{};
    turf.slope = {.max = 62, .soft = 10};
    turf.colorMap = lookupOf(blotches);
    turf.colorMap->repeat = true;
    turf.taper = 0.5;
    recipe.layers.push_back({.name = "sedge",
                             .density = 30,
                             .seed = 9,
                             .visibility = {lookupOf(blotches)},
                             .altitude = AltitudeRange{.max = 72, .soft = 2},
                             .noise = Noise{},
                             .sizeMap = lookupOf(blotches),
                             .tuftBlades = 5});
    recipe.layers[1].look.tuftRadius = 0.25F;
    return recipe;
}

/// Covers every root and colour, through the chunks' checksums, and leaves out the look, whose defaults may change.
uint64_t hashOfBlades(const Recipe& recipe) {
    const Reader file(bakeFile(recipe));
    uint64_t hash = 0;
    for (const Layer& layer : file.layers())
        hash = checksum(std::as_bytes(std::span(layer.chunks)), hash + layer.salt);
    return hash;
}

/// `goldenByVersion` has a hash for each kBakerVersion: append one, and raise that.
void expectOneHash(const Recipe& recipe, const std::array<uint64_t, kBakerVersion>& goldenByVersion) {
    for (const int threads : {1, 2, 3, 16}) {
        const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, static_cast<size_t>(threads));
        EXPECT_EQ(tbb::task_arena(threads).execute([&] { return hashOfBlades(recipe); }), goldenByVersion.back())
            << threads << " threads";
    }
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_EQ(hashOfBlades(recipe), goldenByVersion.back()) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(Determinism, OneHashHoldsForEveryThreadCountAndVectorWidth) {
    expectOneHash(everyFeature(), {0xAE307816C394A2E7});
    expectOneHash(dressedLevel(), {0xe4e2cb97a636e4c9});
}

TEST(Determinism, TheRootsAreTheSameHoweverTheyAreStored) {
    uint64_t hash = 0;
    for (const size_t layer : {0U, 1U}) {
        const RootSet roots = setOf(rootsOf(everyFeature(), layer));
        hash = checksum(std::as_bytes(std::span(roots)), hash);
    }
    EXPECT_EQ(hash, 0x3579468A3018C3C8U);
}

TEST(Determinism, TheChunkSizeChangesNoBlade) {
    for (Recipe recipe : {everyFeature(), dressedLevel()}) {
        for (size_t layer = 0; layer < recipe.layers.size() && recipe.layers[layer].density > 1; ++layer) {
            const RootSet usual = setOf(rootsOf(recipe, layer));
            ASSERT_GT(usual.size(), 2000U);
            recipe.layers[layer].chunkSize = 4;
            EXPECT_TRUE(setOf(rootsOf(recipe, layer)) == usual) << recipe.layers[layer].name;
        }
    }
}

TEST(Determinism, ABakerThatSharesAnEarlierOnesWorkGivesTheSameChunks) {
    Recipe recipe = dressedLevel();
    auto baker = std::make_unique<Baker>(recipe);
    const std::vector<std::function<void()>> edits{
        [&] {
            recipe.blockers[0].shape = curveOf({{-25, 9}, {25, 2}});
        },
        [&] { recipe.layers[0].density = 300; },
        [&] { recipe.ground[0].placement.translate.x = 30; },
        [&] { recipe.layers[2].noise = Noise{.name = "dry"}; },
        [&] {
            recipe.ground[0].scene = sceneOf({terrain({{-50, -9}, {9, 9}}, 2, hills)});
        },
        [&] { std::swap(recipe.layers[0], recipe.layers[1]); },
    };
    const Rect all{{-60, -60}, {60, 60}};
    for (const std::function<void()>& edit : edits) {
        static_cast<void>(baker->bakeColumns(0, all));
        edit();
        baker = std::make_unique<Baker>(recipe, baker.get());
        EXPECT_TRUE(std::ranges::equal(baker->bakeColumns(0, all).bytes(), Baker(recipe).bakeColumns(0, all).bytes()));
    }
}

TEST(Determinism, NorDoesItWhereTrianglesSpanManyTilesAndBatchHeights) {
    for (const uint32_t cells : {3U, 60U}) {
        Recipe recipe = recipeOn(terrain({{-30, -20}, {30, 25}}, cells, hills), 40);
        recipe.ground[0].placement = {.rotate = {50, 0, 0}, .translate = {0, 2048, 0}};
        LayerRecipe& layer = recipe.layers[0];
        layer.maxSlope = 180;
        layer.tileSide = 4;
        layer.chunkSize = 2;
        const auto roots = rootsOf(recipe);
        EXPECT_NEAR(countWhere(roots, [](glm::dvec3 at) { return at.y > 2048; }) / static_cast<double>(roots.size()),
                    0.5, 0.2);
        layer.chunkSize = 16;
        EXPECT_TRUE(setOf(rootsOf(recipe)) == setOf(roots)) << cells;
    }
}

TEST(Determinism, TheOrderOfTrianglesChangesNoByte) {
    Recipe recipe = everyFeature();
    const auto before = bakeFile(recipe);
    Mesh ground = recipe.ground[0].scene->meshes[0];
    std::ranges::reverse(ground.triangles);
    recipe.ground[0].scene = sceneOf({ground});
    EXPECT_TRUE(bakeFile(recipe)->bytes == before->bytes);
}

TEST(Determinism, RoundingInACeilingsNormalsChangesNoByte) {
    const auto bakeCeiling = [](glm::vec3 normal) {
        Mesh ceiling = terrain({{0, 0}, {4, 4}});
        for (glm::uvec3& triangle : ceiling.triangles)
            std::swap(triangle.y, triangle.z);
        std::ranges::fill(ceiling.normals, normal);
        Recipe recipe = recipeOn(ceiling, 40);
        recipe.layers[0].maxSlope = 180;
        return bakeFile(recipe)->bytes;
    };
    EXPECT_TRUE(bakeCeiling({1e-7, -1, 1e-7}) == bakeCeiling({-1e-7, -1, -1e-7}));
    EXPECT_TRUE(bakeCeiling({1e-7, -1, -0.3}) == bakeCeiling({-1e-7, -1, -0.3}));
    EXPECT_FALSE(bakeCeiling({0, -1, 0.3}) == bakeCeiling({0, -1, -0.3}));
}

TEST(Determinism, OtherLayersLeaveALayerAlone) {
    Recipe recipe = everyFeature();
    const RootSet sedge = setOf(rootsOf(recipe, 1));
    recipe.layers = {{.name = "new", .density = 1}, {.name = "newer", .density = 2}, recipe.layers[1]};
    EXPECT_TRUE(setOf(rootsOf(recipe, 2)) == sedge);
}

TEST(Regions, JoinWithoutASeam) {
    Recipe recipe = everyFeature();
    const RootSet whole = setOf(rootsOf(recipe));
    std::vector<GrownRoot> joined;
    for (const Rect region : {Rect{{0, -4e6}, {400'003.3, 0}}, Rect{{400'003.3, -4e6}, {1e6, 0}}}) {
        recipe.region = region;
        const auto part = rootsOf(recipe);
        EXPECT_GT(part.size(), 1000U);
        joined.insert(joined.end(), part.begin(), part.end());
    }
    EXPECT_TRUE(setOf(joined) == whole);

    recipe.region = {{0, 0}, {1, 1}};
    EXPECT_TRUE(rootsOf(recipe).empty());
}

TEST(Regions, AnEditOutsideLeavesTheBytesAlone) {
    Recipe recipe = recipeOn(terrain({{0, 0}, {32, 32}}), 30);
    recipe.region = {{0, 0}, {10, 32}};
    const Image map = greyImage(32, 32, [](uint32_t, uint32_t) { return 40; });
    recipe.layers[0].visibility = {lookupOf(map)};
    const auto before = bakeFile(recipe);

    map.samples<uint8_t>()[5 * 32 + 12] = 255;
    recipe.ground.push_back({.scene = sceneOf({terrain({{500, 0}, {4000, 900}}, 2, hills)})});
    recipe.layers[0].visibility[0].images.push_back(map);
    EXPECT_TRUE(bakeFile(recipe)->bytes == before->bytes);
}

TEST(BakeColumns, GivesTheChunksOfTheWholeBakeAndSeesNewPaint) {
    Recipe recipe = recipeOn(terrain({{-100, -100}, {100, 100}}, 20, hills), 5);
    recipe.layers[0].chunkSize = 8;
    const Image map = greyImage(50, 50, [](uint32_t, uint32_t) { return 30; });
    recipe.layers[0].visibility = {lookupOf(map)};
    Baker baker(recipe);
    const Rect stroke{{-3, -3}, {3, 3}};
    const size_t unpainted = baker.bakeColumns(0, stroke).bytes().size();

    map.samples<uint8_t>()[25 * 50 + 25] = 255;
    const ChunkBatch painted = baker.bakeColumns(0, stroke);
    EXPECT_GT(painted.bytes().size(), unpainted);
    const Reader whole(bakeFile(recipe));
    std::vector<uint64_t> expected;
    for (const Chunk& chunk : whole.layers()[0].chunks)
        if (chunk.cell.x >= -1 && chunk.cell.x <= 0 && chunk.cell.z >= -1 && chunk.cell.z <= 0)
            expected.push_back(chunk.checksum);
    EXPECT_TRUE(std::ranges::equal(painted.chunks(), expected, {}, &Chunk::checksum));
}

TEST(Shards, SplitTheBladesEvenlyAndKnowTheirInputs) {
    Recipe recipe = recipeOn(terrain({{0, 0}, {320, 160}}, 8), 20);
    recipe.layers[0].visibility = {lookupOf(greyImage(4, 1, [](uint32_t x, uint32_t) { return x == 0 ? 255 : 10; }))};
    const auto total = static_cast<double>(Reader(bakeFile(recipe)).directory().bladeCount());
    const auto shard = [&](uint32_t index) { return Reader(bakeFile(recipe, {index, 3})).directory(); };
    for (const uint32_t index : {1U, 2U, 3U})
        EXPECT_NEAR(static_cast<double>(shard(index).bladeCount()), total / 3, total / 30);

    std::vector parts{Reader(bakeFile(recipe, {1, 2}))};
    const auto mergeWithSecond = [&] {
        parts.resize(1, parts[0]);
        parts.emplace_back(bakeFile(recipe, {2, 2}));
        MemoryFile merged;
        return errorOf([&] { return mergeShards(parts, merged); });
    };
    recipe.ground[0].file = "renamed.glb";
    EXPECT_EQ(mergeWithSecond(), "no error");
    recipe.layers[0].visibility[0].images[0].samples<uint8_t>()[3] = 11;
    EXPECT_THAT(mergeWithSecond(), testing::HasSubstr("their inputs or settings differ"));
}

} // namespace
} // namespace grassbake::test
