#pragma once

#include "layer_rules.h"
#include "sector_index.h"

#include <tbb/collaborative_call_once.h>

namespace grassbake {

/// It follows from the settings alone, and needs no input loaded.
[[nodiscard]] LayerInfo layerInfoOf(const Recipe& recipe, const LayerRecipe& layer);

struct LayerIndex;
struct LayerPlan;

/// By layer. Some may be null.
using Plans = std::span<const std::unique_ptr<LayerPlan>>;

/// What the plans of one recipe share.
struct PlanContext {
    const World& world;
    MadeImages& images;
    /// For the layers whose roots keep clearings: plans that also cover the ground just outside the region.
    Plans rootPlans;
};

/// Everything about one layer that all threads share.
struct LayerPlan {
    /// Throws if the layer cannot grow on this world. It shares a pattern and an index with `others`, if it can.
    LayerPlan(const Recipe& wholeRecipe, size_t layerIndex, const PlanContext& context, Plans others);

    /// For work on a part of the layer at a time. It is made on first use, from any thread.
    [[nodiscard]] const LayerIndex& keptIndex() const;
    [[nodiscard]] std::shared_ptr<const SectorIndex> indexGround() const;
    /// Whether indexGround() is the same for both.
    [[nodiscard]] bool sharesIndexWith(const LayerPlan& other) const { return keptGround_ == other.keptGround_; }

    const Recipe& recipe;
    const LayerRecipe& layer;
    const World& world;
    Plans rootPlans;
    Grid grid;
    LayerInfo info;
    std::shared_ptr<const Pattern> pattern;
    double lowestUp;  ///< the Y of the steepest unit normal allowed
    float tuftRadius; ///< metres; 0 without tufts
    Surfaces ground;
    std::vector<GroundRules> rules;   ///< by Surface::owner
    std::vector<uint32_t> shapeRules; ///< those of World::rules() that it measures, in order
    int sectorBits;

private:
    struct KeptGround {
        tbb::collaborative_once_flag once;
        std::shared_ptr<const SectorIndex> index;
    };

    std::shared_ptr<KeptGround> keptGround_ = std::make_shared<KeptGround>();
    mutable tbb::collaborative_once_flag keptOnce_;
    mutable std::shared_ptr<const LayerIndex> kept_;
};

/// Where a layer's triangles are. It is made when the layer is baked, so that few need be in memory.
struct LayerIndex {
    explicit LayerIndex(const LayerPlan& plan) : LayerIndex(plan, plan.indexGround()) {}
    LayerIndex(const LayerPlan& plan, std::shared_ptr<const SectorIndex> groundIndex);

    std::shared_ptr<const SectorIndex> sharedGround;
    const SectorIndex& ground = *sharedGround;
    SectorIndex shapes; ///< for the inside test; only over the ground, which a sea may reach far past
};

/// Metres that a layer's blades stand from their root; 0 if it has no tufts.
[[nodiscard]] inline float tuftRadiusOf(const LayerRecipe& layer) {
    return layer.tuftBlades > 1 ? layer.look.tuftRadius : 0;
}

} // namespace grassbake
