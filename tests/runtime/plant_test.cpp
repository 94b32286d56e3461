#include "crossed_cards.h"
#include "red_material.h"

#include "preview/gpu_check.h"

#include <grassbake/blade.h>

#include <own_plant_material.vert.h>

namespace grassbake::test {
namespace {

constexpr glm::vec3 kRed(1, 0, 0);
constexpr glm::vec3 kBlue(0, 0, 1);

/// `count` of `plants` on a square of `side` metres about the origin.
TestLayer bedOf(const std::vector<Plant>& plants, size_t count = 400, double side = 8) {
    TestLayer layer{.info = {.name = "bed", .look = defaultPlantLook(), .plants = evenMix(plants)},
                    .roots = randomRoots(count, {-side / 2, 0, -side / 2}, side)};
    layer.info.look.height = tallestHeight(layer.info.plants);
    return layer;
}

Plant texturedCards(uint64_t digest, uint16_t color, uint32_t side = 64) {
    Plant plant = crossedCards(digest, glm::vec3(1));
    plant.textures = {halfClearTexture(side, color)};
    plant.materials[0].texture = 0;
    plant.materials[0].alphaCutoff = 0.5F;
    return plant;
}

class Plants : public Stage {
protected:
    /// The share of the picture that is covered.
    double coverage() {
        shot.debugView = DebugView::Mask;
        const double covered = meanColor(picture()).r;
        shot.debugView = DebugView::None;
        return covered;
    }

    /// The pixels in which one channel is far above the other two.
    size_t pixelsThatAre(int channel) {
        const Image image = picture();
        return static_cast<size_t>(
            std::ranges::count_if(std::span(image.samples<glm::u8vec3>(), image.pixelCount()), [&](glm::ivec3 pixel) {
                return pixel[channel] > 2 * std::max(pixel[(channel + 1) % 3], pixel[(channel + 2) % 3]) + 10;
            }));
    }
};

TEST_F(Plants, EachGrowsWhereAndAsTallAsTheCpuDecodesIt) {
    TestLayer bed = bedOf({crossedCards(1, kRed), crossedCards(2, kBlue, 0.2F)}, 300, 4);
    bed.info.tuftBlades = 2;
    const Reader file(writeGrass({lawn(), bed}));
    grass.tiles().add(file);
    shot.culling = false;
    preview.settle(shot);
    EXPECT_EQ(grass.statistics().views[0].drawnPlants, 600U);
    EXPECT_EQ(grass.statistics().views[0].drawnBlades, 600 + lawn().roots.size());

    std::array<size_t, 2> counts{};
    for (const CulledBlade& drawn : readCulledBlades(device(), grass)) {
        if (drawn.layer == 0)
            continue;
        const Layer& layer = file.layers()[1];
        const Chunk& chunk = *std::ranges::find(layer.chunks, drawn.cell, &Chunk::cell);
        ChunkData data;
        file.read(layer, chunk, data);
        std::array<ColoredBlade, 2> tuft{};
        std::array<uint8_t, 2> plants{};
        decodeBlades(layer, chunk, {&data.roots[drawn.index % chunk.rootCount], 1}, {}, tuft, plants);
        const ColoredBlade& expected = tuft[drawn.index / chunk.rootCount];
        const glm::vec3 stem(glm::unpackHalf2x16(drawn.shape.x), glm::unpackHalf2x16(drawn.shape.w).x);
        ASSERT_EQ(drawn.plant, plants[drawn.index / chunk.rootCount]);
        ASSERT_LT(glm::distance(stem, expected.up * expected.height), 2e-3);
        ++counts[drawn.plant];
    }
    EXPECT_NEAR(static_cast<double>(counts[0]), 300, 50);
}

TEST_F(Plants, ShowTheirOwnColoursAndTheLayersTint) {
    const TileId tile = plant({bedOf({crossedCards(1, kRed), crossedCards(2, kBlue)})});
    EXPECT_GT(pixelsThatAre(0), 200U);
    EXPECT_GT(pixelsThatAre(2), 200U);
    Look look = grass.tiles().find(tile)->looks[0];
    look.tipColor = {0, 1, 1};
    grass.tiles().setLook(tile, 0, look);
    EXPECT_EQ(pixelsThatAre(0), 0U);
    EXPECT_GT(pixelsThatAre(2), 200U);
}

TEST_F(Plants, ATextureColoursThemAndCutsThemAndTheirShadowsOut) {
    shot.camera = {{0, 2, 5}, {0, 0.2, 0}, 15};
    shot.light.toSun = {-0.5, 0.8, 0.3};
    const auto measure = [&](const std::vector<Plant>& plants) {
        const TileId tile = plant({bedOf(plants, 12, 2)});
        preview.setGround({});
        const double covered = coverage();
        preview.setGround(squareGround({-8, 0, -8}, 16));
        const double lit = meanColor(picture()).g;
        shot.shadows = true;
        const double shadowed = lit - meanColor(picture()).g;
        shot.shadows = false;
        const glm::dvec4 found(covered, shadowed, pixelsThatAre(0), pixelsThatAre(2));
        grass.tiles().remove(tile);
        return found;
    };
    const glm::dvec4 whole = measure({crossedCards(1, kRed), crossedCards(2, kBlue)});
    const glm::dvec4 half = measure({texturedCards(3, 0xF800), texturedCards(4, 0x001F, 16)});
    EXPECT_NEAR(half.x / whole.x, 0.55, 0.1);
    EXPECT_GT(whole.y, 0.001);
    EXPECT_NEAR(half.y / whole.y, 0.5, 0.2);
    EXPECT_GT(half.z, 0.3 * whole.z);
    EXPECT_GT(half.w, 0.3 * whole.w);
}

TEST_F(Plants, ATextureRepeatsOnlyWhereItsUvsLeaveIt) {
    shot.camera = {{0, 2, 5}, {0, 0.2, 0}, 15};
    uint64_t digest = 0;
    const auto pictureOf = [&](Wrap wrap, float repeats) {
        Plant cards = texturedCards(++digest, 0xF800);
        cards.materials[0].wrap = {wrap, wrap};
        cards.bounds.uvBox.w = repeats;
        const TileId tile = plant({bedOf({cards}, 12, 2)});
        Image image = picture();
        grass.tiles().remove(tile);
        return image;
    };
    EXPECT_EQ(differingPixels(pictureOf(Wrap::Repeat, 1), pictureOf(Wrap::Clamp, 1)), 0U) << "specks along the edges";
    EXPECT_GT(differingPixels(pictureOf(Wrap::Repeat, 2), pictureOf(Wrap::Clamp, 2), 25), 200U);
}

TEST_F(Plants, YieldToWindFeetAndMowersUnlessTheyAreStone) {
    for (const float stiffness : {0.4F, 1.0F}) {
        TestLayer bed = bedOf({crossedCards(1, kRed)});
        bed.info.look.stiffness = stiffness;
        const TileId tile = plant({bed});
        const Image still = picture();
        const double standing = coverage();
        shot.wind.strength = 1.5F;
        const size_t blown = differingPixels(still, picture(), 8);
        shot.wind.strength = 0;
        shot.tramplers = {{{0, 0, 0}, 3}};
        const size_t trampled = differingPixels(still, picture(), 8);
        shot.tramplers.clear();
        grass.cut({.centre = {0, 0, 0}, .radius = 10, .height = 0.1});
        const double mown = coverage() / standing;
        if (stiffness < 1) {
            EXPECT_GT(blown, 1000U);
            EXPECT_GT(trampled, 300U);
            EXPECT_NEAR(mown, 0.3, 0.12);
        } else {
            EXPECT_LE(blown + trampled, 10U);
            EXPECT_NEAR(mown, 1, 0.01);
        }
        grass.cuts() = {};
        grass.tiles().remove(tile);
    }
}

TEST_F(Plants, FarOnesThinToSplatsThatKeepTheirColourAndCoverage) {
    plant({bedOf({crossedCards(1, kRed), crossedCards(2, kBlue)}, 3000, 80)});
    shot.camera = {{0, 8, 50}, {0, 0, 10}, 25};
    shot.detail.segmentPixels = 0.1F;
    const ViewStatistics meshes = drawn();
    const double covered = coverage();
    const glm::dvec3 color = meanColor(picture());
    EXPECT_EQ(meshes.triangles, 4 * meshes.drawnPlants);

    shot.detail = {.bladePixels = 2.5F, .segmentPixels = 20};
    const ViewStatistics splats = drawn();
    EXPECT_EQ(splats.triangles, splats.drawnPlants);
    EXPECT_LT(splats.drawnPlants, meshes.drawnPlants / 2);
    EXPECT_NEAR(coverage() / covered, 1, 0.15);
    EXPECT_LT(glm::distance(meanColor(picture()), color), 0.015);
}

TEST_F(Plants, ANewBakeBringsItsOwnAndClosingItFreesThem) {
    preview.settle(shot);
    const size_t bare = grass.statistics().allocatedBytes;
    const TileId tile = plant({bedOf({crossedCards(1, kRed)})});
    EXPECT_GT(pixelsThatAre(0), 400U);
    grass.tiles().replace(tile, Reader(writeGrass({bedOf({texturedCards(2, 0x001F, 256)})})));
    EXPECT_EQ(pixelsThatAre(0), 0U);
    EXPECT_GT(pixelsThatAre(2), 100U);
    EXPECT_GT(grass.statistics().allocatedBytes, bare + size_t{4} * 256 * 256);
    grass.tiles().remove(tile);
    EXPECT_EQ(drawn().drawnPlants, 0U);
    EXPECT_EQ(grass.statistics().allocatedBytes, bare);
}

TEST_F(Plants, PastTheLimitOfKindsTheRestAreLeftOutAndReported) {
    for (uint64_t tile = 0; tile * kMaxLayerPlants <= glsl::kMaxResidentPlants; ++tile) {
        std::vector<Plant> plants;
        for (uint64_t index = 0; index < kMaxLayerPlants; ++index)
            plants.push_back(crossedCards(tile * kMaxLayerPlants + index, kRed));
        plant({bedOf(plants, 50, 2)});
    }
    EXPECT_EQ(drawn().drawnPlants, 50 * glsl::kMaxResidentPlants / kMaxLayerPlants);
    const std::vector<Error> errors = grass.tiles().takeErrors();
    ASSERT_EQ(errors.size(), 1U);
    EXPECT_EQ(errors[0].id(), "runtime-limits");
}

TEST_F(Plants, AHostsOwnMaterialDrawsThem) {
    plant({bedOf({crossedCards(1, kBlue), crossedCards(2, kBlue)})});
    const double covered = coverage();
    RedMaterial guest(preview, spirv_own_plant_material_vert, &Grass::drawPlantsIndirect);
    preview.setGuest(&guest);
    shot.debugView = DebugView::Mask;
    const glm::dvec3 color = meanColor(picture());
    EXPECT_GT(covered, 0.05);
    EXPECT_NEAR(color.r, covered, 1e-3);
    EXPECT_LT(color.g, 1e-3);
}

TEST(GpuCheck, PassesWideAndTexturedPlantsAndFindsAnotherPlantInTheirPlace) {
    TestLayer bed = bedOf({crossedCards(1, kRed, 0.2F, 1.5F), texturedCards(2, 0x001F)}, 600, 30);
    bed.info.look.stiffness = 0;
    const Reader file(writeGrass({bed}));
    const GpuCheckReport report = checkOnGpu(device(), file, file);
    EXPECT_GT(report.bladesDrawn, 500U);
    EXPECT_EQ(report.mismatches, 0U) << testing::PrintToString(report.findings);

    bed.info.plants[0].picks.y = bed.info.plants[1].picks.x = glsl::kPlantPicks / 4;
    EXPECT_GT(checkOnGpu(device(), file, Reader(writeGrass({bed}))).mismatches, 50U);
}

} // namespace
} // namespace grassbake::test
