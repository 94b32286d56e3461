#pragma once

#include "bake/recipe.h"

namespace grassbake {

/// Textures that were made for other plants of a file, by colour image, opacity image and whether they cut out.
using PlantTextureCache = std::map<std::tuple<TextureSource, TextureSource, bool>, PlantTexture>;

/// Makes a plant of the parts of `scene` that `source` picks, and reads their textures, whose files it adds to
/// `textureFiles`. Throws Error for a mesh that is empty, or past a limit of grassbake/plant.h.
[[nodiscard]] Plant makePlant(const Scene& scene, const PlantSource& source,
                              std::vector<std::filesystem::path>& textureFiles, PlantTextureCache* cache = nullptr);

} // namespace grassbake
