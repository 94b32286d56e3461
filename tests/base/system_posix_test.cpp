// What only POSIX systems have: links, owners and synced folders.

#include "common/files.h"

#include <grassbake/file.h>

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {
ino_t lastSynced = 0;
}

/// Takes the place of the C library's in this program, since a sync leaves no other trace.
extern "C" int fsync(int descriptor) {
    struct stat status {};
    fstat(descriptor, &status);
    lastSynced = status.st_ino;
    return static_cast<int>(syscall(SYS_fsync, descriptor));
}

namespace grassbake::test {
namespace {

namespace fs = std::filesystem;

struct stat statusOf(const fs::path& path) {
    struct stat status {};
    EXPECT_EQ(stat(path.c_str(), &status), 0) << path;
    return status;
}

TEST(OutputFile, WritesThroughALinkAndKeepsThePermissions) {
    const TempFolder folder;
    fs::create_symlink(folder.write("real.grass", "old"), folder / "link.grass");
    fs::permissions(folder / "real.grass", fs::perms::owner_all);
    writeWhole(folder / "link.grass", std::string_view("new"));
    EXPECT_EQ(fs::status(folder / "real.grass").permissions(), fs::perms::owner_all);
    EXPECT_EQ(readText(folder / "real.grass"), "new");
}

TEST(OutputFile, FollowsAChainOfLinksThatDanglesAndSyncsTheFolderAtItsEnd) {
    const TempFolder folder;
    fs::create_directory(folder / "store");
    fs::create_symlink("store/second", folder / "first");
    fs::create_symlink("real.grass", folder / "store/second");
    writeWhole(folder / "first", std::string_view("new"));
    EXPECT_EQ(readText(folder / "store/real.grass"), "new");
    EXPECT_TRUE(is_symlink(folder / "first") && is_symlink(folder / "store/second"));
    EXPECT_EQ(lastSynced, statusOf(folder / "store").st_ino);

    fs::create_symlink("loop", folder / "loop");
    EXPECT_THAT(errorOf([&] { writeWhole(folder / "loop", std::string_view("new")); }),
                testing::HasSubstr("form a loop"));
}

TEST(OutputFile, KeepsTheOwnerAndGroup) {
    const TempFolder folder;
    const fs::path path = folder.write("out.grass", "old");
    if (chown(path.c_str(), 1234, 5678) != 0)
        GTEST_SKIP() << "only root can give a file away";
    writeWhole(path, std::string_view("new"));
    EXPECT_EQ(std::pair(statusOf(path).st_uid, statusOf(path).st_gid), std::pair(1234U, 5678U));
}

} // namespace
} // namespace grassbake::test
