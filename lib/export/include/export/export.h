#pragma once

// Baked grass to files that other programs read. docs/export.md describes each format.

#include "base/output_guard.h"
#include "scene/scene.h"

#include <grassbake/reader.h>

namespace grassbake {

/// The program whose axes, unit and layout an export uses.
enum class ExportPreset { Gltf, Unity, Unreal, Blender, Godot };

struct ExportOptions {
    /// A root is kept, with all of its blades, if min <= root < max in the baked file's space.
    WorldBox region{glm::dvec3(-HUGE_VAL), glm::dvec3(HUGE_VAL)};
    std::vector<std::string> layers; ///< names; empty for every layer
    double fraction = 1;             ///< the share of roots to keep, in (0, 1]
    bool widen = false;              ///< divides each blade's width by `fraction`; plants keep their size
    ExportPreset preset = ExportPreset::Gltf;
    /// Stands in for every blade and plant, scaled evenly until its highest point is at their height. May be null.
    const Scene* mesh = nullptr;
    std::string meshName; ///< for messages
    OutputGuard guard;
};

struct ExportReport {
    uint64_t blades = 0;
    uint64_t bytes = 0;
    std::vector<std::filesystem::path> files; ///< the output, and then those beside it that it needs
};

/// Streams `file` to `output`, whose extension picks the format, on TBB's threads and holding a few chunks at a time.
/// The bytes do not depend on the thread count. On any Error the previous output is untouched.
/// A shard is refused.
ExportReport exportGrass(const Reader& file, const std::filesystem::path& output, const ExportOptions& options = {});

} // namespace grassbake
