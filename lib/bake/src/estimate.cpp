#include "estimate.h"

#include "sector_pipeline.h"
#include "shard.h"

#include <grassbake/tree.h>

#include <fmt/core.h>

#include <numeric>

namespace grassbake {
namespace {

/// In the directory, apart from the tree's nodes.
constexpr uint64_t kChunkRecordBytes = sizeof(Chunk) + sizeof(uint32_t);

/// One of `total` things, at random from run `number` of `runs` equal runs.
uint64_t pickFromRun(size_t number, uint64_t runs, uint64_t total) {
    const uint64_t first = number * total / runs;
    return first + glsl::scramble(static_cast<uint32_t>(number)) % ((number + 1) * total / runs - first);
}

/// Statistics of a scatter at `thinning` times the density, from which the full one's size is extrapolated.
struct ThinnedChunks {
    ThinnedChunks(const LayerInfo& layer, std::span<const Chunk> chunks, double thinning)
        : count(static_cast<double>(chunks.size())),
          directoryBytes(chunks.size() * kChunkRecordBytes + buildTree(layer, chunks).nodes.size() * sizeof(TreeNode)) {
        constexpr uint32_t kFewRoots = 8;
        for (const Chunk& chunk : chunks) {
            roots += chunk.rootCount;
            withOneRoot += chunk.rootCount == 1 ? 1 : 0;
            withFewRoots += chunk.rootCount < kFewRoots ? 1 : 0;
            dataBytes += chunkBytes(chunk, layer.hasColor);
        }
        // Chunks that lost every root are not seen. There are most of them if every chunk has one root.
        const double mostHidden = withOneRoot * (1 - thinning) / thinning;
        mostHiddenBytes = mostHidden * static_cast<double>(directoryBytes) / std::max(count, 1.0);
    }

    /// Whether so many chunks are nearly empty that the unseen ones could add over 1% to a file of `bytes`.
    [[nodiscard]] bool isTooScattered(double bytes) const {
        return withFewRoots > count / 4 || mostHiddenBytes > bytes / 100;
    }

    double count;
    uint64_t directoryBytes;
    double roots = 0;
    double withOneRoot = 0;
    double withFewRoots = 0;
    uint64_t dataBytes = 0;
    double mostHiddenBytes = 0;
};

/// How well roots pack depends on their spacing, so some of the columns of `thinned` are baked in full. Returns the
/// size of all the layer's chunks at that rate.
double fullDataBytes(const LayerPlan& plan, const LayerIndex& index, std::span<const Chunk> thinned, double thinning) {
    constexpr double kWantedError = 0.007; // one standard error, as a share
    std::vector<glm::i64vec2> columns;
    double roots = 0;
    for (const Chunk& chunk : thinned) {
        roots += chunk.rootCount / thinning;
        if (const glm::i64vec2 column(chunk.cell.x, chunk.cell.z); columns.empty() || columns.back() != column)
            columns.push_back(column);
    }
    for (size_t wanted = 128;; wanted *= 4) {
        const size_t count = std::min(wanted, columns.size());
        const auto columnOf = [&](size_t number) {
            const glm::i64vec2 column = columns[pickFromRun(number, count, columns.size())];
            return Window(column, column);
        };
        std::vector<glm::dvec2> samples; // roots and bytes
        bakeInOrder(plan, index, 1, count, columnOf, [&](size_t /*number*/, const BakedColumns& baked) {
            glm::dvec2& sample = samples.emplace_back(0, baked.chunks.bytes().size());
            for (const Chunk& chunk : baked.chunks.chunks())
                sample.x += chunk.rootCount;
            return nullptr;
        });
        const glm::dvec2 total = std::accumulate(samples.begin(), samples.end(), glm::dvec2(0));
        const double bytesPerRoot = total.y / total.x;
        double squares = 0;
        for (const glm::dvec2 sample : samples)
            squares += std::pow(sample.y - bytesPerRoot * sample.x, 2);
        const double unsampled = 1 - static_cast<double>(count) / static_cast<double>(columns.size());
        if (std::sqrt(squares * unsampled) <= kWantedError * total.y)
            return roots * bytesPerRoot;
    }
}

/// The size of the part of `bounds` that is in the region, in metres.
glm::dvec3 extentInRegion(const WorldBox& bounds, const Grid& grid) {
    const Window points = latticeWindow({xz(bounds.min), xz(bounds.max)}, 0, grid) & grid.region;
    if (points.empty())
        return glm::dvec3(0);
    const glm::dvec2 size = glm::dvec2(points.max - points.min) * grid.step;
    return {size.x, bounds.max.y - bounds.min.y, size.y};
}

/// A generous bound on a layer's size: as if grass covered all six sides of each surface's box.
double generousBytes(const LayerPlan& plan) {
    double area = 0;
    for (const auto& surface : plan.ground) {
        const glm::dvec3 size = extentInRegion(surface->bounds, plan.grid);
        area += 2 * (size.x * size.z + size.x * size.y + size.z * size.y);
    }
    return area * plan.grid.rootsPerSquareMetre * (sizeof(PackedRoot) + sizeof(PackedColor));
}

/// A layer's totals, from some of its columns.
struct SampledSize {
    double blades = 0;
    double bytes = 0;
    double error = 0; ///< in bytes: four standard errors
};

/// Bakes one random column from each of `count` equal runs of the columns in `sectors`, or every column if that is
/// fewer. They are not thinned, which would misjudge patches that repeat with the pattern.
SampledSize sampleColumns(const LayerPlan& plan, const LayerIndex& index, std::span<const glm::ivec2> sectors,
                          uint64_t count) {
    const int sideBits = plan.sectorBits - plan.grid.chunkBits;
    const uint64_t columns = uint64_t{sectors.size()} << 2 * sideBits;
    count = std::min(count, columns);
    if (count == 0)
        return {};
    const double weight = static_cast<double>(columns) / static_cast<double>(count);
    const auto columnOf = [&](size_t number) {
        const uint64_t column = pickFromRun(number, count, columns);
        const Window sector = Window::ofCell(sectors[column >> 2 * sideBits], sideBits);
        const glm::i64vec2 place = sector.min + (glm::i64vec2(column, column >> sideBits) & (sector.max - sector.min));
        return Window(place, place);
    };
    SampledSize size;
    double squares = 0;
    bakeInOrder(plan, index, 1, count, columnOf, [&](size_t /*number*/, const BakedColumns& baked) {
        const std::span<const Chunk> chunks = baked.chunks.chunks();
        const double bytes =
            weight * static_cast<double>(baked.chunks.bytes().size() + chunks.size() * kChunkRecordBytes);
        size.bytes += bytes;
        squares += bytes * bytes;
        for (const Chunk& chunk : chunks)
            size.blades += weight * chunk.rootCount * plan.info.tuftBlades;
        return nullptr;
    });
    const double variance = (squares - size.bytes * size.bytes / static_cast<double>(count)) * (1 - 1 / weight);
    size.error = 4 * std::sqrt(std::max(variance, 0.0));
    return size;
}

/// Samples until the layer is known to be under `fitsBytes`, or over `overflowsBytes`, or to within a tenth.
SampledSize sampleLayer(const LayerPlan& plan, const BakeOptions& options, double fitsBytes, double overflowsBytes) {
    const LayerIndex index(plan);
    const auto sectors = sectorsToBake(plan, index, options);
    for (uint64_t count = 256;; count *= 4) {
        const SampledSize size = sampleColumns(plan, index, sectors, count);
        if (size.bytes + size.error < fitsBytes || size.bytes - size.error > overflowsBytes ||
            size.error <= size.bytes / 10)
            return size;
    }
}

Error noRoom(std::span<const std::unique_ptr<LayerPlan>> plans, double bytes, double freeBytes) {
    WorldBox bounds;
    const Surface* widest = nullptr;
    const auto widthOf = [](const Surface& surface) { return glm::distance(surface.bounds.min, surface.bounds.max); };
    for (const auto& plan : plans) {
        for (const auto& surface : plan->ground) {
            bounds.include(surface->bounds);
            widest = widest == nullptr || widthOf(*surface) > widthOf(*widest) ? surface.get() : widest;
        }
    }
    const glm::dvec3 size = extentInRegion(bounds, plans.front()->grid);
    return {"disk-too-small",
            fmt::format("{}: the ground is {:.0f} m by {:.0f} m, so the bake needs about {:.4g} GB, and the output's "
                        "disk has {:.4g} GB free",
                        toUtf8(*widest->file), size.x, size.z, bytes / 1e9, freeBytes / 1e9),
            "If the mesh is in centimetres, pass --scale 0.01. Otherwise lower the density, bake a --region, or write "
            "to a larger disk."};
}

} // namespace

// Bakes at a low density, and again at higher ones until the sample gives the count within a fraction of 1%.
LayerReport estimateLayer(const LayerPlan& plan, const BakeOptions& options, uint64_t& bytes) {
    constexpr double kThinnest = 1.0 / 64;
    constexpr double kThickest = 1.0 / 4; // past this, thinning saves too little to pay for its error
    constexpr double kEnoughPatternPoints = 1024;
    constexpr double kEnoughRoots = 40'000;
    constexpr double kThickening = 8;
    const LayerIndex index(plan);
    const auto sectors = sectorsToBake(plan, index, options);
    for (double thinning = std::clamp(kEnoughPatternPoints / plan.grid.pointsPerPeriod, kThinnest, 1.0);;) {
        std::vector<Chunk> chunks;
        LayerReport report =
            bakeSectors(plan, index, sectors, thinning, [&](size_t /*number*/, const BakedColumns& baked) {
                std::ranges::copy(baked.chunks.chunks(), std::back_inserter(chunks));
                return nullptr;
            });
        const ThinnedChunks found(plan.info, chunks, thinning);
        if (thinning == 1) {
            bytes += found.directoryBytes + found.dataBytes;
            return report;
        }
        const double dataBytes = found.roots < kEnoughRoots ? found.roots / thinning // about a byte each
                                                            : fullDataBytes(plan, index, chunks, thinning);
        const bool isTooScattered = found.isTooScattered(static_cast<double>(found.directoryBytes) + dataBytes);
        if (found.roots >= kEnoughRoots && !isTooScattered) {
            // About as many chunks kept no root as kept one.
            report.chunks += static_cast<uint64_t>(found.withOneRoot * (1 - thinning));
            bytes += found.directoryBytes + static_cast<uint64_t>(dataBytes);
            return report;
        }
        const double factor = std::max(1.5 * kEnoughRoots / (found.roots + 1), isTooScattered ? kThickening : 1);
        thinning = thinning * factor > kThickest ? 1 : thinning * factor;
    }
}

void requireRoomFor(std::span<const std::unique_ptr<LayerPlan>> plans, const BakeOptions& options, const Budget& budget,
                    uint64_t freeBytes) {
    const auto room = static_cast<double>(freeBytes);
    double generous = 0;
    for (const auto& plan : plans)
        generous += generousBytes(*plan) / (plan->recipe.hasAllGround() ? std::max(options.shardCount, 1U) : 1);
    if (generous <= room)
        return;

    SampledSize total;
    for (const auto& plan : plans) {
        const SampledSize layer = sampleLayer(*plan, options, room / static_cast<double>(plans.size()), room);
        total = {total.blades + layer.blades, total.bytes + layer.bytes, total.error + layer.error};
    }
    const double leastBytes = total.bytes - total.error;
    if (leastBytes <= room)
        return;
    budget.check(static_cast<uint64_t>(total.blades * leastBytes / total.bytes), static_cast<uint64_t>(leastBytes));
    throw noRoom(plans, total.bytes, room);
}

} // namespace grassbake
