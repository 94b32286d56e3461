#pragma once

#include "scene/scene.h"

namespace grassbake {

/// Triangles of one material, in an export's space. Each has cross(b - a, c - a) on the side of its normals.
struct Part {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec3> colors; ///< linear
    std::vector<glm::uvec3> triangles;
    Material material;

    [[nodiscard]] WorldBox bounds() const {
        WorldBox box;
        for (const glm::vec3 position : positions)
            box.include(glm::dvec3(position));
        return box;
    }
};

} // namespace grassbake
