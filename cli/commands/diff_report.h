#pragma once

// A DiffReport as the diff command shows it.

#include "command.h"

#include "diff/diff.h"

namespace grassbake::cli {

struct DiffVerdict {
    std::string oldName;
    std::string newName;
    std::optional<std::string> imageName;
    DiffReport report;
    std::optional<double> maxPercent;

    /// (added + removed + changed) / the old count; infinite if grass appeared where there was none.
    [[nodiscard]] double percent() const;
    [[nodiscard]] bool passes() const;
};

[[nodiscard]] Json diffJson(const DiffVerdict& verdict);
[[nodiscard]] std::string diffText(const DiffVerdict& verdict);
[[nodiscard]] std::string diffMarkdown(const DiffVerdict& verdict);

} // namespace grassbake::cli
