#include "world.h"

#include "common/process.h"

#include <fmt/core.h>

#include <random>
#include <thread>

namespace grassbake::test {
namespace {

namespace fs = std::filesystem;

class RandomEdits : public WorldTest, public testing::WithParamInterface<unsigned> {
protected:
    int below(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
    glm::ivec2 anyTile() { return {below(kTiles) - 1, below(kTiles) - 1}; }

    template <class Value>
    Value oneOf(std::initializer_list<Value> values) {
        return values.begin()[below(static_cast<int>(values.size()))];
    }

    /// A sample on an edge is in several tiles' files, and one beside an edge turns the next tile's normals.
    void sculpt() {
        const glm::ivec2 tile = anyTile();
        const glm::ivec2 at = tile * kCells + glm::ivec2(oneOf({0, 1, 4, 7}), oneOf({0, 1, 4, 7}));
        raised[{at.x, at.y}] += oneOf({1, 300, 9000});
        for (const glm::ivec2 step : {glm::ivec2(0, 0), {1, 0}, {0, 1}, {1, 1}})
            if (const glm::ivec2 each = tile - step; exists(folder / fmt::format("h_{}_{}.r16", each.x, each.y)))
                writeHeights(each);
    }

    void changeSettings() {
        Json& turf = recipe["layers"][0];
        switch (below(6)) {
        case 0: turf["density"] = oneOf({3, 12, 20}); break;
        case 1: turf["max_slope"] = oneOf({20, 60, 90}); break;
        case 2: recipe["blockers"]["soft"] = oneOf({0, 2, 20}); break;
        case 3: recipe["ground"]["translate"] = {oneOf({0.0, 5.3}), 0, oneOf({0.0, -16.0})}; break;
        case 4: recipe["ground"]["displacement"] = {{"name", "mask"}, {"strength", oneOf({0.1, 3.0})}}; break;
        default: tileSize = oneOf({"8", "16", "32"});
        }
        writeRecipe();
    }

    Json anyPoint() { return {below(700) / 10.0 - 19, below(700) / 10.0 - 19}; }

    /// Adds rules that reach across tiles.
    void dress() {
        recipe["shapes"] = {{{"name", "lane"}, {"curve", {anyPoint(), anyPoint(), anyPoint()}}},
                            {{"name", "field"}, {"outline", {{-30, -30}, {90, -30}, anyPoint(), {-30, 60}}}}};
        recipe["layers"][0].update(Json::parse(R"({"avoid": ["wheat", {"layer": "bush", "radius": 1, "soft": 1}],
            "blockers": {"shape": "lane", "margin": 1}, "paint": {"folder": "paint", "page_size": 16}})"));
        recipe["layers"][2] = Json::parse(R"({"name": "wheat", "density": 3, "near": {"shape": "field", "soft": 1}})");
        recipe["layers"][3] = Json::parse(R"({"name": "bush", "density": 0.1, "visibility": {"name": "mask"},
            "near": {"file": "rocks.glb", "min": 3}, "paint": {"folder": "paint", "page_size": 16}})");
        fs::create_directory(folder / "paint");
        writeRecipe();
    }

    void changeDressing() {
        const glm::ivec2 page = anyTile();
        const std::string name =
            fmt::format("paint/{}_x{}_z{}.png", oneOf({"density", "density", "size", "color"}), page.x, page.y);
        const double value = oneOf({0.0, 1.0});
        switch (below(6)) {
        case 0: recipe["shapes"][0]["curve"][static_cast<size_t>(below(3))] = anyPoint(); break;
        case 1: recipe["shapes"][1]["outline"][2] = anyPoint(); break;
        case 2: std::swap(recipe["layers"][0]["blockers"]["shape"], recipe["layers"][2]["near"]["shape"]); break;
        case 3: fs::remove(folder / name); break;
        default:
            folder.write(name, pngOf(makeImage(513, 513, 1, SampleType::U8,
                                               [&](uint32_t x, uint32_t, uint32_t) { return x > 480 ? value : 0.5; })));
        }
        writeRecipe();
    }

    void spoilAFileOfTheSet() {
        const std::map<std::string, std::string> files = filesOf("set");
        auto [name, bytes] = *std::next(files.begin(), below(static_cast<int>(files.size())));
        if (name.ends_with(".gitattributes") || bytes.empty())
            return;
        if (below(2) == 0) {
            fs::remove(folder / "set" / name);
        } else if (exists(folder / "set/.grassbake" / fs::path(name).filename().replace_extension(".json"))) {
            bytes[bytes.size() / 2] ^= 0x40;
            folder.write("set/" + name, bytes);
        }
    }

    void edit() {
        const glm::ivec2 tile = anyTile();
        const auto column = static_cast<uint32_t>(oneOf({0, 7, 15}));
        const double white = oneOf({0.0, 0.5, 1.0});
        switch (below(8)) {
        case 0: sculpt(); break;
        case 1: writeMask(tile, [&](uint32_t x, uint32_t) { return x == column ? 0 : white; }); break;
        case 2: fs::remove(folder / fmt::format("h_{}_{}.r16", tile.x, tile.y)); break;
        case 3: writeHeights(tile); break;
        case 4:
            rocks[static_cast<size_t>(below(4))] = {below(640) / 10.0 - 16, below(640) / 10.0 - 16};
            writeRocks();
            break;
        case 5: spoilAFileOfTheSet(); break;
        case 6: changeSettings(); break;
        default: fs::remove_all(folder / "set/.grassbake/local");
        }
    }

    /// Kills a bake soon after it marks the set, or else lets it finish. Returns whether it was cut short.
    bool killABake() {
        const std::map<std::string, std::string> before = filesOf("set");
        Process bake({GRASSBAKE_PROGRAM, "bake", "world.json", "--tile-size", tileSize, "-o", "set"}, {folder.path()});
        while (bake.running() && !isMarked())
            std::this_thread::yield();
        std::this_thread::sleep_for(std::chrono::microseconds(below(4000)));
        if (bake.running())
            bake.send(kKillSignal);
        bake.wait();

        const std::map<std::string, std::string> after = filesOf("set");
        for (const std::string& name : changes(before, after))
            if (name.ends_with(".grass") && after.contains(name))
                run({"validate", "set/" + name});
        if (!isMarked()) {
            expectUpToDate("set");
            return false;
        }
        EXPECT_EQ(run({"info", "set"}, 2)["error"]["id"], "set-unfinished");
        return true;
    }

    [[nodiscard]] bool isMarked() const {
        std::error_code error;
        return std::ranges::any_of(
            fs::directory_iterator(folder / "set/.grassbake", error),
            [](const fs::directory_entry& entry) { return entry.path().extension() == ".pending"; });
    }

private:
    std::mt19937 random_{GetParam()};
};

TEST_P(RandomEdits, LeaveWhatACleanBakeWrites) {
    bakeSet("set");
    for (int round = 0; round < 12 && !HasFailure(); ++round) {
        SCOPED_TRACE(testing::Message() << "round " << round << ": " << recipe.dump());
        for (int count = 1 + below(3); count > 0; --count)
            edit();
        if (below(2) == 0 && killABake())
            edit();
        if (below(3) == 0)
            for (const char* shard : {"3/3", "1/3", "2/3"})
                bakeSet("set", {"--shard", shard});
        else
            bakeSet("set");
        expectUpToDate("set");
    }
}

TEST_P(RandomEdits, OfShapesAndPaintDoToo) {
    dress();
    bakeSet("set");
    for (int round = 0; round < 10 && !HasFailure(); ++round) {
        if (below(4) == 0)
            edit();
        else
            changeDressing();
        SCOPED_TRACE(testing::Message() << "round " << round << ": " << recipe.dump());
        bakeSet("set");
        expectUpToDate("set");
    }
    run({"bake", "world.json", "--shard", "1/2", "-o", "1.grass"});
    run({"bake", "world.json", "--shard", "2/2", "-o", "2.grass"});
    run({"merge", "1.grass", "2.grass", "-o", "merged.grass"});
    EXPECT_TRUE(readText(folder / "merged.grass") == readText(folder / "whole.grass"));
}

TEST_F(WorldTest, MovingTheEndOfALayersCurveBakesOnlyTheTilesNearIt) {
    recipe["layers"][0]["blockers"] =
        Json::parse(R"({"curve": [[-8, 8], [8, 8], [24, 8], [40, 8]], "smooth": false, "margin": 1})");
    writeRecipe();
    bakeSet("set");
    const std::map<std::string, std::string> before = filesOf("set");
    recipe["layers"][0]["blockers"]["curve"][3][1] = 11;
    writeRecipe();
    bakeSet("set");
    EXPECT_THAT(changes(before, filesOf("set")),
                testing::ElementsAre(".grassbake/x1_z0.json", ".grassbake/x2_z0.json", "x1_z0.grass", "x2_z0.grass"));
}

/// Set TILING_SEEDS to try more.
unsigned seedCount() {
    const char* const count = std::getenv("TILING_SEEDS");
    return count != nullptr ? static_cast<unsigned>(std::stoul(count)) : 4;
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomEdits, testing::Range(0U, seedCount()));

} // namespace
} // namespace grassbake::test
