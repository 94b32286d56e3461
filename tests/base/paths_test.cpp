#include "base/file_lock.h"
#include "base/paths.h"
#include "common/files.h"

#include <grassbake/file.h>

namespace grassbake::test {
namespace {

TEST(Paths, MayBeLongAndInAnyScript) {
    const TempFolder folder;
    const std::string name = "prés 草 " + std::string(100, 'x');
    const std::filesystem::path deep = folder / name / pathFromUtf8(name) / pathFromUtf8(name);
    const std::filesystem::path file = deep / pathFromUtf8("é.grass");
    EXPECT_TRUE(isMissing(file));
    ASSERT_FALSE(makeFolders(deep));
    writeWhole(file, std::string_view("old"));
    writeWhole(file, std::string_view("newer"));

    EXPECT_TRUE(isFolder(deep) && isFile(file) && !isFile(deep) && !isLink(file));
    EXPECT_TRUE(isSameFile(file, deep / ".." / pathFromUtf8(name) / file.filename()));
    EXPECT_EQ(openFile(file)->size(), 5U);
    EXPECT_GT(freeBytesIn(deep), 0U);
    EXPECT_THAT(listFolder(deep), testing::ElementsAre("é.grass"));
    EXPECT_EQ(withSlashes(relativePath(file, folder / name)), name + "/" + name + "/é.grass");
    EXPECT_TRUE(makeFolders(file / "below")) << "a file is in the way";
    EXPECT_FALSE(deleteFile(file));
    EXPECT_FALSE(deleteFile(file)) << "a missing file is no error";
    EXPECT_FALSE(isThere(file));
}

TEST(Paths, AFileHasOneLockAtATime) {
    const TempFolder folder;
    std::shared_ptr<const void> lock = lockFile(folder / "a.lock");
    EXPECT_NE(lock, nullptr);
    EXPECT_EQ(lockFile(folder / "a.lock"), nullptr);
    lock.reset();
    EXPECT_NE(lockFile(folder / "a.lock"), nullptr);
}

} // namespace
} // namespace grassbake::test
