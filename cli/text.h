#pragma once

// Numbers and names as the commands show and read them.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace grassbake::cli {

/// `text` with control characters spelled out, so that a name from a file cannot drive the terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// 1,234,567
[[nodiscard]] std::string countText(uint64_t count);

/// 12.3 MB, in powers of 1000.
[[nodiscard]] std::string sizeText(uint64_t bytes);

/// Two whole numbers with `separator`, in either letter case, between them: 1920x1080, or 3/8. Nothing for other text.
[[nodiscard]] std::optional<std::array<uint32_t, 2>> parsePair(std::string_view text, char separator);

} // namespace grassbake::cli
