#include "host.h"

#include "../crossed_cards.h"
#include "../stage.h"

namespace grassbake::test {
namespace {

class PortableDrawing : public testing::Test {
protected:
    PortableDrawing() {
        shot = {.camera = {{0, 1.2, 6}, {0, 0, 0}}, .shadows = false, .tintsGround = false};
        shot.detail = {.segmentPixels = 8};
        shot.wind.strength = 0.8F;
        shot.seconds = 3.5;
        shot.debugView = DebugView::Mask;
    }

    void grow(const std::vector<TestLayer>& layers) {
        file = Reader(writeGrass(layers));
        host.grass.tiles().add(*file);
    }

    [[nodiscard]] Image picture() {
        preview.settle(shot);
        return preview.readPicture();
    }

    [[nodiscard]] Image portablePicture() {
        host.settle(shot, kSize);
        preview.setGuest(&host);
        Image image = picture();
        preview.setGuest(nullptr);
        return image;
    }

    [[nodiscard]] Image computePicture() {
        const TileId tile = grass.tiles().add(file.value());
        grass.cuts() = host.grass.cuts();
        Image image = picture();
        grass.tiles().remove(tile);
        return image;
    }

    /// Returns the portable picture.
    Image expectAgreement(double share = 0.995) {
        const Image wanted = computePicture();
        Image drawn = portablePicture();
        EXPECT_GT(meanColor(wanted).g, 0.03) << "too little grass to compare";
        EXPECT_LE(differingPixels(wanted, drawn, 24), (1 - share) * static_cast<double>(wanted.pixelCount()));
        EXPECT_LT(glm::distance(meanColor(wanted), meanColor(drawn)), 0.02 * glm::length(meanColor(wanted)));
        return drawn;
    }

    static TestLayer flowerbed() {
        Plant textured = crossedCards(2, glm::vec3(1), 0.6F, 0.3F);
        textured.textures = {halfClearTexture(64, 0xF800)};
        textured.materials[0].texture = 0;
        textured.materials[0].alphaCutoff = 0.5F;
        TestLayer bed{.info = {.name = "bed",
                               .look = defaultPlantLook(),
                               .plants = evenMix({crossedCards(1, {0, 0, 1}), textured})},
                      .roots = randomRoots(12'000, {-20, 0, -34}, 40)};
        bed.info.look.height = tallestHeight(bed.info.plants);
        return bed;
    }

    /// Each must change the picture, and as it does that of the compute runtime.
    void expectAgreementUnderForces() {
        Image before = expectAgreement();
        const auto expectChange = [&](const char* what) {
            SCOPED_TRACE(what);
            Image after = expectAgreement();
            EXPECT_GT(differingPixels(before, after), 100U);
            before = std::move(after);
        };
        shot.wind.direction = {-1, 0};
        shot.wind.strength = 2;
        expectChange("wind");
        shot.tramplers = {{.centre = {-1, 0, 3.5}, .radius = 2.5F}};
        expectChange("a trampler");
        host.grass.cut({.centre = {1.5, 0, 3}, .radius = 2});
        expectChange("a cut");
        host.grass.cut({.centre = {0, 0, 1}, .radius = 4, .height = 0.05}, shot.seconds - 0.5);
        expectChange("a fresh cut");
        host.grass.cuts() = {};
        expectChange("regrowth");
    }

    static constexpr VkExtent2D kSize{320, 180};
    Preview preview{device(),
                    {.size = kSize, .multisampling = false, .shadowSize = 512, .limits = {.viewBlades = {200'000, 1}}}};
    Grass& grass = preview.grass();
    Shot shot;
    std::optional<Reader> file;
    PortableHost host{device(), preview};
};

TEST_F(PortableDrawing, BladesAreThoseOfTheComputeRuntimeUnderWindTramplersAndCuts) {
    grow({lawn()});
    shot.detail.segmentPixels = 1.5F; // every chunk is near, so each blade has the same LOD too
    expectAgreementUnderForces();
}

TEST_F(PortableDrawing, PlantsAreThoseOfTheComputeRuntimeUnderWindTramplersAndCuts) {
    grow({flowerbed()});
    expectAgreementUnderForces();
}

TEST_F(PortableDrawing, AThinnedFieldOfTuftsFarFromTheOriginCoversTheSamePixels) {
    const glm::dvec3 far(4'000'000, 900, -3'000'000);
    TestLayer field{.roots = randomRoots(40'000, far - glm::dvec3(50, 0, 90), 100)};
    field.info.tuftBlades = 3;
    grow({field});
    shot.camera = {far + glm::dvec3(0, 4, 8), far - glm::dvec3(0, 0, 10)};
    shot.detail = {.fadeStart = 50, .fadeEnd = 80, .bladePixels = 1};
    host.grass.cut({.centre = far, .radius = 3});
    expectAgreement(0.99);
    EXPECT_LT(host.grass.statistics().listedBlades, 40'000U);
}

TEST_F(PortableDrawing, TestingBladesOnTheCpuSparesVerticesAndChangesNoPixel) {
    grow({{.roots = randomRoots(60'000, {-20, 0, -36}, 40)}, flowerbed()});
    shot.camera = {{0, 5, 8}, {0, 0, 0}};
    shot.detail = {};
    const Image tested = portablePicture();

    PortableHost untested(device(), preview, {.testedBlades = 0});
    untested.grass.tiles().add(file.value());
    untested.settle(shot, kSize);
    preview.setGuest(&untested);
    EXPECT_EQ(differingPixels(tested, picture()), 0U);
    preview.setGuest(nullptr);
    EXPECT_LT(3 * host.grass.statistics().listedBlades, 2 * untested.grass.statistics().listedBlades);
}

TEST_F(PortableDrawing, BakedColoursCombingTexturesAndLooksGiveTheBuiltInColours) {
    TestLayer painted = lawn();
    painted.info.hasColor = true;
    painted.info.look.comb = 0.8F;
    for (TestRoot& root : painted.roots)
        root.color = root.position.x < 0 ? 0x402020E0 : 0xC0E0A020;
    grow({painted, flowerbed()});
    shot.debugView = DebugView::None;
    shot.light.hazeDensity = 0;
    const Image before = expectAgreement(0.97);

    Look look = painted.info.look;
    look.height *= 3;
    host.grass.tiles().setLook(host.grass.tiles().tiles().front()->id, 0, look);
    EXPECT_GT(differingPixels(before, portablePicture(), 24), before.pixelCount() / 10);
}

TEST_F(PortableDrawing, ShadowCastersCoverNearlyAsMuchAsTheBladesThatAreSeen) {
    TestLayer tall = lawn();
    tall.info.look.height = 1.5F;
    tall.info.look.width = 0.08F;
    grow({tall});
    shot.camera = {{0, 1.5, 9}, {0, 1, 0}};
    shot.detail = {.overlap = 0};
    const double seen = meanColor(portablePicture()).g;
    host.shadowDistance = 50;
    EXPECT_NEAR(meanColor(portablePicture()).g, seen, 0.25 * seen);
}

} // namespace
} // namespace grassbake::test
