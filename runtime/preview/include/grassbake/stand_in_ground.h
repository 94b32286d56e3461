#pragma once

#include <grassbake/preview.h>

namespace grassbake {

/// Terrain that passes through the roots within `window`, for grass whose own ground is not at hand.
/// None if they do not lie on terrain: on walls, on ceilings, or on one floor above another.
[[nodiscard]] std::optional<GroundPart> standInGround(std::span<const Reader> files, const WorldBox& window);

} // namespace grassbake
