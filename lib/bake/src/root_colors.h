#pragma once

#include "batch_builder.h"

namespace grassbake {

/// Whether a layer stores a colour with each root. A comb map's direction is kept in it too.
[[nodiscard]] bool hasColors(const LayerRecipe& layer);

/// Sets the colour of each candidate, for a layer that has them.
void findColors(const LayerPlan& plan, Batch& batch, PackedColor* colors);

} // namespace grassbake
