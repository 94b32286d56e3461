#include "depfile.h"

#include <grassbake/error.h>

namespace grassbake::cli {
namespace {

std::string depfileWord(const std::filesystem::path& path) {
    const std::u8string name = path.generic_u8string();
    std::string word;
    for (const char8_t letter : name) {
        // Make and Ninja have no escape for these that both understand.
        if (letter < u8' ' || std::u8string_view(u8";=|\\").find(letter) != std::u8string_view::npos)
            throw Error("depfile-name", toUtf8(path) + ": a depfile cannot hold this name",
                        "Rename the file, without control characters or any of ; = | \\");
        if (letter == u8' ' || letter == u8'#' || letter == u8':')
            word += '\\';
        word.append(letter == u8'$' ? 2 : 1, static_cast<char>(letter));
    }
    return word;
}

} // namespace

std::string depfileText(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs) {
    std::string rule = depfileWord(output) + ":";
    std::string emptyRules; // with these, Make carries on when an input is deleted along with its use
    for (const std::filesystem::path& input : inputs) {
        rule += " \\\n  " + depfileWord(input);
        emptyRules += depfileWord(input) + ":\n";
    }
    return rule + "\n\n" + emptyRules;
}

} // namespace grassbake::cli
