#include "common/files.h"
#include "common/grass_files.h"
#include "diff/diff.h"

#include <rapidcheck.h>

#include <set>

namespace grassbake {

std::ostream& operator<<(std::ostream& out, const ChangeCounts& counts) {
    return out << counts.added << " added, " << counts.removed << " removed, " << counts.changed << " changed";
}

namespace test {
namespace {

constexpr double kStep = 1.0 / 1024;

DiffReport diffOf(const TestLayer& before, const TestLayer& after, double tolerance = 0) {
    return diffGrass(Reader(writeGrass({before})), Reader(writeGrass({after})), {.tolerance = tolerance});
}

/// 1,600 roots half a metre apart around the origin, some of them on the edges of chunks.
TestLayer lawn() {
    TestLayer layer;
    for (int z = -20; z < 20; ++z)
        for (int x = -20; x < 20; ++x)
            layer.roots.push_back({.position = {x * 0.5, 1, z * 0.5}});
    return layer;
}

TEST(Diff, TellsAddedRemovedAndEachKindOfChangeAtAnyChunkSize) {
    TestLayer before = lawn();
    before.info.hasColor = true;
    TestLayer after = before;
    after.roots[0].position.y += 40;
    after.roots[100].fields.normal.x += 1;
    after.roots[200].fields.size -= 1;
    after.roots[300].color ^= 1;
    after.roots[350].color = withBearing(after.roots[350].color, 40);
    after.roots[400].fields.spread = 0; // shows only in a tuft
    after.roots.resize(1590);
    after.roots.push_back({.position = {-300.1, 0, 7}});
    std::ranges::reverse(after.roots);

    for (const int chunkBits : {13, 14, 8}) {
        after.info.chunkBits = chunkBits;
        EXPECT_EQ(diffOf(before, after).counts, (ChangeCounts{.added = 1, .removed = 10, .changed = 5})) << chunkBits;
    }
}

TEST(Diff, AnotherChunkSizeIsASettingAndNoChange) {
    TestLayer after = lawn();
    after.info.chunkBits = 10;
    after.info.settings["seed"] = "4";
    const DiffReport report = diffOf(lawn(), after);
    EXPECT_EQ(report.counts.total(), 0U);
    const std::vector<SettingChange>& settings = report.layers.at(0).settings;
    ASSERT_EQ(settings.size(), 2U);
    EXPECT_EQ(std::tie(settings[0].name, settings[0].before, settings[0].after), std::tuple("chunk_size", "8", "1"));
    EXPECT_EQ(std::tie(settings[1].name, settings[1].before, settings[1].after), std::tuple("seed", std::nullopt, "4"));
}

TEST(Diff, DamageInEitherFileIsFoundEvenWhereTheirChecksumsAgree) {
    const auto bytes = writeGrass({lawn()});
    bytes->bytes[100] ^= std::byte{1};
    const Reader good(writeGrass({lawn()}));
    const Reader damaged(bytes);
    EXPECT_THAT(errorOf([&] { return diffGrass(good, damaged); }), testing::HasSubstr("fails its checksum"));
    EXPECT_THAT(errorOf([&] { return diffGrass(damaged, good); }), testing::HasSubstr("fails its checksum"));
    EXPECT_EQ(diffGrass(good, damaged, {.verifies = false}).counts.total(), 0U) << "equal chunks are not read";
}

TEST(Diff, AnotherLookChangesEveryBlade) {
    TestLayer after = lawn();
    after.roots.pop_back();
    after.info.look.height *= 2;
    EXPECT_EQ(diffOf(lawn(), after).counts, (ChangeCounts{.removed = 1, .changed = 1599}));
}

TEST(Diff, MarksTheVeryRootsThatItCounts) {
    TestLayer edited = lawn();
    edited.info.chunkBits = 12;
    edited.roots[0].position.y = 9;
    edited.roots[777].position.x += 0.25;
    const std::array files{Reader(writeGrass({lawn()})), Reader(writeGrass({edited}))};
    const LayerDiff diff = diffGrass(files[0], files[1], {.marks = true}).layers.at(0);
    std::multimap<Mark, glm::dvec3> marked;
    for (size_t side = 0; side < 2; ++side) {
        const std::vector<glm::dvec3> positions = rootPositions(files[side]);
        size_t root = 0;
        for (const std::vector<Mark>& chunk : diff.marks[side])
            for (const Mark mark : chunk)
                marked.emplace(mark, positions.at(root++));
    }
    ASSERT_EQ(marked.count(Mark::Unchanged), 2 * 1600U - 3);
    EXPECT_EQ(marked.find(Mark::Changed)->second, edited.roots[0].position);
    EXPECT_EQ(marked.find(Mark::Added)->second, edited.roots[777].position);
    EXPECT_EQ(marked.find(Mark::Removed)->second, lawn().roots[777].position);
}

TEST(Diff, CountsTheBladesOfTufts) {
    TestLayer before = lawn();
    before.info.tuftBlades = 3;
    TestLayer after = before;
    after.roots.pop_back();
    after.roots[0].fields.spread = 0;
    EXPECT_EQ(diffOf(before, after).counts, (ChangeCounts{.removed = 3, .changed = 3}));
    after.info.tuftBlades = 5;
    EXPECT_EQ(diffOf(before, after).counts, (ChangeCounts{.added = 2 * 1599, .removed = 3, .changed = 3 * 1599}));
}

TEST(Diff, LayersMatchByName) {
    const TestLayer reeds{.info = {.name = "reeds"}, .roots = randomRoots(7, {0, 0, 0}, 9)};
    const TestLayer moss{.info = {.name = "moss"}, .roots = reeds.roots};
    const DiffReport report = diffGrass(Reader(writeGrass({reeds, lawn()})), Reader(writeGrass({lawn(), moss})));
    ASSERT_EQ(report.layers.size(), 3U);
    EXPECT_EQ(report.layers[0].counts, ChangeCounts{.removed = 7});
    EXPECT_EQ(report.layers[0].bladesAfter, std::nullopt);
    EXPECT_EQ(report.layers[1].counts, ChangeCounts{});
    EXPECT_EQ(report.layers[2].counts, ChangeCounts{.added = 7});
}

TEST(Diff, RemovingALowerFloorDoesNotChangeTheOnesAbove) {
    TestLayer before;
    TestLayer after;
    for (const double height : {0.0, 1.0, 2.0, 30.0}) {
        before.roots.push_back({.position = {3, height, 4}});
        if (height > 0)
            after.roots.push_back({.position = {3, height == 2 ? 2.004 : height, 4}});
    }
    EXPECT_EQ(diffOf(before, after).counts, (ChangeCounts{.removed = 1, .changed = 1}));
    EXPECT_EQ(diffOf(before, after, 0.005).counts, ChangeCounts{.removed = 1});
}

TEST(Diff, AToleranceForgivesSmallMovesEvenAcrossChunks) {
    TestLayer after = lawn();
    for (TestRoot& root : after.roots)
        root.position -= glm::dvec3(2, 3, 1) * kStep;
    after.roots[5].position.y += 1;
    after.roots[6].position.x += 0.1;
    after.roots[7].fields.normal.y += 1;
    after.roots[8].fields.normal.y += 2;
    EXPECT_EQ(diffOf(lawn(), after).counts, (ChangeCounts{.added = 1600, .removed = 1600}));
    for (const int chunkBits : {13, 9}) {
        after.info.chunkBits = chunkBits;
        EXPECT_EQ(diffOf(lawn(), after, 3 * kStep).counts, (ChangeCounts{.added = 1, .removed = 1, .changed = 2}));
    }
}

TEST(Diff, AToleranceThatSpansHundredsOfRootsIsRefused) {
    const TestLayer before{.roots = randomRoots(2000, {0, 0, 0}, 4, 1)};
    const TestLayer after{.roots = randomRoots(2000, {0, 0, 0}, 4, 2)};
    EXPECT_THAT(errorOf([&] { return diffOf(before, after, 5); }), testing::StartsWith("tolerance-too-large"));
    EXPECT_THAT(errorOf([&] { return diffOf(before, after, NAN); }), testing::StartsWith("tolerance-range"));
}

TEST(Diff, CrowdsThatAChunksBoundsHideAreRefusedToo) {
    std::array layers{TestLayer{.roots = randomRoots(900, {0, 0, 0}, 0.1, 1)},
                      TestLayer{.roots = randomRoots(900, {0, 0, 0}, 0.1, 2)}};
    for (TestLayer& layer : layers)
        layer.roots.push_back({.position = {7, 0, 7}});
    EXPECT_EQ(diffOf(layers[0], layers[1], 0.1).counts, ChangeCounts{}) << "those that are alike soon pair up";
    for (TestRoot& root : layers[1].roots)
        root.fields.size -= 1;
    EXPECT_THAT(errorOf([&] { return diffOf(layers[0], layers[1], 0.1); }), testing::StartsWith("tolerance-too-large"));
    EXPECT_EQ(diffOf(layers[0], layers[0], 10).counts, ChangeCounts{}) << "equal chunks are not looked into";
}

TEST(Diff, IgnoringTheLookLeavesPlacesDirectionsAndCounts) {
    TestLayer after = lawn();
    after.info.look.height *= 2;
    after.info.hasColor = true;
    after.roots[0].fields.size -= 1;
    after.roots[1].fields.normal.x += 1;
    after.roots[2].position.y += 1;
    after.roots.pop_back();
    const auto counts = [&] {
        return diffGrass(Reader(writeGrass({lawn()})), Reader(writeGrass({after})), {.ignoresLook = true}).counts;
    };
    EXPECT_EQ(counts(), (ChangeCounts{.removed = 1, .changed = 2}));
    after.info.tuftBlades = 2;
    EXPECT_EQ(counts(), (ChangeCounts{.added = 1599, .removed = 1, .changed = 2}));
}

TEST(Diff, AWallIsNoCrowd) {
    TestLayer before;
    for (const TestRoot& flat : randomRoots(20'000, {0, 0, 0}, 7.9))
        before.roots.push_back({.position = {flat.position.x, flat.position.z, 1}});
    TestLayer after = before;
    for (TestRoot& root : after.roots)
        root.position.z += 2 * kStep;
    after.roots[5].fields.size -= 1;
    EXPECT_EQ(diffOf(before, after, 0.1).counts, (ChangeCounts{.changed = 1}));
}

// Every pair within reach, sorted: what the search in stages must agree with.
TEST(Diff, AWideTolerancePairsTheAlikeAndThenTheNearest) {
    constexpr double kTolerance = 0.5;
    std::array layers{TestLayer{.roots = randomRoots(500, {1, 0, 1}, 4, 1)},
                      TestLayer{.roots = randomRoots(450, {1, 0, 1}, 4, 2)}};
    for (TestLayer& layer : layers) {
        for (size_t index = 0; index < layer.roots.size(); ++index) {
            glm::dvec3& at = layer.roots[index].position;
            at = glm::round(glm::dvec3(at.x, std::fmod(at.x * at.z * 977, 3), at.z) / kStep) * kStep;
            layer.roots[index].fields.size = index % 3 == 0 ? 5 : 6;
        }
    }
    std::set<std::tuple<bool, double, size_t, size_t>> pairs;
    for (size_t old = 0; old < layers[0].roots.size(); ++old) {
        for (size_t now = 0; now < layers[1].roots.size(); ++now) {
            const glm::dvec3 apart = glm::abs(layers[0].roots[old].position - layers[1].roots[now].position);
            if (std::max(apart.x, apart.z) <= kTolerance)
                pairs.emplace(apart.y > kTolerance || (old % 3 == 0) != (now % 3 == 0), glm::dot(apart, apart), old,
                              now);
        }
    }
    ChangeCounts expected{.added = 450, .removed = 500};
    std::array<std::set<size_t>, 2> paired;
    for (const auto& [unlike, distance, old, now] : pairs) {
        if (paired[0].contains(old) || paired[1].contains(now))
            continue;
        paired[0].insert(old);
        paired[1].insert(now);
        expected = {expected.added - 1, expected.removed - 1, expected.changed + (unlike ? 1 : 0)};
    }
    ASSERT_GT(expected.changed, 10U);
    EXPECT_EQ(diffOf(layers[0], layers[1], kTolerance).counts, expected);
}

TEST(Diff, RootsKeepTheirPlaceOnAnotherLattice) {
    TestLayer before = lawn();
    for (TestRoot& root : before.roots)
        root.position += glm::dvec3(5, 6, 7) * kStep;
    TestLayer after = before;
    after.info.latticeExponent = -7;
    after.roots.pop_back();
    EXPECT_EQ(diffOf(before, after).counts, (ChangeCounts{.removed = 1, .changed = 1599}));
    EXPECT_EQ(diffOf(before, after, 0.01).counts, ChangeCounts{.removed = 1});
}

TEST(Diff, RegionsAreTightAroundSeparateEditsFarFromTheOrigin) {
    const glm::dvec3 away(500'000, 0, -5'000'000);
    TestLayer before = lawn();
    for (TestRoot& root : before.roots)
        root.position += away;
    TestLayer after = before;
    std::erase_if(after.roots, [&](const TestRoot& root) {
        return std::abs(root.position.x - away.x) <= 1 && std::abs(root.position.z - away.z - 5) <= 2;
    });
    after.roots[0].fields.size = 3;

    const std::vector<ChangedRegion> regions = diffOf(before, after).layers.at(0).regions;
    ASSERT_EQ(regions.size(), 2U);
    EXPECT_EQ(regions[0].counts, ChangeCounts{.removed = 45});
    EXPECT_EQ(regions[0].min, glm::dvec2(away.x - 1, away.z + 3));
    EXPECT_EQ(regions[0].max, glm::dvec2(away.x + 1, away.z + 7));
    EXPECT_EQ(regions[1].min, glm::dvec2(away.x - 10, away.z - 10));
}

/// Crowded onto a few lattice points around the origin, so that verticals, ties and chunk edges are all common.
TestLayer arbitraryLayer() {
    const auto within = [](int low, int high) { return *rc::gen::resize(100, rc::gen::inRange(low, high)); };
    TestLayer layer;
    layer.info.latticeExponent = within(0, 4) == 0 ? -9 : -10;
    layer.info.chunkBits = within(0, 5);
    layer.info.tuftBlades = within(0, 4) == 0 ? 3 : 1;
    layer.roots.resize(static_cast<size_t>(within(0, 80)));
    for (TestRoot& root : layer.roots) {
        root.position = glm::dvec3{within(-6, 6), within(-3, 3), within(-6, 6)} * kStep;
        root.fields.size = static_cast<uint32_t>(within(0, 2));
    }
    return layer;
}

TEST(Diff, IsSymmetricAndAccountsForEveryBlade) {
    EXPECT_TRUE(rc::check([] {
        const TestLayer first = arbitraryLayer();
        const TestLayer second = arbitraryLayer();
        const double tolerance = *rc::gen::element(0.0, kStep, 2.5 * kStep);
        const DiffReport there = diffOf(first, second, tolerance);
        const ChangeCounts back = diffOf(second, first, tolerance).counts;
        RC_ASSERT(there.counts == (ChangeCounts{back.removed, back.added, back.changed}));
        RC_ASSERT(there.bladesBefore + there.counts.added - there.counts.removed == there.bladesAfter);
    }));
}

TEST(Diff, AgreesWithComparingSetsOfRoots) {
    EXPECT_TRUE(rc::check([] {
        std::array layers{arbitraryLayer(), arbitraryLayer()};
        std::array<std::multiset<std::vector<double>>, 2> places;
        std::array<std::multiset<std::vector<double>>, 2> roots;
        for (size_t side = 0; side < 2; ++side) {
            layers[side].info.latticeExponent = -10;
            layers[side].info.tuftBlades = 1;
            for (const auto& [position, fields, color] : layers[side].roots) {
                places[side].insert({position.x, position.z});
                roots[side].insert({position.x, position.y, position.z, static_cast<double>(fields.size)});
            }
        }
        const auto common = [](const auto& sets) {
            std::vector<std::vector<double>> both;
            std::ranges::set_intersection(sets[0], sets[1], std::back_inserter(both));
            return both.size();
        };
        RC_ASSERT(diffOf(layers[0], layers[1]).counts == (ChangeCounts{.added = roots[1].size() - common(places),
                                                                       .removed = roots[0].size() - common(places),
                                                                       .changed = common(places) - common(roots)}));
    }));
}

} // namespace
} // namespace test
} // namespace grassbake
