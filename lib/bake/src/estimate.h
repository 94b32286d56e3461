#pragma once

// How large a bake will be, without making it.

#include "layer_plan.h"

namespace grassbake {

/// From a thinned scatter. Adds the size of the layer's chunks and their part of the directory to `bytes`.
[[nodiscard]] LayerReport estimateLayer(const LayerPlan& plan, const BakeOptions& options, uint64_t& bytes);

/// Throws Error if a sample of the bake shows that it cannot fit in `freeBytes`: the kOverBudgetError if it is past
/// `budget` too. Ground that is far too small to fill them is not sampled.
void requireRoomFor(std::span<const std::unique_ptr<LayerPlan>> plans, const BakeOptions& options, const Budget& budget,
                    uint64_t freeBytes);

} // namespace grassbake
