#pragma once

#include "preview/device.h"

#include <grassbake/grass.h>

namespace grassbake {

/// A blade or a plant that a view drew, read back from the GPU.
struct CulledBlade : glsl::DrawnBlade {
    uint32_t layer;  ///< the index in its tile
    glm::ivec3 cell; ///< of its chunk
    uint32_t plant;  ///< into its layer's plants
};

/// The blades of the last frame, which must be finished, in the order they were drawn.
[[nodiscard]] std::vector<CulledBlade> readCulledBlades(const Device& device, const Grass& grass, uint32_t view = 0);

} // namespace grassbake
