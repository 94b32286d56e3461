#include "shard.h"

#include "column_baker.h"

#include "base/per_thread.h"

#include <tbb/parallel_for.h>

#include <numeric>

namespace grassbake {
namespace {

/// The work in each sector, in units of one root's, from a thinned bake of one of its columns.
std::vector<uint64_t> weighSectors(const LayerPlan& plan, const LayerIndex& index) {
    constexpr uint64_t kThinning = 16;
    constexpr uint64_t kRootsPerTriangle = 8;
    const std::span<const glm::ivec2> sectors = index.ground.sectors();
    std::vector<uint64_t> weights(sectors.size());
    RootFinder roots(plan.rootPlans);
    tbb::enumerable_thread_specific<ColumnBaker> bakers(std::cref(plan), std::cref(index), std::ref(roots),
                                                        1.0 / kThinning);
    tbb::parallel_for(size_t{0}, sectors.size(), [&](size_t number) {
        const Window columns = Window::ofCell(sectors[number], plan.sectorBits - plan.grid.chunkBits);
        const uint32_t random = glsl::scramble(static_cast<uint32_t>(number));
        const glm::i64vec2 column = columns.min + (glm::i64vec2(random, random >> 16) & (columns.max - columns.min));
        BakedColumns baked;
        bakers.local().bake({column, column}, baked);
        weights[number] = 1 + baked.triangles * kRootsPerTriangle;
        for (const Chunk& chunk : baked.chunks.chunks())
            weights[number] += chunk.rootCount * kThinning;
    });
    return weights;
}

} // namespace

std::span<const glm::ivec2> sectorsToBake(const LayerPlan& plan, const LayerIndex& index, const BakeOptions& options) {
    const std::span<const glm::ivec2> sectors = index.ground.sectors();
    if (plan.recipe.portion && plan.recipe.portion->run) {
        const auto isInRun = [&](glm::dvec2 sector) {
            return plan.recipe.portion->run->holds(sector * std::ldexp(plan.grid.step, plan.sectorBits));
        };
        const auto first = std::ranges::find_if(sectors, isInRun);
        return {first, std::find_if_not(first, sectors.end(), isInRun)};
    }
    if (options.shardCount <= 1)
        return sectors;
    const auto [first, end] = shareOf(weighSectors(plan, index), options);
    return sectors.subspan(first, end - first);
}

std::span<const glm::ivec2> sectorsOfTile(const LayerPlan& plan, const LayerIndex& index, glm::ivec2 cell) {
    const int bits = std::ilogb(*plan.recipe.tileSize) - plan.grid.latticeExponent - plan.sectorBits;
    const auto tileOf = [&](glm::i64vec2 sector) { return sector >> int64_t{bits}; };
    const std::span<const glm::ivec2> sectors = index.ground.sectors();
    return {std::ranges::lower_bound(sectors, glm::i64vec2(cell), columnPrecedes, tileOf),
            std::ranges::upper_bound(sectors, glm::i64vec2(cell), columnPrecedes, tileOf)};
}

std::pair<size_t, size_t> shareOf(std::vector<uint64_t> work, const BakeOptions& options) {
    if (options.shardCount <= 1 || work.empty())
        return {0, work.size()};
    std::inclusive_scan(work.begin(), work.end(), work.begin());
    const auto endOf = [&](uint64_t shard) {
        return static_cast<size_t>(std::ranges::upper_bound(work, work.back() * shard / options.shardCount) -
                                   work.begin());
    };
    return {endOf(options.shardIndex - 1), endOf(options.shardIndex)};
}

} // namespace grassbake
