#pragma once

#include "selection.h"

#include <grassbake/file.h>

namespace grassbake::exporting {

/// The plants of a format that holds only points. They go in OUTPUT.plants.glb, each a node and 1 m tall, and a point
/// has the number of its plant's node.
class PointPlants {
public:
    /// Throws Error if the plants' file may not be replaced.
    PointPlants(const Selection& selection, const std::filesystem::path& output, const ExportOptions& options);

    /// Whether any layer has plants. If none has, there is no file.
    [[nodiscard]] bool any() const { return !glb_.empty(); }

    /// Writes the plants' file, and then puts `points` in place.
    [[nodiscard]] ExportReport commitWith(OutputFile& points) const;

private:
    ExportReport report_;
    std::string glb_;
};

} // namespace grassbake::exporting
