#include "support/files.h"

#include <grassbake/platform.h>

namespace grassbake::test {
namespace {

namespace fs = std::filesystem;

TEST(OutputFile, LeavesThePreviousFileAndNothingElseUnlessCommitted) {
    const TempFolder folder;
    const fs::path path = folder.write("out.grass", "old");
    OutputFile(path).append("abandoned");
    EXPECT_EQ(readText(path), "old");

    const auto before = openFile(path);
    OutputFile output(path);
    output.append("newer");
    output.commit();
    EXPECT_EQ(readText(path), "newer");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);

    std::string seen(3, ' ');
    before->read(0, std::as_writable_bytes(std::span(seen)));
    EXPECT_EQ(seen, "old") << "a reader keeps the file that it opened";
}

TEST(OutputFile, WritesThroughALinkAndRefusesWhatIsNotAFile) {
    const TempFolder folder;
    fs::create_symlink(folder.write("real.grass", "old"), folder / "link.grass");
    OutputFile output(folder / "link.grass");
    output.append("new");
    output.commit();
    EXPECT_EQ(readText(folder / "real.grass"), "new");

    EXPECT_THAT(errorOf([&] { return OutputFile(folder.path()); }), testing::StartsWith("file-unwritable"));
    EXPECT_THAT(errorOf([&] { return OutputFile(folder / "no/such.grass"); }), testing::HasSubstr("such.grass"));
}

} // namespace
} // namespace grassbake::test
