#pragma once

#include "portable/layout.h"

#include <grassbake/portable.h>

namespace grassbake {

[[nodiscard]] constexpr uint32_t drawId(uint32_t kind, uint32_t lod, bool inRuns, bool isShadow) {
    return kind << glsl::kDrawKindShift | (isShadow ? glsl::kDrawIsShadow : 0) | lod << glsl::kDrawLodShift |
           (inRuns ? glsl::kDrawInRuns : 0);
}

/// One instance of a draw. An index holds a blade's place in the instance above the number of its vertex.
struct DrawMesh {
    std::span<const uint16_t> indices;
    uint32_t blades;
    uint32_t vertexBits;
    uint32_t firstVertex = 0; ///< in PlantPack::vertices
    bool isTextured = false;
};

/// `kind` is as in glsl::LayerState. `plants` may be null for blades.
[[nodiscard]] DrawMesh drawMesh(const PlantPack* plants, uint32_t kind, uint32_t lod);

/// The atlas with every mip down to 1 × 1, end to end. Without one, it is a white texel.
[[nodiscard]] std::vector<glm::u8vec4> wholeMipChain(const PlantAtlas& atlas);

} // namespace grassbake
