// Motion vectors, and the trails that tramplers leave.

#include "crossed_cards.h"
#include "stage.h"

namespace grassbake::test {
namespace {

/// A few broad blades or plants, so that most pixels can be followed from one frame to the next.
class Motion : public testing::TestWithParam<bool> {
protected:
    Motion() {
        TestLayer layer{.roots = randomRoots(40, {-1, 0, -1}, 2)};
        layer.info.look.width = 0.08F;
        if (GetParam()) {
            layer.info = {.name = "bed", .look = defaultPlantLook(), .plants = evenMix({crossedCards(1, {1, 0, 0})})};
            layer.info.look.height = 0.5F;
        }
        preview.grass().tiles().add(Reader(writeGrass({layer})));
        shot = {.camera = {{0, 0.8, 2}, {0, 0.2, 0}}, .shadows = false, .tintsGround = false};
        shot.debugView = DebugView::Mask;
        shot.wind.strength = 0;
    }

    /// Draws the shot, changes it, and draws it again. Of the pixels that are grass now and were far from any before,
    /// it gives the share that their motion vectors trace back to grass.
    double shareTracedBack(const std::function<void()>& change) {
        preview.settle(shot);
        const Image before = preview.readPicture();
        change();
        preview.draw(shot);
        const Image now = preview.readPicture();
        const Image motion = preview.readMotion();
        // At any of the pixels whose centres surround a point, which allows for rounding at thin tips.
        const auto isGrass = [](const Image& mask, glm::vec2 point, float reach) {
            return std::ranges::any_of(std::array<glm::vec2, 4>{{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}}, [&](auto side) {
                const glm::uvec2 at =
                    glm::clamp(point + reach * side, {0, 0}, glm::vec2(mask.width, mask.height) - 1.0F);
                return mask.samples<glm::u8vec3>()[at.y * mask.width + at.x].r > 127;
            });
        };
        double arrived = 0;
        double traced = 0;
        for (uint32_t index = 0; index < now.pixelCount(); ++index) {
            const glm::vec2 pixel = glm::vec2(index % now.width, index / now.width) + 0.5F;
            if (!isGrass(now, pixel, 0) || isGrass(before, pixel, 1))
                continue;
            ++arrived;
            traced += isGrass(before, pixel - motion.samples<glm::vec2>()[index], 0.5F) ? 1 : 0;
        }
        EXPECT_GT(arrived, 100);
        return traced / arrived;
    }

    Preview preview{device(),
                    {.size = {320, 200}, .shadowSize = 16, .limits = {.viewBlades = {512, 512}}, .motion = true}};
    Shot shot;
};

TEST_P(Motion, NothingMovesInStillAir) {
    preview.settle(shot);
    shot.seconds += 0.1;
    preview.draw(shot);
    const Image motion = preview.readMotion();
    for (const glm::vec2 moved : std::span(motion.samples<glm::vec2>(), motion.pixelCount()))
        ASSERT_LT(glm::length(moved), 0.02F);
}

TEST_P(Motion, FollowsTheWind) {
    shot.wind.strength = 1;
    EXPECT_GT(shareTracedBack([&] { shot.seconds += 0.6; }), 0.9);
}

TEST_P(Motion, FollowsATrampler) {
    shot.tramplers = {{{-0.3, 0, 0.5}, 1, 1.5F}};
    EXPECT_GT(shareTracedBack([&] {
                  shot.seconds += 0.1;
                  shot.tramplers[0].centre.x += 0.4;
              }),
              0.9);
}

TEST_P(Motion, FollowsTheCamera) {
    EXPECT_GT(shareTracedBack([&] { shot.camera = {{0.1, 0.85, 1.95}, {0.05, 0.2, 0}}; }), 0.9);
}

INSTANTIATE_TEST_SUITE_P(BladesAndPlants, Motion, testing::Bool());

using Trampling = Stage;

TEST_F(Trampling, GrassSpringsBackOverTheRecoveryTime) {
    plant({lawn()});
    const auto heightAtOrigin = [&] {
        double sum = 0;
        for (const PosedBlade& blade : blades())
            sum += glm::length(baseOf(blade)) < 0.4 ? tipOf(blade).y : 0;
        return sum;
    };
    const double standing = heightAtOrigin();
    shot.tramplers = {{}};
    double last = heightAtOrigin();
    EXPECT_LT(last, 0.4 * standing);
    shot.tramplers.clear();
    for (const double seconds : {0.1, 1.5, 2.5, 3.5}) {
        shot.seconds = seconds;
        const double height = heightAtOrigin();
        EXPECT_GE(height, last - 1e-3) << seconds;
        EXPECT_LT(height, seconds < 1 ? 0.45 * standing : standing) << seconds;
        last = height;
    }
    shot.seconds = 4.5;
    EXPECT_EQ(heightAtOrigin(), standing);
}

} // namespace
} // namespace grassbake::test
