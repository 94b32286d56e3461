#pragma once

#include <string>
#include <string_view>

namespace grassbake {

enum class CommandShell : unsigned char { Posix, Windows };

/// The kind that this system's users type into.
extern const CommandShell kSystemShell;

/// `text` as one word of a command to copy. For Windows that suits PowerShell, and the Command Prompt too unless the
/// text has one of $ ` % ! or a double quote.
[[nodiscard]] std::string shellWord(std::string_view text, CommandShell shell = kSystemShell);

} // namespace grassbake
