#include "editing.h"

#include "recipe/recipe_file.h"

#include <fmt/format.h>

#include <random>

namespace grassbake::test {
namespace {

double rollingHills(double x, double z) {
    return 1.5 * std::sin(x / 5) * std::cos(z / 7);
}

/// Makes edits of every kind to a level that has every rule.
class RandomEditor {
public:
    static constexpr const char* kLevel = R"({
        "ground": "hills.glb",
        "shapes": [{"name": "road", "curve": [[2, 5], [14, 9], [25, 4], [36, 20], [30, 34], [44, 44]]},
                   {"name": "field", "outline": [[5, 20], [20, 18], [24, 40], [12, 35], [4, 42]]}],
        "blockers": [{"shape": "road", "margin": 1, "soft": 1}, {"file": "rock.glb", "translate": [20, 0, 20]}],
        "defaults": {"density": 6, "chunk_size": 2},
        "layers": [
            {"name": "trees", "density": 0.05, "chunk_size": 32, "noise": 12},
            {"name": "wheat", "near": {"shape": "field", "soft": 2}, "rows": 1, "taper": 0.5},
            {"name": "reeds", "near": {"shape": "road", "min": 2, "max": 6, "soft": 3}, "avoid": "wheat"},
            {"name": "turf", "tuft_blades": 3, "density": 18, "look": {"tuft_radius": 0.8},
             "visibility": {"file": "map.png", "rect": [5, 5, 25, 30], "rotate": 30, "repeat": true},
             "blockers": {"shape": "field", "strength": 0.5, "soft": 1},
             "avoid": ["reeds", {"layer": "trees", "radius": 2, "soft": 1}]}]})";

    RandomEditor(edit::Session& session, uint32_t seed) : session_(session), random_(seed) {}

    void edit() {
        const Recipe& level = session_.document().settings();
        const size_t layer = below(level.layers.size());
        const auto set = [&](const KeyPath& keys, const auto& value) {
            session_.set(keys, fmt::to_string(value), "Set");
        };
        switch (below(16)) {
        case 0:
        case 1: set({"shapes", 0U, "curve", below(6)}, point()); break;
        case 2:
        case 3: set({"shapes", 1U, "outline", below(5)}, point()); break;
        case 4: set({"blockers", 0U, below(2) == 0 ? "margin" : "soft"}, upTo(3)); break;
        case 5: set({"blockers", 1U, "translate"}, fmt::format("[{}, 0, {}]", upTo(44), upTo(44))); break;
        case 6: set({"layers", layer, "density"}, level.layers[layer].density * (0.6 + upTo(0.8))); break;
        case 7: set({"layers", layer, "look", "tuft_radius"}, upTo(1.5)); break;
        case 8:
            set({"layers", layer, "blockers"}, fmt::format(R"({{"curve": [{}, {}], "margin": 1}})", point(), point()));
            break;
        case 9: set({"layers", layer, "look", "tip_color"}, fmt::format(R"("#80{:02x}40")", below(256))); break;
        case 10: session_.undo(); break;
        case 11: below(2) == 0 ? session_.undo() : session_.redo(); break;
        case 12: changeLayers(layer); break;
        default: dab(layer);
        }
        if (below(2) == 0)
            session_.endStep();
    }

    size_t below(size_t end) { return random_() % end; }

private:
    double upTo(double most) { return most * static_cast<double>(below(1000)) / 1000; }
    std::string point() { return fmt::format("[{}, {}]", upTo(48), upTo(48)); }

    void changeLayers(size_t layer) {
        if (const size_t what = below(3); what == 0)
            session_.duplicateLayer(layer);
        else if (what == 1)
            session_.renameEntry(NamedList::Layers, layer, fmt::format("layer {}", below(99)));
        else if (layer > 3)
            session_.renameEntry(NamedList::Layers, layer, std::nullopt);
    }

    void dab(size_t layer) {
        const glm::dvec2 at(upTo(48), upTo(48));
        const size_t kind = below(6); // the last ones paint the density
        session_.dab(
            {layer, below(3), static_cast<PaintKind>(kind < 3 ? kind : 0)},
            {static_cast<BrushMode>(below(4)), static_cast<float>(0.3 + upTo(5)), 1, static_cast<float>(upTo(1))},
            {at.x, rollingHills(at.x, at.y), at.y});
    }

    edit::Session& session_;
    std::mt19937 random_;
};

class LiveBakes : public Editing {
protected:
    /// Of the first layer, within a square.
    [[nodiscard]] static std::vector<uint64_t> chunksIn(const Reader& file, const Area& area) {
        std::vector<uint64_t> checksums;
        const Layer& layer = file.layers()[0];
        for (const Chunk& chunk : layer.chunks)
            if (const Area column = squareOf({chunk.cell.x, chunk.cell.z}, layer.chunkSide());
                column.within(area) == column)
                checksums.push_back(chunk.checksum);
        return checksums;
    }

    /// Whether the grass is the command's within the window, and there is none outside it.
    [[nodiscard]] bool windowIsTheCommandsBake() const {
        const Area window = session->window().value();
        const WorldBox roots = grass().directory().worldBounds();
        EXPECT_EQ(runGrassbake(folder, {"bake", "level.json", "-o", "check.grass"}).status, 0);
        const Area held{edit::fromAbove(roots.min), edit::fromAbove(roots.max)};
        return held.within(window) == held && !chunksIn(grass(), window).empty() &&
               chunksIn(grass(), window) == chunksIn(Reader(folder / "check.grass"), window);
    }

    void lookFrom(glm::dvec3 eye) {
        session->setFocus(eye);
        session->finish();
    }
};

TEST_F(LiveBakes, AfterAnyEditsTheGrassIsAFreshBake) {
    folder.write("hills.glb", glbOf({makeGrid({.size = {48, 48}, .cells = 12, .height = rollingHills})}));
    folder.write("rock.glb", glbOf({makeGrid({.size = {3, 3}, .height = [](double, double) { return 1.5; }})}));
    for (uint32_t seed = 1; seed <= 4; ++seed) {
        folder.write("map.png", pngOf(flatMap(0.7, 64)));
        open(RandomEditor::kLevel);
        RandomEditor editor(*session, seed);
        for (int round = 0; round < 40; ++round) {
            for (size_t edits = 1 + editor.below(3); edits > 0; --edits) {
                editor.edit();
                session->update();
            }
            session->finish();
            ASSERT_TRUE(heldIsAWholeBake()) << "seed " << seed << ", round " << round << "\n" << text();
        }
        while (session->error() && session->history().canUndo()) // a density that its chunk size does not suit
            undo();
        ASSERT_EQ(save(), "no error");
        EXPECT_TRUE(heldIsTheCommandsBake()) << "seed " << seed;
    }
}

TEST_F(LiveBakes, AnEditIsStaleOnlyWhereItReaches) {
    folder.write("ground.glb", glbOf({field()}));
    const InputCache cache;
    const auto load = [&](const std::string& text) {
        Recipe recipe = parseRecipe(text, sources.recipe);
        loadInputs(recipe, cache);
        return recipe;
    };
    const std::string level = R"({"ground": "ground.glb", "layers": [
        {"name": "a", "blockers": {"curve": [[0, 0], [100, 0], [200, 0], [300, 0]], "smooth": false, "margin": 2}},
        {"name": "b", "avoid": {"layer": "a", "radius": 5}}, {"name": "c"}]})";
    const auto staleAfter = [&](const KeyPath& keys, const char* json) {
        return findStale(load(level), load(setRecipeValue(level, sources.recipe, keys, json)));
    };
    const auto around = [](const Stale& stale) {
        Area all;
        for (const Area& area : stale.areas)
            all.include(area);
        return all;
    };
    const std::vector<Stale> moved = staleAfter({"layers", 0U, "blockers", 0U, "curve", 3U}, "[300, 10]");
    EXPECT_TRUE(!moved[0].everywhere && !moved[1].everywhere && moved[2].empty());
    EXPECT_THAT(around(moved[0]).min.x, testing::AllOf(testing::Gt(190), testing::Le(198)));
    EXPECT_THAT(around(moved[1]).min.x, testing::AllOf(testing::Gt(180), testing::Le(193)));

    EXPECT_TRUE(std::ranges::all_of(staleAfter({"layers", 0U, "look", "height"}, "2"), &Stale::empty));
    const std::vector<Stale> sloped = staleAfter({"layers", 0U, "slope", "max"}, "20");
    EXPECT_TRUE(sloped[0].everywhere && sloped[1].everywhere && sloped[2].empty());
}

TEST_F(LiveBakes, TheGrassNearestTheCameraIsBakedFirstAndTheRestStaysMeanwhile) {
    folder.write("ground.glb", glbOf({makeGrid({.size = {512, 512}, .cells = 8})}));
    const auto follow = [&](edit::LiveBake& live, const char* layer) {
        Recipe recipe = parseRecipe(fmt::format(R"({{"ground": "ground.glb", "layers": {}}})", layer), sources.recipe);
        loadInputs(recipe);
        live.follow(std::make_shared<Baker>(recipe), {{{Area{{0, 0}, {512, 512}}}}}, std::array{Stale{true}});
    };
    const auto shown = [](const edit::LiveBake& live) { return live.splice([](const std::string&) { return true; }); };
    const auto never = std::chrono::steady_clock::time_point::max();
    const Area near{{384, 384}, {416, 416}};
    const Area far{{0, 0}, {32, 32}};

    for (const char* changed : {R"({"density": 0.6, "chunk_size": 8})", R"({"density": 0.6, "chunk_size": 16})"}) {
        edit::LiveBake live;
        follow(live, R"({"density": 0.5, "chunk_size": 8})");
        live.bakeUntil(never, {0, 0}, UINT64_MAX);
        const edit::HeldBake before = shown(live);
        follow(live, changed);
        live.bakeUntil({}, {400, 400}, UINT64_MAX);
        const edit::HeldBake during = shown(live);
        ASSERT_TRUE(live.isStale());
        live.bakeUntil(never, {400, 400}, UINT64_MAX);
        const edit::HeldBake after = shown(live);

        EXPECT_EQ(chunksIn(during.reader, near), chunksIn(after.reader, near));
        EXPECT_NE(chunksIn(during.reader, far), chunksIn(after.reader, far));
        EXPECT_GT(during.reader.directory().bladeCount(), before.reader.directory().bladeCount());
        EXPECT_LT(during.reader.directory().bladeCount(), after.reader.directory().bladeCount());
        EXPECT_EQ(after.reader.layers().size(), 1U);
    }
}

TEST_F(LiveBakes, TooMuchGrassIsHeldOnlyAroundTheCamera) {
    folder.write("ground.glb", glbOf({makeGrid({.size = {256, 256}, .cells = 64, .height = rollingHills})}));
    sources.maxHeldBytes = 1'500'000;
    sources.output = folder / "out.grass";
    open(R"({"ground": "ground.glb", "layers": {"density": 2, "chunk_size": 4}})");
    EXPECT_FALSE(session->window());
    setDensity(40);
    lookFrom({50, 2, 200});
    EXPECT_LT(held().size(), sources.maxHeldBytes);
    EXPECT_GT(rootsNear({50, 0, 200}, 10), 3000);
    EXPECT_EQ(save(), "level-not-held");
    EXPECT_TRUE(!exists(sources.output) && !session->isUnsaved() && windowIsTheCommandsBake());

    set({"layers", 0U, "noise"}, R"({"coverage": 0.1})");
    EXPECT_EQ(save(), "level-not-held");
    reopen();
    EXPECT_FALSE(session->window()) << "what the rules leave of it fits";
    set({"layers", 0U, "noise", "coverage"}, "1");
    EXPECT_TRUE(session->window());
    EXPECT_LT(held().size(), sources.maxHeldBytes);
}

TEST_F(LiveBakes, AWorldOfManyTilesIsEditedWithOnlyThoseNearTheCameraLoaded) {
    for (uint32_t tile = 0; tile < 64; ++tile) {
        const glm::uvec2 place(tile % 8, tile / 8);
        const auto heights = [&](uint32_t x, uint32_t y, uint32_t) {
            return 0.5 + rollingHills(place.x * 32 + x, place.y * 32 + y) / 4;
        };
        folder.write(fmt::format("h_{}_{}.png", place.x, place.y),
                     pngOf(makeImage(33, 33, 1, SampleType::U16, heights)));
    }
    sources.maxHeldBytes = 1'500'000;
    folder.write("rocks.glb", glbOf({makeGrid({.origin = {120, 120}, .size = {2, 2}}), makeGrid({.size = {2, 2}})}));
    open(R"({"ground": {"file": "h_{x}_{z}.png", "size": 32, "height_scale": 1}, "blockers": "rocks.glb",
             "layers": {"density": 2, "chunk_size": 8}})");
    const WorldBox bounds = session->bounds();
    EXPECT_NEAR(bounds.max.x - bounds.min.x, 256, 0.1);
    EXPECT_TRUE(session->recipe().ground.size() <= 25 && windowIsTheCommandsBake());
    const auto isRock = [](const edit::Terrain::Part& part) { return !part.source; };
    EXPECT_EQ(std::ranges::count_if(session->ground()->terrain.parts(), isRock), 1)
        << "the other has no ground under it";

    const glm::dvec3 here(bounds.min.x + 64, 0.5, bounds.min.z + 64);
    const glm::dvec3 there = here + glm::dvec3(160, 0, 128);
    lookFrom(here);
    stroke(hardBrush(BrushMode::Erase, 6), here);
    lookFrom(there);
    EXPECT_EQ(rootsNear(here, 30), 0);
    stroke(hardBrush(BrushMode::Erase, 6), there);
    set({"blockers"},
        fmt::format(R"({{"curve": [[{}, {}], [{}, {}]], "margin": 1}})", here.x, here.z, there.x, there.z));
    ASSERT_EQ(save(), "no error");
    EXPECT_TRUE(rootsNear(there, 5) == 0 && rootsNear(there, 12) > 300);
    for (const double step : {0.0, 0.1, 0.2, 1.0}) {
        lookFrom(glm::mix(there, here, step));
        EXPECT_TRUE(windowIsTheCommandsBake()) << step;
    }
    EXPECT_EQ(rootsNear(here, 5), 0);

    undo();
    undo();
    ASSERT_EQ(save(), "no error");
    lookFrom(there + glm::dvec3(1e5, 0, 0)); // the window stays on the ground
    EXPECT_TRUE(windowIsTheCommandsBake());
    lookFrom(there);
    EXPECT_GT(rootsNear(there, 5), 100);
}

} // namespace
} // namespace grassbake::test
