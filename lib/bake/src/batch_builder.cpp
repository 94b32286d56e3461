#include "batch_builder.h"

#include "corner_values.h"

namespace grassbake {
namespace {

constexpr size_t kFullBatch = size_t{1} << 15;

} // namespace

bool BatchBuilder::canJoin(const Surface& surface, glm::i64vec3 origin, size_t count) const {
    const GroundRules& rules = plan_.rules[surface.owner];
    return batch_.candidates.count > 0 && batch_.candidates.count + count <= kFullBatch && origin == batch_.origin &&
           surface.owner == batch_.surface->owner && rules.colorFor(surface) == rules.colorFor(*batch_.surface);
}

void BatchBuilder::add(const Surface& surface, const TriangleGroup& group, Pieces& pieces, const Hits& hits,
                       glm::i64vec3 origin) {
    const GroundRules& rules = plan_.rules[surface.owner];
    if (!canJoin(surface, origin, hits.count)) {
        flush();
        batch_.surface = &surface;
        batch_.origin = origin;
        batch_.candidates.reset(std::max(hits.count, kFullBatch),
                                rules.attributeCount + (plan_.tuftRadius > 0 ? 1 : 0));
        batch_.candidates.count = 0;
    }
    // It differs from period to period, so that on average even a threshold of a few points keeps its exact share.
    for (const size_t at : hits.pieces) {
        if (pieces.period[at] != period_) {
            period_ = pieces.period[at];
            rankDither_ = (static_cast<float>(glsl::hashPlace(period_, plan_.info.salt) & 31) + 0.5F) / 32;
        }
        pieces.rankDither[at] = rankDither_;
    }
    surface.normals(group, hits.pieces, pieces.normals);
    setVaryings(rules, {plan_.recipe, surface, group}, hits.pieces, pieces);
    kernels::interpolate(pieces, hits, batch_.candidates);
}

void BatchBuilder::flush() {
    if (batch_.candidates.count > 0)
        sink_(batch_);
    batch_.candidates.count = 0;
}

} // namespace grassbake
