#pragma once

#include <grassbake/error.h>

#include <span>

namespace grassbake::cli {

/// Throws if writing `output` would replace one of `inputs`, under whatever name or link.
inline void refuseToOverwrite(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs) {
    for (const std::filesystem::path& input : inputs) {
        std::error_code missing;
        if (std::filesystem::equivalent(output, input, missing))
            throw Error("output-is-input", toUtf8(output) + ": the output is also an input, and would be lost",
                        "Choose another name for the output.");
    }
}

} // namespace grassbake::cli
