#pragma once

// Names and extensions are compared without regard to letter case, in the same way in every locale.

#include <grassbake/error.h>

namespace grassbake {

/// Changes only A to Z.
[[nodiscard]] constexpr char lowerCase(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

[[nodiscard]] inline std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower)
        letter = lowerCase(letter);
    return lower;
}

/// With its dot, in lower case.
[[nodiscard]] inline std::string extensionOf(const std::filesystem::path& path) {
    return lowerCase(toUtf8(path.extension()));
}

} // namespace grassbake
