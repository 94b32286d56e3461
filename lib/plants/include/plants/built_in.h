#pragma once

// The species inside the program. Each is a species file and the meshes that it names, in a folder that is on no disk.
// Stored recipes depend on them, so a species stays as it is once it is released.

#include "scene/scene.h"

#include <optional>
#include <string_view>

namespace grassbake {

constexpr std::string_view kBuiltInFolder = "<built-in>";

struct BuiltInSpecies {
    std::string_view name;
    std::string_view summary;
    std::string_view text; ///< of its species file

    [[nodiscard]] std::filesystem::path file() const {
        return std::filesystem::path(kBuiltInFolder) / (std::string(name) + ".json");
    }
};

[[nodiscard]] std::span<const BuiltInSpecies> builtInSpecies();

[[nodiscard]] inline bool isBuiltIn(const std::filesystem::path& file) {
    return file.parent_path().filename() == kBuiltInFolder;
}

/// The mesh that a built-in species names as `fileName`, with a node for each of its LODs. Nothing for another name.
[[nodiscard]] std::optional<Scene> builtInMesh(std::string_view fileName);

} // namespace grassbake
