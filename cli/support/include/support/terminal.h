#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace grassbake::cli {

/// Makes the terminal show UTF-8, and Ctrl-C and the like call removeTemporaries() before the process ends.
void setUpTerminal();

[[nodiscard]] bool stderrIsTerminal();

/// The argument as a path. Windows' shells expand no wildcards, so there it is all the files that match, if any do.
[[nodiscard]] std::vector<std::filesystem::path> filesNamedBy(const std::string& argument);

} // namespace grassbake::cli
