#include "common/files.h"

#include <grassbake/file.h>

#include <atomic>
#include <random>
#include <thread>

namespace grassbake::test {
namespace {

namespace fs = std::filesystem;

TEST(OutputFile, LeavesThePreviousFileAndNothingElseUnlessCommitted) {
    const TempFolder folder;
    const fs::path path = folder.write("out.grass", "old");
    OutputFile(path).append("abandoned");
    EXPECT_EQ(readText(path), "old");

    auto before = openFile(path);
    OutputFile output(path);
    output.append("newer");
    output.commit();
    EXPECT_EQ(readText(path), "newer");

    std::string seen(3, ' ');
    before->read(0, std::as_writable_bytes(std::span(seen)));
    EXPECT_EQ(seen, "old") << "a reader keeps the file that it opened";
    before.reset();
    EXPECT_THAT(listFolder(folder.path()), testing::ElementsAre("out.grass"));
}

TEST(OutputFile, TakesWritesFromManyThreadsOnADiskAndInMemory) {
    constexpr size_t kPieceBytes = 100'003;
    std::string whole(300 * kPieceBytes, 0);
    std::ranges::generate(whole, [random = std::minstd_rand()]() mutable { return static_cast<char>(random()); });
    for (const fs::path& parent : {fs::temp_directory_path(), fs::path("/dev/shm")}) {
        if (!is_directory(parent))
            continue;
        const TempFolder folder(parent);
        const fs::path path = folder.write("out.grass", "old");
        OutputFile output(path);
        std::atomic<size_t> next = 0;
        std::vector<std::jthread> threads(8);
        for (std::jthread& thread : threads) {
            thread = std::jthread([&] {
                for (size_t at = 0; (at = next.fetch_add(kPieceBytes)) < whole.size();)
                    output.write(at, std::as_bytes(std::span(whole)).subspan(at, kPieceBytes));
            });
        }
        threads.clear();
        output.commit();
        EXPECT_TRUE(readText(path) == whole) << parent;
    }
}

TEST(OutputFile, RefusesWhatIsNotAFile) {
    const TempFolder folder;
    EXPECT_THAT(errorOf([&] { return OutputFile(folder.path()); }), testing::StartsWith("file-unwritable"));
    EXPECT_THAT(errorOf([&] { return OutputFile(folder / "no/such.grass"); }), testing::HasSubstr("such.grass"));
}

TEST(OutputFile, RefusesAFileThatIsReadOnlyOrBecomesSo) {
    const TempFolder folder;
    const fs::path path = folder.write("out.grass", "old");
    OutputFile begun(path);
    fs::permissions(path, fs::perms::owner_read);
    EXPECT_THAT(errorOf([&] { return OutputFile(path); }), testing::StartsWith("output-read-only"));
    EXPECT_THAT(errorOf([&] { begun.commit(); }), testing::StartsWith("output-read-only"));
    EXPECT_EQ(readText(path), "old");
}

} // namespace
} // namespace grassbake::test
