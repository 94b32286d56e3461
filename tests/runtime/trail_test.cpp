#include "stream/trail.h"

#include <gtest/gtest.h>

namespace grassbake {
namespace {

/// The presses after a walk along X at 1 m/s, and then `rest` seconds with no trampler.
std::vector<glsl::TramplerState> afterWalk(double seconds, double rest, float recoverySeconds = 4) {
    Trail trail;
    Conditions conditions{.recoverySeconds = recoverySeconds};
    std::vector<glsl::TramplerState> presses;
    for (int frame = 0; frame <= 60 * (seconds + rest); ++frame) {
        conditions.seconds = frame / 60.0;
        conditions.tramplers.assign(conditions.seconds <= seconds ? 1 : 0, {{conditions.seconds, 0, 0}, 0.5F});
        presses = trail.advance(conditions, {0, 0, 0});
    }
    return presses;
}

TEST(Trail, AWalkerLeavesOverlappingFootprintsThatFadeBehindIt) {
    const std::vector<glsl::TramplerState> presses = afterWalk(3, 0);
    ASSERT_GT(presses.size(), 10U);
    EXPECT_EQ(presses[0].centre.x, 3);
    for (size_t index = 2; index < presses.size(); ++index) {
        EXPECT_LT(presses[index].centre.x - presses[index - 1].centre.x, 0.25F);
        EXPECT_GT(presses[index].held, presses[index - 1].held);
    }
}

TEST(Trail, NothingIsLeftAfterTheRecoveryTime) {
    EXPECT_FALSE(afterWalk(1, 3.5).empty());
    EXPECT_TRUE(afterWalk(1, 4.1).empty());
    EXPECT_EQ(afterWalk(1, 0, 0).size(), 1U);
}

TEST(Trail, ATramplerThatStandsStillLaysOneFootprint) {
    Trail trail;
    Conditions conditions{.tramplers = {{}}};
    for (int frame = 0; frame < 600; ++frame) {
        conditions.seconds = frame / 60.0;
        ASSERT_LE(trail.advance(conditions, {0, 0, 0}).size(), 2U);
    }
}

TEST(Trail, ACrowdKeepsItsTramplersAndTheFootprintsNearestTheEye) {
    Trail trail;
    Conditions conditions;
    std::vector<glsl::TramplerState> presses;
    for (int frame = 0; frame < 120; ++frame) {
        conditions.seconds = frame / 60.0;
        conditions.tramplers.clear();
        for (int walker = 0; walker < 50; ++walker)
            conditions.tramplers.push_back({{3 * conditions.seconds, 0, 20 * walker}, 0.5F});
        presses = trail.advance(conditions, {0, 0, 0});
    }
    ASSERT_EQ(presses.size(), glsl::kMaxPresses);
    EXPECT_EQ(presses[49].centre.z, 980);
    for (const glsl::TramplerState& footprint : std::span(presses).subspan(50))
        EXPECT_LT(footprint.centre.z, 400);
}

TEST(Trail, AClockThatGoesBackWipesIt) {
    Trail trail;
    for (const double seconds : {0.0, 0.5, 1.0})
        EXPECT_FALSE(trail.advance({.seconds = seconds, .tramplers = {{{seconds, 0, 0}}}}, {0, 0, 0}).empty());
    EXPECT_TRUE(trail.advance({.seconds = 0.2}, {0, 0, 0}).empty());
}

} // namespace
} // namespace grassbake
