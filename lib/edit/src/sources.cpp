#include "edit/sources.h"

#include <fmt/core.h>

namespace grassbake::edit {

std::filesystem::path unusedPath(const std::filesystem::path& wanted,
                                 const std::function<bool(const std::filesystem::path&)>& isTaken) {
    std::filesystem::path path = wanted;
    std::error_code error;
    for (int number = 2; exists(std::filesystem::symlink_status(path, error)) || (isTaken && isTaken(path)); ++number)
        path.replace_filename((wanted.stem() += fmt::format("_{}", number)) += wanted.extension());
    return path;
}

std::string shellWord(std::string_view text) {
    constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos)
        return std::string(text);
    std::string word = "'";
    for (const char letter : text)
        word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return word + "'";
}

} // namespace grassbake::edit
