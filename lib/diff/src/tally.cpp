#include "tally.h"

#include <grassbake/blade.h>

#include <tbb/parallel_for.h>

namespace grassbake::diffing {
namespace {

constexpr int kRegionCells = 64;
constexpr double kMinRegionCellMetres = 1;
constexpr double kRootsToFillACell = 3;

double footprint(const Layer& layer, const Chunk& chunk) {
    const glm::dvec3 extent = (glm::dvec3(chunk.max - chunk.min) + 1.0) * layer.latticeStep();
    return extent.x * extent.z;
}

/// Cells wide enough that grass looks like a surface and not like dots.
Grid mapGrid(const Reader& before, const Reader& after) {
    WorldBox bounds;
    double area = 0;
    double roots = 0;
    for (const Reader* file : {&before, &after}) {
        bounds.include(file->directory().worldBounds());
        for (const Layer& layer : file->layers()) {
            roots += static_cast<double>(layer.rootCount());
            for (const Chunk& chunk : layer.chunks)
                area += footprint(layer, chunk);
        }
    }
    const double spacing = roots > 0 ? std::sqrt(area / roots) : 1;
    const double extent = bounds.empty() ? 1 : std::max(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z);
    return {bounds, ChangeMap::kMaxSide, std::min(1.3 * spacing, extent / 128)};
}

} // namespace

Grid::Grid(const WorldBox& bounds, int maxCells, double minCellSide) {
    if (!bounds.empty()) {
        corner = {bounds.min.x, bounds.min.z};
        const glm::dvec2 extent = glm::dvec2(bounds.max.x, bounds.max.z) - corner;
        cellSide = std::max({std::max(extent.x, extent.y) / maxCells, minCellSide, 1e-3});
        size = glm::clamp(glm::ivec2(glm::ceil(extent / cellSide)), 1, maxCells);
    }
    cellsPerMetre_ = 1 / cellSide;
    lastCell_ = size - 1;
}

RegionTally::RegionTally(const WorldBox& bounds)
    : grid_(bounds, kRegionCells, kMinRegionCellMetres), cells_(grid_.cellCount()) {}

void RegionTally::add(const RegionTally& other) {
    for (size_t index = 0; index < cells_.size(); ++index)
        cells_[index].absorb(other.cells_[index]);
}

std::vector<ChangedRegion> RegionTally::regions() && {
    std::vector<ChangedRegion> regions;
    const auto cellAt = [&](glm::ivec2 at) -> ChangedRegion& { return cells_[rowMajorIndex(at, grid_.size)]; };
    for (int first = 0; first < grid_.size.x * grid_.size.y; ++first) {
        ChangedRegion region;
        std::vector<glm::ivec2> open{{first % grid_.size.x, first / grid_.size.x}};
        while (!open.empty()) {
            const glm::ivec2 at = open.back();
            open.pop_back();
            if (at != glm::clamp(at, glm::ivec2(0), grid_.size - 1) || cellAt(at).counts.total() == 0)
                continue;
            region.absorb(std::exchange(cellAt(at), {}));
            for (int around = 0; around < 9; ++around)
                open.push_back(at + glm::ivec2(around % 3 - 1, around / 3 - 1));
        }
        if (region.counts.total() > 0)
            regions.push_back(region);
    }
    std::ranges::stable_sort(regions, std::greater(), [](const auto& region) { return region.counts.total(); });
    return regions;
}

MapTally::MapTally(const Reader& before, const Reader& after)
    : grid_(mapGrid(before, after)), cells_(grid_.cellCount()) {}

ChangeMap MapTally::finish(const Reader& after) {
    for (const Layer& layer : after.layers()) {
        tbb::parallel_for(tbb::blocked_range<size_t>(0, layer.chunks.size()), [&](const auto& range) {
            ChunkData data;
            for (const Chunk& chunk : std::span(layer.chunks).subspan(range.begin(), range.size())) {
                const double cells = footprint(layer, chunk) / (grid_.cellSide * grid_.cellSide);
                const double wanted = std::min<double>(kFirstBlockRoots + kRootsToFillACell * cells, chunk.rootCount);
                after.read(layer, chunk, data, static_cast<uint32_t>(wanted));
                const BladeDecoder decoder(layer, chunk);
                for (const PackedRoot root : data.roots) {
                    const glm::dvec3 place = decoder.position(root);
                    cells_[grid_.cellAt({place.x, place.z})].grown.store(true, std::memory_order_relaxed);
                }
            }
        });
    }
    using enum Mark;
    ChangeMap map{grid_.corner, grid_.cellSide, grid_.size, {}};
    for (const Cell& cell : cells_) {
        const uint32_t most = std::max({cell.added.load(), cell.removed.load(), cell.changed.load()});
        if (most == 0)
            map.marks.push_back(cell.grown ? Unchanged : Bare);
        else
            map.marks.push_back(most == cell.changed ? Changed : most == cell.removed ? Removed : Added);
    }
    return map;
}

} // namespace grassbake::diffing
