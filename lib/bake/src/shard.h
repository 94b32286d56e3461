#pragma once

#include "layer_plan.h"

namespace grassbake {

/// The sectors of one layer that are to be baked: those of the recipe's CellRun if it has one, and else the shard's.
/// Every shard works out the same split, which gives each about the same work.
[[nodiscard]] std::span<const glm::ivec2> sectorsToBake(const LayerPlan& plan, const LayerIndex& index,
                                                        const BakeOptions& options);

/// The sectors of one tile of a set.
[[nodiscard]] std::span<const glm::ivec2> sectorsOfTile(const LayerPlan& plan, const LayerIndex& index,
                                                        glm::ivec2 cell);

} // namespace grassbake
