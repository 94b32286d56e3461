#pragma once

// Numbers and names as the commands show them.

#include <cstdint>
#include <string>
#include <string_view>

namespace grassbake::cli {

/// `text` with control characters spelled out, so that a name from a file cannot drive the terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// 1,234,567
[[nodiscard]] std::string countText(uint64_t count);

/// 12.3 MB, in powers of 1000.
[[nodiscard]] std::string sizeText(uint64_t bytes);

} // namespace grassbake::cli
