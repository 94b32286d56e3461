#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <string_view>
#include <vector>

namespace grassbake::viewer {

/// Of a picture that runs from (0, 0) at its top left to (1, 1). Its corners run clockwise.
struct SketchTriangle {
    std::array<glm::vec2, 3> corners;
    glm::vec3 color; ///< linear
    float depth;
};

/// A few plants or blades of a built-in species, from back to front. With no name, ordinary grass.
[[nodiscard]] std::vector<SketchTriangle> sketchOfSpecies(std::string_view name);

} // namespace grassbake::viewer
