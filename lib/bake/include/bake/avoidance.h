#pragma once

// Which layers give way to which.

#include "bake/recipe.h"

namespace grassbake {

/// The index of the layer that one of `layer`'s `avoid` names, in any letter case. Throws Error if there is none.
[[nodiscard]] size_t avoidedLayer(const Recipe& recipe, const LayerRecipe& layer, const Avoid& avoid);

/// The layers' indices, each after all of those that it avoids. Throws Error for a cycle, or a name that is no layer's.
[[nodiscard]] std::vector<size_t> avoidOrder(const Recipe& recipe);

/// How far from a root, in metres, the roots of other layers can bear on it, through the clearings around them.
[[nodiscard]] double widestClearing(const Recipe& recipe);

} // namespace grassbake
