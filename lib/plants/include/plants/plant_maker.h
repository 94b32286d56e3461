#pragma once

#include "bake/recipe.h"

namespace grassbake {

/// Makes a plant of the parts of `scene` that `source` picks, and reads their textures, whose files it adds to
/// `textureFiles`. Throws Error for a mesh that is empty, or past a limit of grassbake/plant.h.
[[nodiscard]] Plant makePlant(const Scene& scene, const PlantSource& source,
                              std::vector<std::filesystem::path>& textureFiles);

} // namespace grassbake
