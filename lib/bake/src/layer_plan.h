#pragma once

#include "layer_rules.h"
#include "sector_index.h"
#include "world.h"

namespace grassbake {

/// It follows from the settings alone, and needs no input loaded.
[[nodiscard]] LayerInfo layerInfoOf(const Recipe& recipe, const LayerRecipe& layer);

/// Everything about one layer that all threads share.
struct LayerPlan {
    /// Throws if the layer cannot grow on this world. It shares the pattern of `previous`, if it can.
    LayerPlan(const Recipe& wholeRecipe, const LayerRecipe& layerRecipe, const World& world, const LayerPlan* previous);

    const Recipe& recipe;
    const LayerRecipe& layer;
    Grid grid;
    LayerInfo info;
    std::shared_ptr<const Pattern> pattern;
    double lowestUp;  ///< the Y of the steepest unit normal allowed
    float tuftRadius; ///< metres; 0 without tufts
    Surfaces ground;
    const Surfaces& blockers;
    std::span<const BlockerTree> blockerTrees;
    std::vector<GroundRules> rules; ///< by Surface::owner
    int sectorBits;
};

/// Where a layer's triangles are. It is made when the layer is baked, since only one need be in memory.
struct LayerIndex {
    explicit LayerIndex(const LayerPlan& plan);

    SectorIndex ground;
    SectorIndex blockers; ///< for the inside test; only over the ground, which a sea may reach far past
};

/// Metres that a layer's blades stand from their root; 0 if it has no tufts.
[[nodiscard]] inline float tuftRadiusOf(const LayerRecipe& layer) {
    return layer.tuftBlades > 1 ? layer.look.tuftRadius : 0;
}

} // namespace grassbake
