#include "demand.h"

#include "stream/frame_state.h"

#include <grassbake/glsl/thinning.h>
#include <grassbake/tree.h>

#include <fmt/core.h>

namespace grassbake {
namespace {

void gatherChunks(Demand& demand, const std::shared_ptr<const Tile>& tile, uint32_t layerIndex, const Focus& focus,
                  const StreamLimits& limits) {
    const Layer& layer = tile->file.layers()[layerIndex];
    const double margin = streamingMargin(focus.detail);
    // The eye moves half of that between plans. Should streaming then lag, blades widen until it catches up.
    const double lead = limits.poolGrows ? margin / 2 : margin;
    std::vector<Delivery::TileLayer> listings;
    float fullDistance = 0;
    for (uint32_t plant = 0; plant < listingsOf(layer); ++plant) {
        const uint32_t kind = layer.plants.empty() ? 0 : demand.plants->kindOf(layer.plants[plant].digest);
        if (kind == 0 && !layer.plants.empty())
            return;
        listings.push_back({tile, layerIndex, plant, kind});
        fullDistance = std::max(fullDistance, layerState(focus, layer, tile->looks[layerIndex], 1, plant).fullDistance);
    }
    const auto slot = static_cast<uint32_t>(demand.layers.size());
    const size_t before = demand.chunks.size();
    double distance = 0; // these two are of the box last accepted, which is the chunk's when it is visited
    double drop = 0;
    queryTree(
        layer,
        [&](const WorldBox& box, uint32_t) {
            distance = distanceTo(box, focus.eye);
            drop = focus.eye.y - box.min.y;
            return distance < focus.detail.fadeEnd + margin;
        },
        [&](uint32_t index) {
            const float range =
                glsl::thinningRange(fullDistance, static_cast<float>(distance - lead), static_cast<float>(drop + lead));
            demand.chunks.push_back({&layer, &layer.chunks[index], slot, static_cast<float>(distance),
                                     glsl::rankThreshold(fullDistance, range)});
        });
    if (demand.chunks.size() > before)
        demand.layers.insert(demand.layers.end(), listings.begin(), listings.end());
}

/// Keeping all that has to be read spares reading it again. Where that takes memory, it is kept in quarters of a block.
uint32_t keptPrefix(const Chunk& chunk, uint32_t wanted, const StreamLimits& limits) {
    const uint32_t readable = readablePrefix(chunk, wanted);
    const uint32_t step = std::max(std::bit_ceil(readable) / 8, glsl::kGroupRoots);
    return limits.poolGrows ? std::min(readable, (wanted + step - 1) / step * step) : readable;
}

/// Sizes every prefix for a density scale, and says whether they fit.
bool sizePrefixes(Demand& demand, float scale, const StreamLimits& limits) {
    size_t pages = 0;
    uint64_t allBlades = 0;
    for (ChunkDemand& wanted : demand.chunks) {
        const uint32_t all = wanted.chunk->rootCount * wanted.layer->tuftBlades;
        const auto blades = static_cast<uint32_t>(static_cast<double>(wanted.threshold * scale) * all) + 1;
        wanted.roots = keptPrefix(*wanted.chunk, blades, limits);
        wanted.blades = std::min(all, wanted.roots < wanted.chunk->rootCount ? wanted.roots : blades);
        pages += size_t{groupsOf(wanted.roots)} * groupPages(*wanted.layer);
        allBlades += uint64_t{wanted.blades} * listingsOf(*wanted.layer);
    }
    demand.pages = pages;
    demand.densityScale = scale;
    return pages <= demand.budgetPages && allBlades <= limits.blades;
}

/// Keeps the nearest chunks, as many as the tables hold and as can have their first group within `pages`.
/// Layers are renumbered to those that remain.
void shortenReach(Demand& demand, size_t pages, const Focus& focus, const StreamLimits& limits) {
    constexpr uint32_t kUnused = UINT32_MAX;
    std::vector<uint32_t> newSlots(demand.layers.size(), kUnused);
    std::vector<Delivery::TileLayer> layers;
    size_t kept = 0;
    size_t listed = 0;
    for (ChunkDemand& wanted : demand.chunks) {
        const uint32_t listings = listingsOf(*wanted.layer);
        listed += listings;
        uint32_t& slot = newSlots[wanted.layerSlot];
        if (listed > limits.chunks || pages < groupPages(*wanted.layer)) {
            demand.reach = std::max(0.5 * wanted.distance, wanted.distance - streamingMargin(focus.detail));
            break;
        }
        if (slot == kUnused) {
            slot = static_cast<uint32_t>(layers.size());
            std::copy_n(&demand.layers[wanted.layerSlot], listings, std::back_inserter(layers));
        }
        wanted.layerSlot = slot;
        pages -= groupPages(*wanted.layer);
        ++kept;
    }
    demand.chunks.resize(kept);
    demand.layers = std::move(layers);
}

} // namespace

void updatePlants(std::shared_ptr<const PlantPack>& pack, std::span<const std::shared_ptr<const Tile>> tiles,
                  std::vector<Error>& errors) {
    std::vector<std::shared_ptr<const Plant>> plants;
    for (const std::shared_ptr<const Tile>& tile : tiles)
        for (const Layer& layer : tile->file.layers())
            for (const LayerPlant& grown : layer.plants)
                if (std::ranges::count(plants, grown.digest, &Plant::digest) == 0)
                    plants.push_back(grown.plant);
    const size_t wanted = plants.size();
    plants.resize(std::min<size_t>(wanted, glsl::kMaxResidentPlants));
    if (wanted > plants.size())
        errors.emplace_back("runtime-limits",
                            fmt::format("the open tiles have {} different plants, and only the first {} are drawn",
                                        wanted, plants.size()),
                            "Open fewer tiles at once, or let them share their plants.");
    if (!pack || !std::ranges::equal(plants, pack->plants, {}, &Plant::digest, &Plant::digest))
        pack = plants.empty() ? nullptr : std::make_shared<PlantPack>(std::move(plants));
}

Demand findDemand(std::span<const std::shared_ptr<const Tile>> tiles, std::shared_ptr<const PlantPack> plants,
                  const Focus& focus, const StreamLimits& limits) {
    Demand demand{.plants = std::move(plants),
                  .budgetPages = std::min(limits.poolBytes, focus.detail.memoryBudget) / kPageBytes};
    for (const std::shared_ptr<const Tile>& tile : tiles)
        for (uint32_t layer = 0; layer < tile->looks.size(); ++layer)
            gatherChunks(demand, tile, layer, focus, limits);
    std::ranges::stable_sort(demand.chunks, {}, &ChunkDemand::distance);
    shortenReach(demand, SIZE_MAX, focus, limits);
    if (sizePrefixes(demand, 1, limits))
        return demand;

    // Every chunk keeps at least one group, so there are no holes. A quarter of the budget is left for the near ones.
    shortenReach(demand, demand.budgetPages - demand.budgetPages / 4, focus, limits);
    // The scale moves in steps of 2%, too small to see. At the lowest, each chunk wants a single blade.
    const auto scaleOf = [](int step) { return std::exp2(static_cast<float>(-step) / 32); };
    int tooDense = -1;
    int fitting = 32 * 32;
    while (fitting - tooDense > 1) {
        const int middle = (tooDense + fitting) / 2;
        (sizePrefixes(demand, scaleOf(middle), limits) ? fitting : tooDense) = middle;
    }
    sizePrefixes(demand, scaleOf(fitting), limits);
    return demand;
}

} // namespace grassbake
