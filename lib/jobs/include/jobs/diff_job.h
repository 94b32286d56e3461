#pragma once

// A whole comparison, from two paths to a verdict.

#include "diff/diff.h"

namespace grassbake {

struct DiffJob {
    std::string oldName; ///< a file, or a tile set's folder
    std::string newName;
    std::optional<std::string> imageName; ///< where to write a map of the changes
    std::optional<double> maxPercent;
    DiffOptions options;
    bool force = false; ///< lets the map replace a file that is not an earlier one
};

struct DiffVerdict : DiffJob {
    DiffReport report;

    /// (added + removed + changed) / the old count; infinite if grass appeared where there was none.
    [[nodiscard]] double percent() const;
    [[nodiscard]] bool passes() const { return percent() <= maxPercent.value_or(0); }
};

[[nodiscard]] DiffVerdict runDiff(const DiffJob& job);

/// Why all of a layer's blades may differ, where that is a side effect of another setting.
[[nodiscard]] std::optional<std::string> noteOn(const LayerDiff& layer);

} // namespace grassbake
