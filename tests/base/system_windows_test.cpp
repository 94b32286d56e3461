// What only Windows has: drives, shares, and files that others hold.

#include "base/paths.h"
#include "common/files.h"

#include <grassbake/file.h>

#include <windows.h>

#include <thread>

namespace grassbake::test {
namespace {

using namespace std::literals;

/// As a virus scanner opens a file, or a program that uses fopen().
HANDLE holdWithoutSharingDeletion(const std::filesystem::path& path) {
    return CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr);
}

TEST(WindowsPaths, KeepTheirShare) {
    const std::filesystem::path share = R"(\\server\art\levels\a.json)";
    EXPECT_EQ(withSlashes(absolutePath(share)), "//server/art/levels/a.json");
    EXPECT_EQ(withSlashes(normalPath("//server/art/levels/../../b.png")), "//server/art/b.png");
    EXPECT_EQ(withSlashes(pathFrom("C:/work", share)), "//server/art/levels/a.json");
    EXPECT_EQ(withSlashes(pathFrom(share.parent_path(), "/maps/b.png")), "//server/art/maps/b.png");
    EXPECT_EQ(withSlashes(pathFrom(share.parent_path(), "D:/b.png")), "D:/b.png");
    EXPECT_EQ(withSlashes(partsOf(share).front()), "//server/art/");
    EXPECT_EQ(withSlashes(partsOf(R"(\\?\UNC\server\art\a)").front()), "//?/UNC/server/art/");
    EXPECT_EQ(withSlashes(partsOf(R"(C:\a)").front()), "C:/");
}

TEST(WindowsPaths, ThatAreLongGetThePrefixThatLiftsTheLimit) {
    const std::string name(250, 'x');
    EXPECT_EQ(toUtf8(systemPath("C:/a/b")), "C:/a/b");
    EXPECT_EQ(toUtf8(systemPath("C:/a/../b/" + name)), R"(\\?\C:\b\)" + name);
    EXPECT_EQ(toUtf8(systemPath("//server/art/" + name)), R"(\\?\UNC\server\art\)" + name);
    EXPECT_THAT(toUtf8(systemPath(name)), testing::StartsWith(R"(\\?\)")) << "the current folder counts";
}

TEST(WindowsPaths, IgnoreLetterCase) {
    const TempFolder folder;
    EXPECT_TRUE(sameOutput(folder / "Été.grass", folder / "été.GRASS"));
}

TEST(WindowsOutput, IsNoDevice) {
    EXPECT_THAT(errorOf([] { return OutputFile("NUL"); }), testing::HasSubstr("not a regular file"));
}

TEST(WindowsOutput, WaitsForAScannerToLetGo) {
    const TempFolder folder;
    const std::filesystem::path path = folder.write("out.grass", "old");
    const std::jthread scanner([held = holdWithoutSharingDeletion(path)] {
        std::this_thread::sleep_for(200ms);
        CloseHandle(held);
    });
    writeWhole(path, "new"sv);
    EXPECT_EQ(readText(path), "new");
    EXPECT_THAT(listFolder(folder.path()), testing::ElementsAre("out.grass"));
}

TEST(WindowsOutput, LeavesAFileThatIsHeldForGood) {
    const TempFolder folder;
    const std::filesystem::path path = folder.write("out.grass", "old");
    const HANDLE held = holdWithoutSharingDeletion(path);
    EXPECT_THAT(errorOf([&] { writeWhole(path, "new"sv); }), testing::StartsWith("file-unwritable"));
    CloseHandle(held);
    EXPECT_EQ(readText(path), "old");
    EXPECT_THAT(listFolder(folder.path()), testing::ElementsAre("out.grass"));
}

} // namespace
} // namespace grassbake::test
