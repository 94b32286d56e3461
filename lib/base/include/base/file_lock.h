#pragma once

#include <filesystem>
#include <memory>

namespace grassbake {

/// Makes the file if it is missing, and locks it until the result is destroyed or the process ends. Null if someone
/// else has locked it, or if it cannot be made.
[[nodiscard]] std::shared_ptr<const void> lockFile(const std::filesystem::path& path);

} // namespace grassbake
