#pragma once

#include "portrait.h"

namespace grassbake::plants {

/// Splats that show the colours of `original` where it has them, and cover as much from the side and from above.
/// It covers at least one pixel.
[[nodiscard]] std::array<glsl::Splat, glsl::kPlantSplats> fitSplats(const Studio& studio, const Portrait& original);

} // namespace grassbake::plants
