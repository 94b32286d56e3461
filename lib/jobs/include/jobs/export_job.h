#pragma once

// A whole export, from one path to another.

#include "export/export.h"

namespace grassbake {

struct ExportJob {
    std::filesystem::path file; ///< or a tile set's folder
    std::filesystem::path output;
    std::optional<std::filesystem::path> mesh; ///< the file of ExportOptions::mesh
    ExportOptions options;
};

ExportReport runExport(const ExportJob& job);

/// In any letter case. Throws an Error that lists them all.
[[nodiscard]] ExportPreset presetCalled(std::string_view name);

/// An ExportOptions::region of any height, from X0, Z0, X1 and Z1.
[[nodiscard]] inline WorldBox regionOf(std::span<const double> corners) {
    return {{corners[0], -HUGE_VAL, corners[1]}, {corners[2], HUGE_VAL, corners[3]}};
}

} // namespace grassbake
