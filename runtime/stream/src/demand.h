#pragma once

#include <grassbake/streamer.h>

namespace grassbake {

/// How far the eye may move before a chunk needs more than was planned for it.
[[nodiscard]] inline double streamingMargin(const Detail& detail) {
    return std::clamp(0.03 * detail.fadeEnd, 1.0, 12.0);
}

[[nodiscard]] constexpr uint32_t groupsOf(uint32_t roots) {
    return (roots + glsl::kGroupRoots - 1) / glsl::kGroupRoots;
}

/// The prefix of one chunk that a focus needs.
struct ChunkDemand {
    const Layer* layer;
    const Chunk* chunk;
    uint32_t layerSlot; ///< into Demand::layers, where any further plants of the layer follow
    float distance;
    float threshold; ///< on rank, before the limits are applied
    uint32_t blades = 0;
    uint32_t roots = 0; ///< a prefix that holds those blades' roots
};

/// What a focus needs, cut down to the limits.
struct Demand {
    std::vector<ChunkDemand> chunks; ///< nearest first
    std::vector<Delivery::TileLayer> layers;
    std::shared_ptr<const PlantPack> plants;
    size_t budgetPages = 0;
    size_t pages = 0; ///< that the prefixes fill
    float densityScale = 1;
    double reach = HUGE_VAL;
};

/// The result depends on the arguments alone, and not on what is resident. It leaves out any layer with a plant that
/// is not among `plants`.
[[nodiscard]] Demand findDemand(std::span<const std::shared_ptr<const Tile>> tiles,
                                std::shared_ptr<const PlantPack> plants, const Focus& focus,
                                const StreamLimits& limits);

/// Makes `pack` that of the plants of `tiles`, unless it is already. It adds to `errors` if there are too many.
void updatePlants(std::shared_ptr<const PlantPack>& pack, std::span<const std::shared_ptr<const Tile>> tiles,
                  std::vector<Error>& errors);

} // namespace grassbake
