#pragma once

// Input past a limit of docs/limits.md is refused by name, and before the memory that it asks for is spent.

#include "common/command.h"
#include "common/mesh_files.h"
#include "common/posix.h"

#include <fmt/core.h>

#include <sstream>

namespace grassbake::test {

inline std::string repeated(std::string_view text, size_t count) {
    std::string all(text);
    while (all.size() < count * text.size())
        all += all;
    all.resize(count * text.size());
    return all;
}

class Limits : public testing::Test {
protected:
    Limits() { folder.write("ground.glb", glbOf({makeGrid()})); }

    /// What follows `start` is zeros, which take no room on disk.
    void writeSparse(const std::string& name, std::string_view start, uintmax_t size) const {
        std::filesystem::resize_file(folder.write(name, start), size);
    }

    /// Runs grassbake with 1 GB of memory. Sanitizers reserve terabytes, so they get no cap, and nor does Windows.
    [[nodiscard]] CommandResult runCapped(const std::string& arguments) const {
        std::vector<std::string> words{GRASSBAKE_PROGRAM};
        if (isPosix() && std::getenv("GRASSBAKE_SANITIZED") == nullptr)
            words.insert(words.begin(), {"prlimit", "--data=1000000000"});
        std::istringstream line(arguments);
        for (std::string word; line >> word;)
            words.push_back(word);
        return runProgram(folder, words);
    }

    void expectRefusal(const std::string& arguments, const std::string& cause) const {
        const CommandResult result = runCapped(arguments);
        EXPECT_EQ(result.status, 2) << arguments;
        EXPECT_THAT(result.err, testing::HasSubstr(cause)) << arguments;
    }

    void expectBakeRefusal(const std::string& arguments, const std::string& cause) const {
        expectRefusal("bake -o out.grass --threads 2 " + arguments, cause);
    }

    void expectFileRefused(const std::string& name, std::string_view contents, const std::string& cause) const {
        folder.write(name, contents);
        expectBakeRefusal(name, cause);
    }

    const TempFolder folder;
};

} // namespace grassbake::test
