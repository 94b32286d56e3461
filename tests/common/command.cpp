#include "command.h"

#include "process.h"

#include <system_error>

namespace grassbake::test {

CommandResult runProgram(const TempFolder& folder, const std::vector<std::string>& words) {
    const TempFolder streams;
    try {
        const int status = Process(words, {folder.path(), streams / "out", streams / "err"}).wait();
        return {status, readText(streams / "out"), readText(streams / "err")};
    } catch (const std::system_error& error) {
        constexpr int kNotFound = 127; // as a shell says
        return {kNotFound, "", error.what()};
    }
}

CommandResult runGrassbake(const TempFolder& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), GRASSBAKE_PROGRAM);
    return runProgram(folder, arguments);
}

Argument::Argument(const std::filesystem::path& path) : text(toUtf8(path)) {}

CommandResult runGrassbake(const TempFolder& folder, std::initializer_list<Argument> arguments) {
    std::vector<std::string> words;
    for (const Argument& argument : arguments)
        words.push_back(argument.text);
    return runGrassbake(folder, std::move(words));
}

} // namespace grassbake::test
