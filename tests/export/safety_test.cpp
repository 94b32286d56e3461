#include "exported.h"

#include "common/command.h"
#include "common/posix.h"

#include <grassbake/writer.h>

#include <nlohmann/json.hpp>

#include <future>
#include <thread>

namespace grassbake::test {
namespace {

using testing::HasSubstr;

constexpr std::array kOutputs{"out.ply", "out.csv", "out.glb", "out.usda", "out.json"};

std::map<std::string, std::string> contentsOf(const TempFolder& folder) {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
        files[toUtf8(entry.path().filename())] = readText(entry.path());
    return files;
}

TEST(ExportSafety, DamageInTheLastChunkLeavesEveryPreviousFileAlone) {
    const TempFolder folder;
    for (const char* name : kOutputs)
        exportGrass(Reader(writeGrass({{}})), folder / name);
    const auto before = contentsOf(folder);
    ASSERT_EQ(before.size(), kOutputs.size() + 1);

    const auto bytes = writeGrass(hillside());
    const Reader file(bytes);
    bytes->bytes[file.layers().back().chunks.back().offset] ^= std::byte{1};
    for (const char* name : kOutputs)
        EXPECT_THAT(errorOf([&] { return exportGrass(file, folder / name); }), HasSubstr("checksum")) << name;
    EXPECT_EQ(contentsOf(folder), before);
}

TEST(ExportSafety, AManifestReplacesOnlyAManifestAndRemovesOnlyItsOwnBuffer) {
    const TempFolder folder;
    const Reader file(writeGrass(hillside()));
    folder.write("recipe.json", R"({"layers": []})");
    EXPECT_THAT(errorOf([&] { return exportGrass(file, folder / "recipe.json"); }), HasSubstr("would be lost"));

    const std::filesystem::path first = exportGrass(file, folder / "a.json").files.at(1);
    EXPECT_EQ(exportGrass(file, folder / "a.json").files.at(1), first);
    std::filesystem::copy(folder / "a.json", folder / "copy.json");
    exportGrass(file, folder / "copy.json", {.fraction = 0.5});
    EXPECT_TRUE(exists(first));
    EXPECT_TRUE(exists(exportGrass(file, folder / "a.json", {.fraction = 0.5}).files.at(1)));
    EXPECT_FALSE(exists(first));
}

TEST(ExportSafety, TwoExportsAtOnceLeaveAManifestWithItsBuffer) {
    const TempFolder folder;
    const Reader file(writeGrass({{.roots = randomRoots(20, {0, 0, 0}, 1)}}));
    const auto exportShare = [&](double fraction) { exportGrass(file, folder / "out.json", {.fraction = fraction}); };
    for (int round = 0; round < 200; ++round) {
        exportShare(1);
        auto replacing =
            std::async(std::launch::async, exportShare, 0.5); // removes the buffer that the other writes again
        std::this_thread::sleep_for(std::chrono::microseconds(round * 5));
        exportShare(1);
        replacing.get();
        const auto manifest = nlohmann::json::parse(readText(folder / "out.json"));
        ASSERT_TRUE(exists(folder / manifest["buffer"].get<std::string>())) << "in round " << round;
    }
}

TEST(ExportSafety, TheOutputIsNeverAnInput) {
    const TempFolder folder;
    saveGrass(folder / "in.grass", hillside());
    ASSERT_EQ(runGrassbake(folder, {"export", "in.grass", "-o", "plant.glb", "--fraction", "0.01"}).status, 0);
    if (isPosix())
        create_symlink("in.grass", folder / "link.ply");
    else
        create_hard_link(folder / "in.grass", folder / "link.ply");
    const auto before = contentsOf(folder);
    EXPECT_THAT(runGrassbake(folder, {"export", "in.grass", "-o", "link.ply"}).err, HasSubstr("output-is-input"));
    EXPECT_THAT(runGrassbake(folder, {"export", "in.grass", "-o", "plant.glb", "--mesh", "plant.glb"}).err,
                HasSubstr("output-is-input"));
    EXPECT_THAT(runGrassbake(folder, {"export", "in.grass", "-o", "out.fbx"}).err, HasSubstr("Use .glb"));
    EXPECT_EQ(contentsOf(folder), before);
}

TEST(ExportSafety, AGlbPastItsLimitIsRefusedBeforeAnyWork) {
    const auto bytes = std::make_shared<MemoryFile>();
    ChunkBatch batch;
    batch.add({0, 0, 0}, std::vector(1'300'000, packRoot({})));
    Writer writer(*bytes);
    writer.beginLayer({.name = "grass", .tuftBlades = 64});
    writer.append(batch);
    writer.finish();

    const TempFolder folder;
    EXPECT_THAT(errorOf([&] { return exportGrass(Reader(bytes), folder / "out.glb"); }),
                testing::AllOf(HasSubstr("83,200,000 blades"), HasSubstr("--fraction, --region or --layer")));
    EXPECT_TRUE(is_empty(folder.path()));
}

TEST(ExportSafety, ALayersNameStaysText) {
    const TempFolder folder;
    const std::string name = "=1+1,\"}\\\nend_header\n\xC3\xA9";
    const Reader file(writeGrass({{.info = {.name = name}, .roots = randomRoots(1, {0, 0, 0}, 1)}}));
    EXPECT_EQ(exportToPly(file).size(), 1U);
    for (const char* output : kOutputs)
        exportGrass(file, folder / output);
    EXPECT_THAT(readText(folder / "out.csv"), testing::EndsWith(",\"'=1+1,\"\"}\\\nend_header\n\xC3\xA9\"\n"));
    EXPECT_EQ(nlohmann::json::parse(readText(folder / "out.json"))["layers"][0]["name"], name);
    EXPECT_THAT(readText(folder / "out.usda"), HasSubstr(R"("\0751\0531\054\042\175\134\012end_header\012\303\251")"));
}

TEST(ExportSafety, ABufferIsGuardedLikeItsManifest) {
    const TempFolder folder;
    const Reader file(writeGrass(hillside()));
    const std::filesystem::path buffer = exportGrass(file, folder / "a.json").files.at(1);
    folder.write(toUtf8(buffer.filename()), "mine");
    EXPECT_THAT(errorOf([&] { return exportGrass(file, folder / "a.json"); }), HasSubstr("--force"));
    exportGrass(file, folder / "a.json", {.guard = {.force = true}});

    permissions(buffer, std::filesystem::perms::owner_read);
    const auto before = contentsOf(folder);
    for (const double fraction : {1.0, 0.5}) // which replace it, and remove it
        EXPECT_THAT(errorOf([&] { return exportGrass(file, folder / "a.json", {.fraction = fraction}); }),
                    HasSubstr("read-only"));
    EXPECT_EQ(contentsOf(folder), before);
}

} // namespace
} // namespace grassbake::test
