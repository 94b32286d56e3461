#include "world.h"

#include "common/process.h"

#include <fmt/core.h>

#include <csignal>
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
        Process bake({GRASSBAKE_PROGRAM, "bake", folder / "world.json", "--tile-size", tileSize, "-o", folder / "set"});
        while (bake.running() && !isMarked())
            std::this_thread::yield();
        std::this_thread::sleep_for(std::chrono::microseconds(below(4000)));
        if (bake.running())
            bake.send(SIGKILL);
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

/// Set TILING_SEEDS to try more.
unsigned seedCount() {
    const char* const count = std::getenv("TILING_SEEDS");
    return count != nullptr ? static_cast<unsigned>(std::stoul(count)) : 4;
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomEdits, testing::Range(0U, seedCount()));

} // namespace
} // namespace grassbake::test
