#pragma once

#include "base/output_guard.h"

#include <filesystem>
#include <span>
#include <string>

namespace grassbake {

/// A rule that Make and Ninja both read: `output` depends on `inputs`. Throws for a name that it cannot spell.
[[nodiscard]] std::string depfileText(const std::filesystem::path& output,
                                      std::span<const std::filesystem::path> inputs);

/// Exactly what depfileText() writes, since a makefile is much like it.
[[nodiscard]] OutputKind depfileOutput();

} // namespace grassbake
