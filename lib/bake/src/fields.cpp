#include "fields.h"

#include "paint_pages.h"

namespace grassbake {
namespace {

/// The lookup's value for each candidate, before its ramp. With `products`, only for those whose product is not 0.
const float* valuesOf(const Lookup& lookup, Candidates& candidates, const float* products = nullptr) {
    if (!lookup.sampler.image.pixels)
        return candidates[lookup.attribute];
    kernels::sampleMap(lookup.sampler, candidates, lookup.attribute, products, candidates.scratch());
    return candidates.scratch();
}

/// Multiplies by the rule's factor at some distances, and keeps tufts off the ground that it leaves bare.
void applyDistances(const ShapeRule& rule, const float* distances, size_t count, float* products, float* room) {
    kernels::multiplyByRamp(rule.ramp, distances, 0, count, products);
    if (room == nullptr || !rule.bareTo)
        return;
    const auto bareTo = static_cast<float>(*rule.bareTo);
    for (size_t at = 0; at < count; ++at)
        room[at] = std::min(room[at], distances[at] - bareTo);
}

} // namespace

void Fields::beginColumn(glm::i64vec2 column, std::span<const Run> shapeRuns) {
    const Window points = Window::ofCell(column, plan_.grid.chunkBits);
    column_ = {glm::dvec2(points.min) * plan_.grid.step, glm::dvec2(points.max) * plan_.grid.step};
    shapes_.beginColumn(column, shapeRuns);
}

void Fields::displace(Batch& batch) const {
    const std::optional<Lookup>& map = plan_.rules[batch.surface->owner].displacement;
    const std::optional<Displacement>& settings = plan_.recipe.ground[batch.surface->owner].displacement;
    if (map && settings)
        kernels::displace(batch.candidates, valuesOf(*map, batch.candidates), map->ramp,
                          static_cast<float>(settings->midpoint),
                          static_cast<float>(settings->strength * plan_.grid.stepsPerMetre));
}

bool Fields::apply(const Factor& factor, Batch& batch, float* products, float* room) {
    return std::visit([&](const auto& field) { return this->apply(field, {batch, products, room}); }, factor.field);
}

bool Fields::apply(const Lookup& field, const Target& target) {
    Candidates& candidates = target.batch.candidates;
    const float offset = field.attribute == kAttributeY ? static_cast<float>(target.batch.origin.y) : 0;
    kernels::multiplyByRamp(field.ramp, valuesOf(field, candidates, target.products), offset, candidates.count,
                            target.products);
    return true;
}

bool Fields::apply(const ShapesField& field, const Target& target) {
    Candidates& candidates = target.batch.candidates;
    const size_t count = candidates.count;
    const std::span<DistanceField::Nearby> rules = shapes_.nearby(field.rules);
    const bool unites =
        field.farAway < 1 || std::ranges::any_of(rules, [](const auto& each) { return each.rule->unites; });
    united_.reset(unites ? count : 0, 2);
    float* const outer = united_[0];
    float* const inner = united_[1];
    std::fill_n(outer, united_.count, field.farAway);
    std::fill_n(inner, united_.count, 1.0F);

    float* const distances = candidates.scratch();
    for (DistanceField::Nearby& nearby : rules) {
        const PlacedRule& rule = *nearby.rule;
        shapes_.measure(nearby, rule.settled, target.batch.origin, candidates, distances);
        if (rule.unites)
            kernels::unite(rule.ramp, distances, count, outer, inner);
        else
            applyDistances(rule, distances, count, target.products, target.room);
    }
    for (size_t at = 0, end = united_.count; at < end; ++at)
        target.products[at] *= outer[at] * inner[at];
    return unites || !rules.empty();
}

bool Fields::apply(const LayersField& field, const Target& target) {
    Batch& batch = target.batch;
    const size_t count = batch.candidates.count;
    const std::vector<AvoidedLayer>& layers = plan_.rules[batch.surface->owner].avoided;
    const bool isOwn = target.products == batch.candidates[kAttributeFactor];
    if (isOwn) // for an avoided layer's own, those that it avoids have just been worked out
        avoided_.reset(count, static_cast<uint32_t>(layers.size()));
    for (uint32_t index = 0; isOwn && index < layers.size(); ++index) {
        std::fill_n(avoided_[index], count, 1.0F);
        for (const Factor& factor : layers[index].factors)
            apply(factor, batch, avoided_[index], nullptr);
    }

    float* const sum = batch.candidates.scratch();
    std::fill_n(sum, count, 0.0F);
    for (const auto [index, weight] : field.terms) {
        const float* const products = avoided_[static_cast<uint32_t>(index)];
        for (size_t at = 0; at < count; ++at)
            sum[at] += weight * products[at];
    }
    kernels::multiplyByRamp(field.ramp, sum, 0, count, target.products);
    return true;
}

bool Fields::apply(const RootsField& field, const Target& target) {
    Candidates& candidates = target.batch.candidates;
    const double reach = field.rule.reachWith(plan_.tuftRadius);
    roots_.find(field.layer, column_.widened(reach + plan_.grid.step), nearbyRoots_);
    if (nearbyRoots_.empty() && field.rule.isIdleFarAway())
        return false;

    probes_.moveTo(target.batch.origin);
    const auto cellsAround = [&](glm::dvec2 root) { return probes_.cellsUnder({root - reach, root + reach}); };
    CellSet reached;
    for (const glm::dvec2 root : nearbyRoots_)
        reached.add(cellsAround(root));
    float* const distances = candidates.scratch();
    std::fill_n(distances, candidates.count, kFarAway);
    probes_.gather(reached, candidates, distances);
    for (const glm::dvec2 root : nearbyRoots_) {
        const glm::vec2 point = root * plan_.grid.stepsPerMetre - glm::dvec2(xz(probes_.origin()));
        if (const Window cells = cellsAround(root); !cells.empty())
            probes_.measure(cells, [&](auto&&... window) { kernels::measurePoint(point, window...); });
    }
    probes_.scatter(distances);
    applyDistances(field.rule, distances, candidates.count, target.products, target.room);
    return true;
}

bool Fields::apply(const RowsField& field, const Target& target) {
    Candidates& candidates = target.batch.candidates;
    const glm::i64vec2 origin = xz(stableOrigin(target.batch.origin));
    const glm::dvec2 perStep = glm::dvec2(field.rows.y, field.rows.z) * plan_.grid.step;
    const double atOrigin = glm::fract(field.rows.x + glm::dot(glm::dvec2(origin), perStep));
    kernels::measureRows(glm::dvec3(atOrigin, perStep), xz(target.batch.origin) - origin, candidates,
                         candidates.scratch());
    kernels::multiplyByRamp(field.ramp, candidates.scratch(), 0, candidates.count, target.products);
    return true;
}

bool Fields::apply(const PaintField& field, const Target& target) {
    return applyPaint(*field.paint, PaintKind::Density, target);
}

bool Fields::applyPaint(const Paint& paint, PaintKind kind, const Target& target) {
    Candidates& candidates = target.batch.candidates;
    bool changes = unpainted(paint, kind) != Paint::kNeutral;
    std::fill_n(candidates.scratch(), candidates.count, unpainted(paint, kind));
    forEachPageUnder(target.batch, plan_.grid, paint, kind, [&](const PlacedPage& page) {
        kernels::samplePage(page, candidates, candidates.scratch());
        changes = true;
    });
    if (changes)
        kernels::applyPaint(candidates.scratch(), candidates.count, target.products);
    return changes;
}

size_t Fields::paintStep(std::span<const Factor> factors, const Batch& batch) const {
    const auto paint = std::ranges::find(factors, ruleNamed("paint"), &Factor::rule);
    bool hasPage = false;
    if (paint != factors.end())
        forEachPageUnder(batch, plan_.grid, *std::get<PaintField>(paint->field).paint, PaintKind::Density,
                         [&](const PlacedPage& /*page*/) { hasPage = true; });
    return hasPage ? static_cast<size_t>(paint - factors.begin()) : 0;
}

const float* Fields::sizes(Batch& batch) {
    const std::optional<Lookup>& map = plan_.rules[batch.surface->owner].size;
    const std::optional<Paint>& paint = plan_.layer.paint;
    if (!map && !(paint && paint->has(PaintKind::Size)))
        return nullptr;
    sizes_.reset(batch.candidates.count, 1);
    std::fill_n(sizes_[0], sizes_.count, 1.0F);
    if (map)
        apply(*map, {batch, sizes_[0], nullptr});
    if (paint)
        applyPaint(*paint, PaintKind::Size, {batch, sizes_[0], nullptr});
    return sizes_[0];
}

} // namespace grassbake
