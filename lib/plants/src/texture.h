#pragma once

#include "scene/image.h"
#include "scene/scene.h"

#include <grassbake/plant.h>

namespace grassbake::plants {

/// Of an image that a texture is made from, in pixels.
constexpr uint32_t kMaxPlantImageSide = 8192;

/// It has no pixels if `texture` is empty. Throws Error for an image past the limit. `owner` is the mesh file.
[[nodiscard]] Image readTexture(const TextureSource& texture, const std::filesystem::path& owner);

/// Resizes and compresses a material's images, either of which may have no pixels. Alpha comes from `opacity`, or else
/// from `color`, and only if it `cutsOut`.
[[nodiscard]] PlantTexture makeTexture(const Image& color, const Image& opacity, bool cutsOut);

} // namespace grassbake::plants
