#include "column_baker.h"

#include "map_texels.h"
#include "vertex_tint.h"

#include <fmt/core.h>

namespace grassbake {
namespace {

/// With default chunks, 256 floors of flat ground or more. Each thread holds a whole column, so this bounds its
/// memory.
size_t mostColumnRoots(const Grid& grid) {
    return grid.chunkBits > grid.defaultChunkBits ? kMaxChunkRoots : kMaxChunkRoots / 4;
}

/// The lookup's value for each candidate, before its ramp.
const float* valuesOf(const Lookup& lookup, Candidates& candidates) {
    if (!lookup.sampler.image.pixels)
        return candidates[lookup.attribute];
    kernels::sampleMap(lookup.sampler, candidates, lookup.attribute, candidates.scratch());
    return candidates.scratch();
}

} // namespace

ColumnBaker::ColumnBaker(const LayerPlan& plan, const LayerIndex& index, double thinning)
    : plan_(plan), index_(index), blockerField_(plan),
      scanner_(plan, blockerField_, thinning, [this](Batch& batch) { growBatch(batch); }), doubles_(plan.grid),
      packer_(plan.info) {}

void ColumnBaker::bake(const Window& columns, BakedColumns& out) {
    index_.ground.sortIntoColumns(columns, groundRuns_);
    index_.blockers.sortIntoColumns(columns, blockerRuns_);
    columnOrder_.clear();
    for (int64_t z = columns.min.y; z <= columns.max.y; ++z)
        for (int64_t x = columns.min.x; x <= columns.max.x; ++x)
            columnOrder_.emplace_back(x, z);
    std::ranges::sort(columnOrder_, columnPrecedes);

    out.chunks.clear();
    out.triangles = 0;
    removed_ = {};
    for (const glm::i64vec2 column : columnOrder_) {
        const size_t list = columns.indexOf(column);
        blockerField_.beginColumn(column, blockerRuns_[list]);
        grown_.count = 0;
        out.triangles += scanner_.scan(column, groundRuns_[list], removed_);
        removed_[ruleNamed("overlap")] += static_cast<double>(doubles_.remove(grown_));
        packer_.add(column, grown_, out.chunks);
    }
    out.removed = removed_;
}

void ColumnBaker::growBatch(Batch& batch) {
    const GroundRules& rules = plan_.rules[batch.surface->owner];
    Candidates& candidates = batch.candidates;
    if (rules.displacement) {
        const Displacement& settings = *plan_.recipe.ground[batch.surface->owner].displacement;
        kernels::displace(candidates, valuesOf(*rules.displacement, candidates), rules.displacement->ramp,
                          static_cast<float>(settings.midpoint),
                          static_cast<float>(settings.strength * plan_.grid.stepsPerMetre));
    }

    const Window inside = Window::ofCell({0, 0}, plan_.grid.chunkBits) & plan_.grid.region.from(xz(batch.origin));
    kernels::startFactors(candidates, inside.min, inside.max);
    float* const room = plan_.tuftRadius > 0 ? candidates[rules.attributeCount] : nullptr;
    if (room != nullptr)
        std::fill_n(room, candidates.count, plan_.tuftRadius);
    kernels::dropDead(candidates);

    applyRules(rules, batch, room);
    packRoots(rules, batch, room);
}

void ColumnBaker::applyRules(const GroundRules& rules, Batch& batch, float* room) {
    Candidates& candidates = batch.candidates;
    double living = kernels::countLiving(candidates);
    const auto dropFor = [&](Rule rule) {
        kernels::dropDead(candidates);
        const double left = kernels::countLiving(candidates);
        removed_[rule] += std::max(std::exchange(living, left) - left, 0.0);
    };
    for (const Factor& factor : rules.factors) {
        const float offset = factor.lookup.attribute == kAttributeY ? static_cast<float>(batch.origin.y) : 0;
        kernels::multiplyByRamp(factor.lookup.ramp, valuesOf(factor.lookup, candidates), offset, candidates.count,
                                candidates[kAttributeFactor]);
        dropFor(factor.rule);
    }
    if (!blockerField_.isIdle() && candidates.count > 0) {
        blockerField_.apply(batch.origin, candidates, room);
        dropFor(ruleNamed("blocker"));
    }
    for (const Factor& factor : rules.factors)
        if (factor.rateAttribute != 0)
            keepTuftsOffDarkTexels(factor, candidates, plan_.tuftRadius, room);
}

void ColumnBaker::packRoots(const GroundRules& rules, Batch& batch, const float* room) {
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
                                .size = rules.size ? valuesOf(*rules.size, candidates) : nullptr,
                                .sizeRamp = rules.size ? rules.size->ramp : Ramp{},
                                .room = room,
                                .taper = static_cast<float>(plan_.layer.taper),
                                .minSize = static_cast<float>(plan_.layer.minSize),
                                .tuftRadius = plan_.tuftRadius};
    if (const size_t needed = first + candidates.count + kVectorSlack; grown_.roots.size() < needed)
        grown_.forEachArray(plan_.info.hasColor, [&](auto& array) { array.resize(needed * 3 / 2); });
    kernels::pack(candidates, settings, grown_);
    grown_.count += candidates.count;
    if (const Sampler* color = rules.colorFor(*batch.surface))
        kernels::sampleColor(*color, candidates, rules.colorAttribute, &grown_.colors[first]);
    if (rules.tintAttribute)
        tintColors(candidates, *rules.tintAttribute, &grown_.colors[first]);
}

} // namespace grassbake
