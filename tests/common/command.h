#pragma once

#include "files.h"

#include <concepts>
#include <vector>

namespace grassbake::test {

struct CommandResult {
    int status = 0;
    std::string out;
    std::string err;
};

/// Runs a program with `folder` as its working directory.
[[nodiscard]] CommandResult runProgram(const TempFolder& folder, const std::vector<std::string>& words);

/// Runs the built grassbake command.
[[nodiscard]] CommandResult runGrassbake(const TempFolder& folder, std::vector<std::string> arguments);

/// Text or a path. On Windows a path does not turn into a std::string by itself.
struct Argument {
    template <std::convertible_to<std::string> Text>
    Argument(const Text& word) : text(word) {}
    Argument(const std::filesystem::path& path);

    std::string text;
};
[[nodiscard]] CommandResult runGrassbake(const TempFolder& folder, std::initializer_list<Argument> arguments);

} // namespace grassbake::test
