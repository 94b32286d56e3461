#include "pak_file.h"
#include "red_material.h"

#include "ground/ground.h"
#include "preview/footing.h"

#include <glm/ext/matrix_transform.hpp>
#include <own_material.vert.h>

namespace grassbake::test {
namespace {

using Picture = Stage;

TEST_F(Picture, DoesNotDependOnWhatWasStreamedBefore) {
    plant({lawn()});
    shot.detail.bladePixels = 0.5F;
    shot.wind.strength = 1;
    shot.shadows = true;
    const Image first = picture();
    const Camera home = std::exchange(shot.camera, {{-20, 1, -20}, {0, 0, 0}});
    EXPECT_GT(differingPixels(first, picture()), 1000U);
    shot.camera = home;
    EXPECT_EQ(differingPixels(first, picture()), 0U);
}

TEST_F(Picture, IsTheSameThousandsOfKilometresFromTheOrigin) {
    // Blades' shapes, gusts and the soil all repeat after 2^22 m, and both places lie on one front of the wind's waves.
    // A float there moves in steps of a metre.
    shot.wind = {.direction = {1, 1}, .strength = 1, .scale = 8};
    std::vector<Image> pictures;
    for (const glm::dvec3 centre : {glm::dvec3(0), glm::dvec3(0x1p23, 0, -0x1p23)}) {
        const TileId tile = plant({lawn(centre)});
        const GroundPart ground = squareGround(centre - glm::dvec3(8, 0, 8), 16);
        preview.setGround(ground);
        grass.cut({centre, 0.7});
        shot.tramplers = {{centre + glm::dvec3(1, 0, 0)}};
        for (const double nudge : {0.0, 0.003}) {
            shot.camera = {centre + glm::dvec3(0.3 + nudge, 0.8, 1.5), centre + glm::dvec3(nudge, 0, 0)};
            pictures.push_back(picture());
        }
        grass.tiles().remove(tile);
    }
    EXPECT_GT(differingPixels(pictures[0], pictures[1], 2), 300U) << "3 mm is enough to see";
    EXPECT_LE(differingPixels(pictures[0], pictures[2], 2), 3U);
    EXPECT_LE(differingPixels(pictures[1], pictures[3], 2), 3U);
}

TEST_F(Picture, GroundTakesTheGrassesColourBeyondTheFadeButFloorsBelowAndWallsDoNot) {
    plant({lawn()});
    shot.camera = {{0, 5, 0}, {0, 0, 0}, 20};
    shot.detail.fadeEnd = 1;
    shot.tintsGround = true;
    const auto greenness = [&](double groundHeight) {
        const GroundPart ground = squareGround({-8, groundHeight, -8}, 16);
        preview.setGround(ground);
        const glm::dvec3 color = meanColor(picture());
        return color.g - color.r;
    };
    EXPECT_GT(greenness(0), 0.02);
    EXPECT_LT(greenness(-4), -0.02);

    preview.setGround(squareGround({-8, 0, -8}, 16, glm::rotate(glm::dmat4(1), 1.5, {1, 0, 0})));
    shot.camera = {{0, 0, 1}, {0, 0, 0}, 5};
    const glm::dvec3 color = meanColor(picture());
    EXPECT_GT(color.b, color.r) << "grey rock, in the light of the sky";
}

TEST_F(Picture, GroundIsTintedAlikeOnEverySideOfTheOrigin) {
    plant({lawn()});
    const GroundPart ground = squareGround({-8, 0, -8}, 16);
    preview.setGround(ground);
    shot.detail.fadeEnd = 1;
    shot.tintsGround = true;
    for (const glm::dvec3 place : {glm::dvec3(0.5, 0, 0.5), {-0.5, 0, 0.5}, {0.5, 0, -0.5}, {-0.5, 0, -0.5}}) {
        shot.camera = {place + glm::dvec3(0, 5, 0), place, 5};
        const glm::dvec3 color = meanColor(picture());
        EXPECT_GT(color.g - color.r, 0.02) << place.x << ", " << place.z;
    }
}

TEST_F(Picture, HasItsGrassAndTintBackAfterAPassingReadError) {
    const GroundPart ground = squareGround({-8, 0, -8}, 16);
    preview.setGround(ground);
    shot.tintsGround = true;
    const auto pak = std::make_shared<PakFile>(writeGrass({lawn()}));
    std::atomic<bool> offline = false;
    pak->beforeRead = [&] {
        if (offline)
            throw std::runtime_error("timed out");
    };
    const Reader file(pak);
    const TileId tile = grass.tiles().add(file);
    const Image sound = picture();
    grass.tiles().remove(tile);

    offline = true;
    grass.tiles().add(file);
    EXPECT_GT(differingPixels(picture(), sound), 1000U);
    offline = false;
    EXPECT_EQ(differingPixels(picture(), sound), 0U);
    EXPECT_EQ(grass.tiles().takeErrors().size(), 4U);
}

TEST_F(Picture, TurnsWarmerAndDarkerAsTheSunSets) {
    const auto lightAt = [](double height) { return shotWith({.sunHeight = height}, {}, {}).light; };
    const Light usual = lightAt(PreviewSettings().sunHeight);
    EXPECT_EQ(usual.sunColor, Light().sunColor) << "a game that sets no light gets the same";
    EXPECT_EQ(usual.skyColor, Light().skyColor);
    preview.setGround(squareGround({-8, 0, -8}, 16));
    shot.camera = {{0, 1, 0}, {-7, 1, -3}};
    shot.light = usual;
    const glm::dvec3 day = meanColor(picture());
    shot.light = lightAt(5);
    const glm::dvec3 dusk = meanColor(picture());
    EXPECT_GT(dusk.r / dusk.b, 1.3 * day.r / day.b);
    EXPECT_LT(dusk.g, day.g);
    EXPECT_LT(shot.light.sunColor.b, 0.3 * shot.light.sunColor.r);
}

TEST_F(Picture, ShowsTheGroundsTexture) {
    GroundPart ground = squareGround({-8, 0, -8}, 16);
    Image& blue = ground.textures.emplace_back(Image::allocate(5, 3, 3, SampleType::U16));
    std::fill_n(blue.samples<glm::u16vec3>(), blue.pixelCount(), glm::u16vec3(0, 0, 65535));
    preview.setGround(ground);
    shot.camera = {{0, 5, 0}, {0, 0, 0}};
    const glm::dvec3 color = meanColor(picture());
    EXPECT_GT(color.b, 0.8);
    EXPECT_LT(color.r, 0.1);
}

TEST_F(Picture, AFrozenCullIsSeenFromOutside) {
    plant({lawn()});
    shot.camera = {{0, 1, 0}, {8, 0, 0}};
    const uint32_t seen = drawn().drawnBlades;
    shot.cullCamera = std::exchange(shot.camera, {{0, 15, 0}, {0, 0, 0}});
    shot.debugView = DebugView::Mask;
    const Image mask = picture();
    EXPECT_EQ(grass.statistics().views[0].drawnBlades, seen);
    std::array<double, 2> halves{};
    for (size_t pixel = 0; pixel < mask.pixelCount(); ++pixel)
        halves[pixel % mask.width * 2 / mask.width] += mask.value(3 * pixel);
    EXPECT_GT(halves[1], 20 * halves[0]);
}

TEST_F(Picture, HasLinesOverItAtAnySize) {
    preview.resize({33, 77});
    const Image plain = picture();
    EXPECT_EQ(plain.width, 33U);
    appendBox(shot.lines, {glm::dvec3(-1), glm::dvec3(1)}, {1, 0, 0});
    EXPECT_GT(differingPixels(plain, picture(), 20), 50U);
    EXPECT_THAT(errorOf([&] { preview.resize({1U << 20, 1}); }), testing::HasSubstr("picture-size"));
}

TEST_F(Picture, AHostsOwnMaterialDrawsTheCulledBlades) {
    plant({lawn()});
    shot.debugView = DebugView::Mask;
    const double covered = meanColor(picture()).r;
    const gpu::DescriptorSets hostSet = device().gpu().createSets(std::array{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}, 1);
    RedMaterial guest(preview, spirv_own_material_vert, &Grass::drawIndirect, {hostSet.layout});
    preview.setGuest(&guest);
    const glm::dvec3 color = meanColor(picture());
    EXPECT_GT(covered, 0.1);
    EXPECT_NEAR(color.r, covered, 1e-3);
    EXPECT_LT(color.g, 1e-3);
}

TEST(StandInGround, FollowsTerrainAcrossAPathAndGivesUpOnTwoFloors) {
    const auto hill = [](glm::dvec3 point) { return 2 * std::sin(point.x / 5) + 0.1 * point.z; };
    TestLayer layer = lawn();
    std::erase_if(layer.roots, [](const TestRoot& root) { return std::abs(root.position.z) < 1; });
    for (TestRoot& root : layer.roots)
        root.position.y = hill(root.position);
    const auto groundFor = [](const std::vector<TestLayer>& layers) {
        return standInGround(std::array{Reader(writeGrass(layers))}, {glm::dvec3(-100), glm::dvec3(100)});
    };
    const GroundPart ground = groundFor({layer});
    ASSERT_TRUE(ground.scene);
    for (const glm::dvec3& point : ground.scene->meshes.at(0).positions)
        ASSERT_NEAR(point.y, hill(point), 0.4);

    TestLayer upstairs = lawn({0, 6, 0});
    upstairs.info.name = "upstairs";
    EXPECT_FALSE(groundFor({layer, upstairs}).scene);
    EXPECT_FALSE(groundFor({{}}).scene);
}

TEST(Footing, IsOnTheGrassesFloorOverHillsAndRocksAndUnderBridges) {
    const std::array files{Reader(writeGrass({lawn()}))};
    const auto sheet = [](double height, bool facesUp) {
        return Instance{.toWorld = glm::scale(glm::translate(glm::dmat4(1), {0, height, 0}), {1, facesUp ? 1 : -1, 1})};
    };
    const auto stack = [](std::vector<Instance> sheets) {
        return GroundPart{std::make_shared<Scene>(
            Scene{.meshes = squareGround({-20, 0, -20}, 40).scene->meshes, .instances = std::move(sheets)})};
    };
    const auto heightAt = [&](double x, const std::vector<Instance>& sheets) {
        return groundHeightAt(files, stack(sheets), {x, 0});
    };
    const Instance floor = sheet(0, true);
    EXPECT_EQ(heightAt(15, {sheet(9, true)}), 9) << "a bare hill";
    EXPECT_EQ(heightAt(15, {sheet(-9, true)}), -9) << "a bare hollow";
    EXPECT_EQ(heightAt(15, {floor, sheet(9, true)}), 9) << "a hill that is set on the plain";
    EXPECT_EQ(heightAt(15, {floor, sheet(0.1, false), sheet(3, true)}), 3) << "a closed rock";
    EXPECT_EQ(heightAt(15, {floor, sheet(5, false), sheet(6, true)}), 0) << "a road under a bridge";
    EXPECT_EQ(heightAt(0, {sheet(-4, true), floor, sheet(4, true)}), 0) << "grass on the middle floor";
    EXPECT_EQ(heightAt(50, {sheet(9, true)}), 0) << "past the edge of the ground";
    EXPECT_EQ(groundHeightAt({}, stack({floor, sheet(4, true)}), {0, 0}), 4) << "no grass at all";
}

TEST(Camera, FramesABoxTightly) {
    const WorldBox box{{5e6, 0, -30}, {5e6 + 80, 9, 10}};
    const Camera camera = frameBox(box, {1, -1, -2}, 1.5, 40);
    double furthest = 0;
    for (const glm::dvec3 corner : box.corners()) {
        const glm::dvec4 clip = camera.toClip(1.5, camera.eye) * glm::dvec4(corner - camera.eye, 1);
        furthest = std::max({furthest, std::abs(clip.x) / clip.w, std::abs(clip.y) / clip.w});
    }
    EXPECT_NEAR(furthest, 1, 1e-6);
}

} // namespace
} // namespace grassbake::test
