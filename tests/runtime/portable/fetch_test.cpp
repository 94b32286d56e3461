#include "frames.h"

#include <grassbake/writer.h>

namespace grassbake::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

/// 120 m square about the origin.
const std::vector<std::byte>& levelBytes() {
    static const std::vector<std::byte> kBytes =
        writeGrass({{.roots = randomRoots(200'000, {-60, 0, -60}, 120)}})->bytes;
    return kBytes;
}

/// Plays a browser and its server, which answers between frames and in reverse order.
class Fetching : public testing::Test {
protected:
    void answer() {
        std::vector<FetchRequest> out = grass->fetcher().takeRequests(parallel, gap);
        std::ranges::reverse(out);
        rounds += out.empty() ? 0U : 1U;
        for (const FetchRequest& request : out) {
            ++requests;
            const auto file = files.find(request.file);
            if (file == files.end()) {
                grass->fetcher().fail(request.id, "HTTP 404");
                continue;
            }
            const std::span rest =
                std::span(file->second).subspan(std::min<size_t>(request.offset, file->second.size()));
            const std::span bytes = rest.first(std::min<size_t>(rest.size(), request.size));
            grass->fetcher().supply(request.id, file->second.size(), bytes);
            fetched += bytes.size();
        }
    }

    template <class Open>
    auto opened(const Open& open) {
        for (int attempt = 0; attempt < 10; ++attempt, answer())
            if (auto result = open())
                return *result;
        throw std::runtime_error("it never opened");
    }

    void load(const std::string& name = "level.grass") {
        grass->tiles().add(opened([&] { return grass->fetcher().openFile(name); }));
    }

    uint64_t listed(const PortableFrame& frame) {
        settled(*grass, frame, [&] { answer(); });
        return grass->statistics().listedBlades;
    }

    static uint64_t listedFromMemory(const PortableFrame& frame) {
        PortableGrass local({}, runAtOnce);
        local.tiles().add(Reader(std::make_shared<BorrowedBytes>(levelBytes())));
        settled(local, frame);
        return local.statistics().listedBlades;
    }

    std::map<std::string, std::vector<std::byte>> files{{"level.grass", levelBytes()}};
    std::unique_ptr<PortableGrass> grass = std::make_unique<PortableGrass>(PortableLimits{}, runAtOnce);
    const PortableFrame distant = frameAt({0, 10, 190});
    size_t parallel = SIZE_MAX;
    uint32_t gap = 0;
    size_t rounds = 0;
    size_t requests = 0;
    size_t fetched = 0;
};

TEST_F(Fetching, GivesTheSameGrassFromAPartOfTheFileInAFewRoundsWithNoError) {
    load();
    EXPECT_EQ(rounds, 2U) << "the header, and then the whole directory";
    EXPECT_EQ(listed(distant), listedFromMemory(distant));
    EXPECT_GT(grass->statistics().listedBlades, 0U);
    EXPECT_THAT(grass->tiles().takeErrors(), IsEmpty());
    EXPECT_LT(fetched, levelBytes().size() / 3);
    EXPECT_LE(rounds, 5U);
}

TEST_F(Fetching, IsFillingForAsLongAsAnAnswerIsOut) {
    load();
    for (int frame = 0; frame < 400; ++frame) {
        grass->update(distant);
        ASSERT_TRUE(grass->statistics().filling) << frame;
    }
    EXPECT_THAT(grass->tiles().takeErrors(), IsEmpty());
    EXPECT_EQ(listed(distant), listedFromMemory(distant));
}

TEST_F(Fetching, AWiderGapMergesRequests) {
    load();
    listed(distant);
    const size_t unmerged = std::exchange(requests, 0);
    grass = std::make_unique<PortableGrass>(PortableLimits{}, runAtOnce);
    gap = 1 << 20;
    load();
    EXPECT_EQ(listed(distant), listedFromMemory(distant));
    EXPECT_LT(requests, unmerged / 4);
}

TEST_F(Fetching, WorksWithAThreadAndFewRequestsAtATime) {
    grass = std::make_unique<PortableGrass>();
    parallel = 3;
    load();
    settled(*grass, distant, [&] {
        answer();
        grass->waitForStreaming();
    });
    EXPECT_EQ(grass->statistics().listedBlades, listedFromMemory(distant));
    EXPECT_THAT(grass->tiles().takeErrors(), IsEmpty());
}

TEST_F(Fetching, AMissingEmptyOrForeignFileIsAnErrorAndCanBeLoadedOnceMended) {
    EXPECT_THAT(errorOf([&] { load("new.grass"); }), HasSubstr("file-unreadable: new.grass: HTTP 404"));
    for (const size_t size : {0U, 5000U}) {
        files["new.grass"].assign(size, std::byte{'<'});
        EXPECT_THAT(errorOf([&] { load("new.grass"); }), HasSubstr("grass-invalid: new.grass"));
    }
    files["new.grass"] = levelBytes();
    load("new.grass");
    EXPECT_GT(listed(distant), 0U);
}

TEST_F(Fetching, AnOutageIsReportedAndTheGrassComesBackAfterIt) {
    load();
    files.clear();
    EXPECT_EQ(listed(distant), 0U);
    const std::vector<Error> errors = grass->tiles().takeErrors();
    ASSERT_FALSE(errors.empty());
    EXPECT_THAT(errors.front().what(), HasSubstr("HTTP 404"));

    files["level.grass"] = levelBytes();
    for (int frame = 0; frame < 300; ++frame, answer())
        grass->update(distant);
    EXPECT_EQ(grass->statistics().listedBlades, listedFromMemory(distant));
    EXPECT_THAT(grass->tiles().takeErrors(), IsEmpty());
}

TEST_F(Fetching, WrongAnswersAreErrors) {
    load();
    grass->update(distant);
    const std::vector<FetchRequest> out = grass->fetcher().takeRequests(2, 0);
    ASSERT_EQ(out.size(), 2U);
    grass->fetcher().supply(out[0].id, levelBytes().size(), levelBytes());
    grass->fetcher().supply(out[1].id, levelBytes().size() + 1, std::span(levelBytes()).first(out[1].size));
    EXPECT_THROW(grass->fetcher().fail(out[0].id, "twice"), std::invalid_argument);
    listed(distant);
    std::string causes;
    for (const Error& error : grass->tiles().takeErrors())
        causes += error.what();
    EXPECT_THAT(causes, testing::AllOf(HasSubstr("was answered with"), HasSubstr("and now has")));
}

TEST_F(Fetching, KeepsNoMoreThanItsLimitOnceTheBytesAreRead) {
    constexpr size_t kKept = 50'000;
    grass = std::make_unique<PortableGrass>(PortableLimits{.fetchedBytes = kKept}, runAtOnce);
    load();
    const PortableFrame close = frameAt({0, 1, 0});
    EXPECT_EQ(listed(close), listedFromMemory(close));
    EXPECT_GT(fetched, 4 * kKept);
    for (int frame = 0; frame < 200; ++frame)
        grass->update(distant);
    EXPECT_LE(grass->fetcher().heldBytes(), kKept);
}

TEST_F(Fetching, ATileSetFetchesOnlyTheFilesNearTheEye) {
    std::vector<std::string> names;
    for (int x = 0; x < 6; ++x) {
        const Reader plain(writeGrass({{.roots = randomRoots(500, {64 * x, 0, 0}, 63)}}));
        const Layer& layer = plain.layers()[0];
        MemoryFile tile;
        Writer writer(tile);
        std::vector<std::byte> buffer;
        writer.beginLayer(layer);
        writer.append(layer.chunks, plain.readStored(layer, layer.chunks, buffer));
        writer.setTile({{x, 0}, 64});
        writer.finish();
        files["world/" + names.emplace_back(tileFileName({x, 0}))] = tile.bytes;
    }
    files.erase("world/x5_z0.grass");
    grass->tiles().add(opened([&] { return grass->fetcher().openSet("world", names); }));

    PortableFrame frame;
    frame.eye = {160, 2, 32};
    frame.detail = {.fadeStart = 80, .fadeEnd = 90, .bladePixels = 0};
    EXPECT_GT(listed(frame), 1000U);
    EXPECT_EQ(grass->statistics().storedBlades, 1500U);
    EXPECT_THAT(grass->tiles().takeErrors(), IsEmpty());

    frame.eye.x = 290;
    listed(frame);
    const std::vector<Error> errors = grass->tiles().takeErrors();
    ASSERT_EQ(errors.size(), 1U);
    EXPECT_THAT(errors.front().what(), HasSubstr("world/x5_z0.grass: HTTP 404"));
}

} // namespace
} // namespace grassbake::test
