
#include "base/output_guard.h"

#include "base/paths.h"

#include <grassbake/error.h>
#include <grassbake/file.h>

#include <fmt/core.h>

namespace grassbake {
namespace {

bool wouldBeLost(const std::filesystem::path& output, const OutputKind& kind) {
    try {
        const std::shared_ptr<const ByteSource> file = openFile(destinationOf(output));
        return file->size() > 0 && !(kind.isEarlierOutput && kind.isEarlierOutput(*file));
    } catch (const Error&) { // the file is missing or unreadable
        return isThere(output);
    }
}

} // namespace

void OutputGuard::check(const std::filesystem::path& output, const OutputKind& kind) const {
    if (!isThere(output))
        return;
    for (const std::filesystem::path& input : inputs)
        if (isSameFile(output, input))
            throw Error("output-is-input", toUtf8(output) + ": the output is also an input, and would be lost",
                        "Choose another name for the output.");
    requireReplaceable(output);
    if (!force && wouldBeLost(output, kind))
        throw Error("output-exists",
                    fmt::format("{}: this file is already there{}{}, and would be lost", toUtf8(output),
                                kind.name.empty() ? "" : ", is not ", kind.name),
                    "Choose another name for the output, or add --force to replace it.");
}

} // namespace grassbake
