#pragma once

#include "scene/scene.h"

#include <grassbake/error.h>

#include <algorithm>

namespace grassbake {

[[nodiscard]] inline bool hasLines(const Scene& scene) {
    return std::ranges::any_of(scene.meshes, &Mesh::isLines);
}

[[nodiscard]] inline Error onlyLines(const std::filesystem::path& file) {
    return {"mesh-only-lines", toUtf8(file) + ": the file has lines, but no faces",
            "Give a mesh with faces here. Lines can be the shape of a blocker, or of a layer's \"near\"."};
}

/// Drops the instances of lines, for a user that needs surfaces. Throws if that leaves nothing of `file`.
[[nodiscard]] inline Scene withoutLines(Scene scene, const std::filesystem::path& file) {
    const auto isOfLines = [&](const Instance& instance) { return scene.meshes[instance.mesh].isLines; };
    if (std::erase_if(scene.instances, isOfLines) > 0 && scene.instances.empty())
        throw onlyLines(file);
    return scene;
}

} // namespace grassbake
