#include "base/shell.h"

#include <gtest/gtest.h>

namespace grassbake::test {
namespace {

TEST(ShellWord, IsQuotedForAPosixShellOnlyWhereItMustBe) {
    const auto word = [](std::string_view text) { return shellWord(text, CommandShell::Posix); };
    EXPECT_EQ(word("../a_1.grass"), "../a_1.grass");
    EXPECT_EQ(word("-1,2.5,3"), "-1,2.5,3");
    EXPECT_EQ(word(""), "''");
    EXPECT_EQ(word("it's $HOME"), R"('it'\''s $HOME')");
}

TEST(ShellWord, SuitsBothOfWindowsShellsWhereItCan) {
    const auto word = [](std::string_view text) { return shellWord(text, CommandShell::Windows); };
    EXPECT_EQ(word(R"(C:\levels\a.grass)"), R"(C:\levels\a.grass)");
    EXPECT_EQ(word("-1,2,3"), R"("-1,2,3")");
    EXPECT_EQ(word("Tom's prés & more"), R"("Tom's prés & more")");
    EXPECT_EQ(word(R"(my set\)"), R"("my set\\")");
    EXPECT_EQ(word(""), R"("")");
    EXPECT_EQ(word("$(Tom's)"), "'$(Tom''s)'");
    EXPECT_EQ(word("”Tom’s"), "'”Tom’’s'");
}

} // namespace
} // namespace grassbake::test
