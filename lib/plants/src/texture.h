#pragma once

#include "scene/image.h"

#include <grassbake/plant.h>

namespace grassbake::plants {

/// Resizes and compresses a material's images, either of which may have no pixels. Alpha comes from `opacity`, or else
/// from `color`, and only if it `cutsOut`.
[[nodiscard]] PlantTexture makeTexture(const Image& color, const Image& opacity, bool cutsOut);

} // namespace grassbake::plants
