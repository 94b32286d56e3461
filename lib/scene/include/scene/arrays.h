#pragma once

// Meshes and images that lie in a caller's memory. Nothing here owns them, and nothing has been checked.

#include "scene/image.h"
#include "scene/scene.h"

#include <map>
#include <variant>

namespace grassbake {

/// As in a Mesh. Each of the last three is empty, or has a value for each position.
struct MeshArrays {
    std::span<const glm::dvec3> positions;
    std::span<const glm::uvec3> triangles;
    std::span<const glm::vec3> normals;
    std::span<const glm::vec2> uvs;
    std::span<const glm::vec4> colors;
};

/// As in an Image.
struct ImageArray {
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t channels = 1;
    SampleType type = SampleType::U8;
    const std::byte* pixels = nullptr;
};

/// Stands in for a file that a recipe names.
using InputArray = std::variant<MeshArrays, ImageArray>;

/// By the path of the file that each stands in for.
using InputArrays = std::map<std::filesystem::path, InputArray>;

/// Null if `file` is a file.
[[nodiscard]] inline const InputArray* findArray(const InputArrays& arrays, const std::filesystem::path& file) {
    const auto found = arrays.find(file);
    return found == arrays.end() ? nullptr : &found->second;
}

} // namespace grassbake
