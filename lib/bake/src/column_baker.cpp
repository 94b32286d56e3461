#include "column_baker.h"

#include "map_texels.h"
#include "root_colors.h"

#include <fmt/core.h>

namespace grassbake {
namespace {

/// With default chunks, 256 floors of flat ground or more. Each thread holds a whole column, so this bounds its
/// memory.
size_t mostColumnRoots(const Grid& grid) {
    return grid.chunkBits > grid.defaultChunkBits ? kMaxChunkRoots : kMaxChunkRoots / 4;
}

} // namespace

ColumnBaker::ColumnBaker(const LayerPlan& plan, const LayerIndex& index, RootFinder& roots, double thinning)
    : plan_(plan), index_(index), fields_(plan, roots),
      scanner_(plan, fields_.shapes(), thinning, [this](Batch& batch) { growBatch(batch); }), doubles_(plan.grid),
      packer_(plan.info) {}

void ColumnBaker::bake(const Window& columns, BakedColumns& out) {
    index_.ground.sortIntoColumns(columns, groundRuns_);
    index_.shapes.sortIntoColumns(columns, shapeRuns_);
    columnOrder_.clear();
    for (int64_t z = columns.min.y; z <= columns.max.y; ++z)
        for (int64_t x = columns.min.x; x <= columns.max.x; ++x)
            columnOrder_.emplace_back(x, z);
    std::ranges::sort(columnOrder_, columnPrecedes);

    out.chunks.clear();
    out.triangles = 0;
    removed_ = {};
    for (const glm::i64vec2 column : columnOrder_) {
        out.triangles += growColumn(column, columns.indexOf(column));
        packer_.add(column, grown_, out.chunks);
    }
    out.removed = removed_;
}

std::span<const PackedRoot> ColumnBaker::rootsOf(glm::i64vec2 column) {
    index_.ground.sortIntoColumns({column, column}, groundRuns_);
    index_.shapes.sortIntoColumns({column, column}, shapeRuns_);
    growColumn(column, 0);
    return std::span(grown_.roots).first(grown_.count);
}

uint64_t ColumnBaker::growColumn(glm::i64vec2 column, size_t list) {
    grown_.count = 0;
    if (groundRuns_[list].empty())
        return 0;
    fields_.beginColumn(column, shapeRuns_[list]);
    const uint64_t triangles = scanner_.scan(column, groundRuns_[list], removed_);
    removed_[ruleNamed("overlap")] += static_cast<double>(doubles_.remove(grown_));
    return triangles;
}

void ColumnBaker::growBatch(Batch& batch) {
    const GroundRules& rules = plan_.rules[batch.surface->owner];
    Candidates& candidates = batch.candidates;
    fields_.displace(batch);
    const Window inside = Window::ofCell({0, 0}, plan_.grid.chunkBits) & plan_.grid.region.from(xz(batch.origin));
    kernels::startFactors(candidates, inside.min, inside.max);
    float* const room = plan_.tuftRadius > 0 ? candidates[rules.attributeCount] : nullptr;
    if (room != nullptr)
        std::fill_n(room, candidates.count, plan_.tuftRadius);
    kernels::dropDead(candidates);

    applyRules(rules, batch, room);
    packRoots(batch, room);
}

void ColumnBaker::applyRules(const GroundRules& rules, Batch& batch, float* room) {
    Candidates& candidates = batch.candidates;
    // Paint may bring back what the factors before it remove, so until then those candidates are only counted.
    const size_t paintStep = fields_.paintStep(rules.factors, batch);
    const double unruled = kernels::countLiving(candidates);
    double living = unruled;
    double carried = unruled;
    Removed removed{};
    for (size_t step = 0; step < rules.factors.size() && candidates.count > 0; ++step) {
        const Factor& factor = rules.factors[step];
        if (!fields_.apply(factor, batch, candidates[kAttributeFactor], room))
            continue;
        if (step + 1 >= rules.stepsWithVaryings) // so that dropping need not move them
            candidates.attributeCount = kFirstLayerAttribute;
        const double left = kernels::countLiving(candidates);
        // Dropping moves every attribute, which costs more than carrying a few of the dead along.
        if (left < 0.75 * carried && (step < rules.firstPaintable || step >= paintStep)) {
            kernels::dropDead(candidates);
            carried = left;
        }
        if (left <= living)
            removed[factor.rule] += living - left;
        else if (living < unruled)
            for (double& count : removed)
                count *= std::max(unruled - left, 0.0) / (unruled - living);
        living = left;
    }
    if (!rules.factors.empty())
        kernels::dropDead(candidates);
    std::ranges::transform(removed_, removed, removed_.begin(), std::plus());
    for (const Factor& factor : rules.factors)
        if (const Lookup* map = std::get_if<Lookup>(&factor.field); map != nullptr && map->rateAttribute != 0)
            keepTuftsOffDarkTexels(*map, candidates, plan_.tuftRadius, room);
}

void ColumnBaker::packRoots(Batch& batch, const float* room) {
    Candidates& candidates = batch.candidates;
    const int chunkBits = plan_.grid.chunkBits;
    const size_t first = grown_.count;
    if (first + candidates.count > mostColumnRoots(plan_.grid))
        throw Error("column-too-full",
                    fmt::format("{}: the ground above ({}, {}) is too many layers deep for this density",
                                toUtf8(*batch.surface->file), static_cast<double>(batch.origin.x) * plan_.grid.step,
                                static_cast<double>(batch.origin.z) * plan_.grid.step),
                    "Check the mesh's units (--scale), or lower the density.");

    const PackSettings settings{.chunkBits = chunkBits,
                                .firstCellY = static_cast<int32_t>(batch.origin.y >> chunkBits),
                                .size = fields_.sizes(batch),
                                .room = room,
                                .taper = static_cast<float>(plan_.layer.taper),
                                .minSize = static_cast<float>(plan_.layer.minSize),
                                .tuftRadius = plan_.tuftRadius};
    if (const size_t needed = first + candidates.count + kVectorSlack; grown_.roots.size() < needed)
        grown_.forEachArray(plan_.info.hasColor, [&](auto& array) { array.resize(needed * 3 / 2); });
    kernels::pack(candidates, settings, grown_);
    grown_.count += candidates.count;
    if (plan_.info.hasColor)
        findColors(plan_, batch, &grown_.colors[first]);
}

} // namespace grassbake
