#pragma once

#include "base/shell.h"

namespace grassbake::test {

/// Whether there are symbolic links, signals, tools such as sh, and Vulkan's validation layer. Wine has none of them.
[[nodiscard]] inline bool isPosix() {
    return kSystemShell == CommandShell::Posix;
}

} // namespace grassbake::test
