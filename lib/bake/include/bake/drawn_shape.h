#pragma once

// Curves and outlines whose points are in the recipe.

#include "bake/sources.h"

namespace grassbake {

/// The corners of the straight pieces that stand for a drawn shape, within 2 cm of a smooth one. An outline's last is
/// its first again. Moving a point moves only the pieces up to the second point from it, each way.
[[nodiscard]] std::vector<glm::dvec2> pathOf(const ShapeSource& drawn);

/// That path as a scene of lines.
[[nodiscard]] Scene sceneOfPath(const ShapeSource& drawn);

} // namespace grassbake
