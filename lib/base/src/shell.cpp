#include "base/shell.h"

#include <algorithm>
#include <array>

namespace grassbake {
namespace {

bool isPlain(std::string_view text, std::string_view punctuation) {
    return !text.empty() && std::ranges::all_of(text, [&](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= '0' && letter <= '9') || punctuation.find(letter) != std::string_view::npos;
    });
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

std::string windowsWord(std::string text) {
    if (isPlain(text, "_-./\\:"))
        return text;
    // PowerShell takes typographic quotes for plain ones.
    constexpr std::array kSpecialInDoubleQuotes{"$", "`", "%", "!", "\"", "“", "”", "„"};
    constexpr std::array kSingleQuotes{"'", "‘", "’", "‚", "‛"};
    if (std::ranges::none_of(kSpecialInDoubleQuotes, [&](auto mark) { return text.find(mark) != std::string::npos; })) {
        const size_t lastBackslashes = text.size() - (text.find_last_not_of('\\') + 1); // would escape the quote
        return '"' + text + std::string(lastBackslashes, '\\') + '"';
    }
    for (const std::string quote : kSingleQuotes)
        text = replaced(text, quote, std::string(quote).append(quote));
    return '\'' + text + '\'';
}

} // namespace

std::string shellWord(std::string_view text, CommandShell shell) {
    if (shell == CommandShell::Windows)
        return windowsWord(std::string(text));
    return isPlain(text, "_-./,") ? std::string(text) : '\'' + replaced(std::string(text), "'", "'\\''") + '\'';
}

} // namespace grassbake
