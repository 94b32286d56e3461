#include "stage.h"

#include <grassbake/blade.h>
#include <grassbake/glsl/thinning.h>

#include <complex>
#include <numbers>

namespace grassbake::test {
namespace {

class Blades : public Stage {
protected:
    Blades() {
        shot.culling = false;
        shot.finestLod = glsl::kLodCount - 1;
    }

    /// For each blade, its base and how far its tip has moved since `still`.
    std::vector<std::pair<glm::dvec3, glm::vec3>> movesSince(const std::vector<PosedBlade>& still) {
        std::vector<std::pair<glm::dvec3, glm::vec3>> moves;
        for (const PosedBlade& blade : blades())
            moves.emplace_back(baseOf(blade), tipOf(blade) - tipOf(still.at(moves.size())));
        return moves;
    }

    /// The furthest that any tip has moved since `before`, in metres.
    float largestMoveSince(const std::vector<PosedBlade>& before) {
        float largest = 0;
        for (const auto& move : movesSince(before))
            largest = std::max(largest, glm::length(move.second));
        return largest;
    }
};

class CombedBlades : public Blades, public testing::WithParamInterface<float> {};
INSTANTIATE_TEST_SUITE_P(By, CombedBlades, testing::Values(0.0F, 0.7F));

TEST_P(CombedBlades, TheGpuGrowsWhatTheCpuDecodes) {
    TestLayer layer{{.name = "tufts", .salt = 9, .tuftBlades = 5, .hasColor = true}, randomRoots(1000, {0, 0, 0}, 8)};
    for (uint32_t index = 0; index < layer.roots.size(); ++index) {
        layer.roots[index].fields = {.normal = {index % 127, index * 7 % 127}, .size = index % 32, .spread = index % 8};
        layer.roots[index].color = withBearing(index % 2 == 0 ? 0x80 : 0x800000, index % 3 == 0 ? 255 : index % 255);
    }
    layer.info.look.comb = GetParam();
    layer.info.look.combBearing = -130;
    const Reader file(writeGrass({layer}));
    grass.tiles().add(file);
    const Layer& stored = file.layers()[0];
    ChunkData data;
    file.read(stored, stored.chunks[0], data);

    const std::vector<PosedBlade> found = blades();
    ASSERT_EQ(found.size(), 5000U);
    int unlike = 0;
    for (const PosedBlade& blade : found) {
        const uint32_t root = blade.index % 1000;
        const Blade expected =
            BladeDecoder(stored, stored.chunks[0])(data.roots[root], blade.index / 1000, bearingOf(data.colors[root]));
        const glm::vec3 tip = blade.index % 2 == 0 ? glm::vec3(0.216F, 0, 0) : glm::vec3(0, 0, 0.216F);
        EXPECT_LT(glm::distance(baseOf(blade), expected.base), 1e-4);
        unlike +=
            glm::distance(tipOf(blade), expected.height * (expected.up + expected.forward * expected.facing)) > 2e-3F ||
            std::abs(2 * glm::length(blade.side) - expected.width) > 1e-4F ||
            glm::distance(blade.color, glsl::bladeTipColor(stored.look, expected, tip)) > 0.01F;
    }
    EXPECT_LE(unlike, 5) << "only a root on the border of two clumps may round the other way";
}

TEST_F(Blades, WindBendsEveryBladeItsWayAndMovesWithTime) {
    plant({lawn()});
    const std::vector<PosedBlade> still = blades();
    shot.wind = {.direction = {-1, 0}, .strength = 1};
    const auto moves = movesSince(still);
    EXPECT_EQ(std::ranges::count_if(moves, [](const auto& move) { return move.second.x >= 0; }), 0);
    shot.seconds = 1;
    EXPECT_NE(movesSince(still), moves);
}

TEST_F(Blades, AChangingWindMovesThemNoFasterThanASteadyOneAfterHoursAndFarFromTheOrigin) {
    const glm::dvec3 centre(3e6, 0, -4e6);
    plant({lawn(centre)});
    shot.camera = {centre + glm::dvec3(0, 3, 7), centre};
    const auto largestStep = [&](double start, const std::function<void(Wind&, float seconds)>& change) {
        shot.wind = {};
        shot.seconds = start;
        float largest = 0;
        for (int frame = 1; frame <= 3; ++frame) {
            const std::vector<PosedBlade> before = blades();
            shot.seconds = start + frame / 60.0;
            change(shot.wind, static_cast<float>(frame) / 60);
            largest = std::max(largest, largestMoveSince(before));
        }
        return largest;
    };
    const auto turn = [](Wind& wind, float seconds) {
        const float angle = std::atan2(0.6F, 0.8F) + glm::radians(seconds);
        wind.direction = {std::cos(angle), std::sin(angle)};
    };
    for (const double start : {3600.0, 30 * 86'400.0}) {
        const float steady = largestStep(start, [](Wind&, float) {});
        ASSERT_GT(steady, 0.002F);
        EXPECT_LT(largestStep(start, turn), 1.2F * steady);
        EXPECT_LT(largestStep(start, [](Wind& wind, float seconds) { wind.speed = 3 + seconds; }), 1.2F * steady);
        EXPECT_LT(largestStep(start, [](Wind& wind, float seconds) { wind.scale = 7 + seconds; }), 1.4F * steady);
    }

    const std::vector<PosedBlade> paused = blades();
    shot.wind.speed = 10;
    EXPECT_LT(largestMoveSince(paused), 1e-3F) << "no time has passed for the gusts to travel in";
}

TEST_F(Blades, AStillDoesNotDependOnTheWindsBeforeIt) {
    plant({lawn()});
    shot.seconds = 100;
    shot.wind = {};
    const std::vector<PosedBlade> first = blades();
    const auto showOtherWind = [&](double seconds) {
        shot.seconds = seconds;
        shot.wind = {.direction = {-1, 0}, .speed = 9, .scale = 3};
        EXPECT_GT(largestMoveSince(first), 0.05F);
        shot.seconds = 100;
        shot.wind = {};
    };
    for (const double seconds : {100.0, 100.5, 20.0}) {
        showOtherWind(seconds);
        EXPECT_EQ(largestMoveSince(first), 0) << seconds;
    }

    for (int frame = 0; frame < 5; ++frame) {
        shot.seconds = 99.5 + 0.1 * frame;
        preview.draw(shot);
    }
    shot.seconds = 100;
    EXPECT_EQ(largestMoveSince(first), 0) << "a steady wind arrives at the still";
}

TEST_F(Blades, LongWavesRollDownwindWithFrontsAcrossIt) {
    TestLayer field = lawn();
    field.info.look.bend = field.info.look.forward = field.info.look.heightVariation = 0;
    plant({field});
    shot.culling = false;
    shot.wind = {.direction = {1, 0}, .strength = 0.5F, .speed = 1, .scale = 2};
    // The mean lean in each strip across the wind, as one complex amplitude at the waves' length.
    const auto waveAt = [&](double seconds, int axis) {
        shot.seconds = seconds;
        const std::vector<PosedBlade> all = blades();
        double mean = 0;
        for (const PosedBlade& blade : all)
            mean += tipOf(blade).x / static_cast<double>(all.size());
        std::complex<double> sum;
        for (const PosedBlade& blade : all)
            sum += (tipOf(blade).x - mean) *
                   std::polar(1.0, 2 * std::numbers::pi * baseOf(blade)[axis] / (2 * glsl::kGustsInWave));
        return sum;
    };
    const std::complex<double> before = waveAt(0, 0);
    EXPECT_GT(std::abs(before), 2 * std::abs(waveAt(0, 2)));
    const double metres = std::arg(waveAt(0.5, 0) / before) / (2 * std::numbers::pi) * 2 * glsl::kGustsInWave;
    EXPECT_GT(metres, 0.6) << "faster than the gusts";
    EXPECT_LT(metres, 1.2);
}

TEST_F(Blades, ThinLaterSeenFromAboveThanFromTheSide) {
    plant({{.roots = randomRoots(4000, {-0.5, 0, -0.5}, 1)}});
    shot.detail.bladePixels = 1;
    shot.culling = false;
    shot.camera = {{0, 0.5, 8}, {0, 0, 0}};
    const uint32_t fromTheSide = drawn().drawnBlades;
    shot.camera = {{0, 7, 3.9}, {0, 0, 0}};
    EXPECT_LT(fromTheSide, 2000U);
    EXPECT_GT(drawn().drawnBlades, 2 * fromTheSide);
}

TEST_F(Blades, WindCanComeFromATexture) {
    plant({lawn()});
    const std::vector<PosedBlade> still = blades();
    const std::array<uint8_t, 4> towardZThenAway{128, 255, 128, 0};
    const gpu::Texture texture = device().upload(gpu::bytesOf(towardZThenAway), {VK_FORMAT_R8G8_UNORM, {2, 1}});
    shot.wind = {.strength = 1, .scale = 16, .texture = texture.view};
    for (const auto& [base, move] : movesSince(still))
        ASSERT_TRUE(std::abs(std::abs(base.x) - 4) > 2 || (move.z > 0) == (base.x > 0)) << base.x;
}

TEST_F(Blades, TramplersPressOutwardWithinTheirRadiusAndTheNearestCount) {
    plant({lawn()});
    const std::vector<PosedBlade> still = blades();
    shot.tramplers.assign(300, {{1000, 0, 0}});
    const std::array<Trampler, 2> near{{{{-4, 0, 0}, 3}, {{0.5, 0, 4}, 1.5F}}};
    shot.tramplers.insert(shot.tramplers.end(), near.begin(), near.end());
    int flattened = 0;
    auto next = still.begin();
    for (const PosedBlade& blade : blades()) {
        const PosedBlade& was = *next++;
        const auto share = [&](const Trampler& sphere) {
            return glm::distance(baseOf(blade), sphere.centre) / sphere.radius;
        };
        const Trampler sphere = std::ranges::min(near, {}, share);
        if (share(sphere) > 1) {
            ASSERT_EQ(tipOf(blade), tipOf(was));
        } else if (share(sphere) < 0.5) {
            EXPECT_GT(glm::dot(glm::dvec3(tipOf(blade)), baseOf(blade) - sphere.centre), 0);
            EXPECT_LT(tipOf(blade).y, 0.25F * glm::length(tipOf(blade)));
            ++flattened;
        }
    }
    EXPECT_GT(flattened, 100);
}

TEST_F(Blades, NoPoseLeavesTheReachThatCullingAssumes) {
    TestLayer layer = lawn();
    Look& look = layer.info.look;
    look.forward = 2;
    look.bend = look.heightVariation = look.patchiness = 1;
    look.stiffness = 0;
    plant({layer});
    const std::vector<PosedBlade> still = blades();
    shot.wind.strength = 10;
    shot.tramplers = {{{0, 0, 0}, 6, 2}, {{1, 0, 0}, 3, 50}};
    grass.cut({{-4, 0, -4}, 4, 0.2}, -0.5);
    const float reach = glsl::bladeReach(look, glsl::longestBlade(look), 1, glsl::kRootFullSize, 1);
    const std::vector<PosedBlade> posed = blades();
    ASSERT_EQ(posed.size(), still.size());
    for (size_t index = 0; index < posed.size(); ++index) {
        const PosedBlade& blade = posed[index];
        const float longest = std::max(glm::length(blade.stem), glm::length(tipOf(blade)));
        ASSERT_LE(glm::distance(blade.base, still[index].base) + longest + 2 * glm::length(blade.side), reach);
    }
}

TEST_F(Blades, ACutHoldsForBladesThatWereNotResidentAndAfterEvictionAndRestoring) {
    plant({lawn()});
    const auto expectMown = [&](const char* when) {
        for (const PosedBlade& blade : blades()) {
            const double range = glm::distance(baseOf(blade), glm::dvec3(2, 0, -1));
            const float height = glm::length(blade.stem);
            if (range < 2.9) {
                ASSERT_NEAR(blade.uncut * height, std::min(height, 0.15F), 1e-3) << when;
            } else if (range > 3.1) {
                ASSERT_EQ(blade.uncut, 1) << when;
            }
        }
    };
    grass.cut({{2, 0, -1}, 3, 0.15});
    expectMown("before any root was resident");

    const Camera home = std::exchange(shot.camera, {{5000, 0, 0}, {0, 0, 0}});
    EXPECT_EQ(drawn().drawnBlades, 0U);
    EXPECT_EQ(grass.statistics().residentBlades, 0U);
    shot.camera = home;
    expectMown("after eviction");

    const MemoryFile saved(grass.cuts().save());
    grass.cuts() = {};
    EXPECT_EQ(std::ranges::count(blades(), 1.0F, &PosedBlade::uncut), 5120);
    grass.cuts() = CutField::load(saved);
    expectMown("after loading");
}

TEST_F(Blades, CutsThatAreCopiedMovedOrSwappedShowInTheNextFrame) {
    plant({lawn()});
    const auto mown = [&] { return 5120 - std::ranges::count(blades(), 1.0F, &PosedBlade::uncut); };
    grass.cut({{-4, 0, 0}, 2});
    const auto few = mown();
    const CutField checkpoint = grass.cuts();
    grass.cut({{4, 0, 0}, 3});
    const auto many = mown();
    ASSERT_GT(many, 2 * few);
    CutField other = grass.cuts();

    grass.cuts() = checkpoint;
    EXPECT_EQ(mown(), few);
    std::swap(grass.cuts(), other);
    EXPECT_EQ(mown(), many);
    const CutField taken = std::move(grass.cuts());
    EXPECT_EQ(mown(), 0);
    grass.cuts() = std::move(other);
    EXPECT_EQ(mown(), few);
}

TEST_F(Blades, ClippingsFlyFromAFreshCutAndThenAreGone) {
    plant({lawn()});
    const auto airborne = [&](double seconds) {
        shot.seconds = seconds;
        return std::ranges::count_if(blades(), [&](const PosedBlade& blade) { return baseOf(blade).y > 0.05; });
    };
    grass.cut({{0, 0, 0}, 2}, 50);
    EXPECT_GT(airborne(50.4), 80);
    EXPECT_EQ(airborne(51.3), 0);
    grass.cut({{0, 0, 0}, 2}, 54);
    EXPECT_EQ(airborne(54.4), 0) << "mown grass gives no more";
}

TEST_F(Blades, ALookAndAClosedTileTakeEffectInTheNextFrame) {
    const TileId tile = plant({lawn()});
    const float before = glm::length(blades().at(0).stem);
    Look look = defaultLook();
    look.height *= 2;
    grass.tiles().setLook(tile, 0, look);
    preview.draw(shot);
    EXPECT_NEAR(glm::length(readPosedBlades(grass).at(0).stem), 2 * before, 1e-3);
    grass.tiles().remove(tile);
    preview.draw(shot);
    EXPECT_EQ(grass.statistics().views[0].drawnBlades, 0U);
}

} // namespace
} // namespace grassbake::test
