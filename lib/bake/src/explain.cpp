// One candidate, made at any point of the ground, goes through the same Fields as a bake's do.

#include "explain.h"

#include "corner_values.h"
#include "fields.h"

#include <fmt/format.h>

namespace grassbake {
namespace {

struct GroundPoint {
    uint32_t surface;
    uint32_t triangle;
    glm::dvec3 weights; ///< of its corners
    double height;
};

/// The layer's ground straight above or below `point` that is nearest to it.
std::optional<GroundPoint> findGround(const LayerPlan& plan, std::span<const Run> runs, glm::dvec3 point,
                                      TriangleGroup& group) {
    std::optional<GroundPoint> nearest;
    for (const Run& run : runs) {
        const auto testGroup = [&] {
            for (const size_t at : group.all()) {
                const auto [a, b, c] = group.triangle(at);
                const glm::dvec3 weights =
                    glm::dvec3(faceVector({point, b, c}).y, faceVector({a, point, c}).y, faceVector({a, b, point}).y) /
                    group.face[at].y;
                const double height = glm::dot(weights, {a.y, b.y, c.y});
                if (glm::all(glm::greaterThan(weights, glm::dvec3(-1e-9))) && std::isfinite(height) &&
                    (!nearest || std::abs(height - point.y) < std::abs(nearest->height - point.y)))
                    nearest = {run.surface, group.indices[at], weights, height};
            }
            return false;
        };
        if (run.count == 0)
            anyGroup(plan.ground, run.surface, {xz(point), xz(point)}, group, testGroup);
        else
            forEachGroup(plan.ground, {&run, 1}, group, [&](const Surface& /*surface*/) { testGroup(); });
    }
    return nearest;
}

/// `group` holds the one triangle that `ground` is on, and `place` is the lattice X and Z there.
Batch loneCandidate(const LayerPlan& plan, const GroundPoint& ground, const TriangleGroup& group, glm::i64vec2 place) {
    const Surface& surface = *plan.ground[ground.surface];
    const GroundRules& rules = plan.rules[surface.owner];
    const auto pieces = std::make_unique<Pieces>();
    surface.normals(group, group.all(), pieces->normals);
    setVaryings(rules, {plan.recipe, surface, group}, group.all(), *pieces);

    const glm::i64vec2 corner = place >> int64_t{plan.grid.chunkBits} << int64_t{plan.grid.chunkBits};
    const double height = std::round(ground.height * plan.grid.stepsPerMetre);
    Batch batch{&surface, {corner.x, std::round(height / kBatchHeight) * kBatchHeight, corner.y}};
    Candidates& candidate = batch.candidates;
    candidate.reset(1, rules.attributeCount);
    const glm::vec3 weights = ground.weights;
    const glm::vec3 position = glm::dvec3(place.x, height, place.y) - glm::dvec3(batch.origin);
    const glm::vec3 normal = glm::mat3(pieces->normals[0][0], pieces->normals[1][0], pieces->normals[2][0]) * weights;
    for (int axis = 0; axis < 3; ++axis) {
        *candidate[kAttributeX + static_cast<uint32_t>(axis)] = position[axis];
        *candidate[kAttributeNormalX + static_cast<uint32_t>(axis)] = normal[axis];
    }
    for (uint32_t attribute = kFirstLayerAttribute; attribute < rules.attributeCount; ++attribute)
        *candidate[attribute] = glm::dot(pieces->varyings[attribute - kFirstLayerAttribute][0], weights);
    return batch;
}

/// The nearest of the shapes that are in reach, and how far it is.
std::string describeShapes(const ShapesField& field, DistanceField& shapes, Batch& batch) {
    std::string words;
    float least = kFarAway;
    for (DistanceField::Nearby& nearby : shapes.nearby(field.rules)) {
        float* const distance = batch.candidates.scratch();
        shapes.measure(nearby, 0, batch.origin, batch.candidates, distance);
        if (*distance > nearby.reach || *distance >= least)
            continue;
        least = *distance;
        words = least > 0 ? fmt::format("{:.1f} m from {}", least, nearby.rule->shape->title())
                          : "on " + nearby.rule->shape->title();
    }
    return words;
}

std::string detailOf(const Factor& factor, const LayerPlan& plan, Fields& fields, Batch& batch) {
    if (const auto* shapes = std::get_if<ShapesField>(&factor.field))
        return describeShapes(*shapes, fields.shapes(), batch);
    if (factor.rule == ruleNamed("slope"))
        return fmt::format("{:.0f}°", *batch.candidates[std::get<Lookup>(factor.field).attribute]);
    if (factor.rule == ruleNamed("altitude"))
        return fmt::format("{:.1f} m",
                           (static_cast<double>(batch.origin.y) + *batch.candidates[kAttributeY]) * plan.grid.step);
    return factor.label;
}

} // namespace

std::vector<RuleEffect> explainPoint(const LayerPlan& plan, glm::dvec3 point) {
    const glm::i64vec2 place = floorToInt(xz(point) * plan.grid.stepsPerMetre);
    const Window column = Window(place, place).cells(plan.grid.chunkBits);
    if (!plan.grid.region.contains(place))
        return {};
    std::vector<std::vector<Run>> runs;
    plan.keptIndex().ground.sortIntoColumns(column, runs);
    const auto group = std::make_unique<TriangleGroup>();
    const std::optional<GroundPoint> ground = findGround(plan, runs[0], point, *group);
    if (!ground)
        return {};
    group->count = 1;
    group->indices[0] = ground->triangle;
    plan.ground[ground->surface]->fetch(*group);
    if (const double up = group->face[0].y / group->faceLength[0]; up < plan.lowestUp)
        return {{"max_slope", fmt::format("{:.0f}°", acosDegrees(up)), 0, 0}};

    RootFinder roots(plan.rootPlans);
    const auto fields = std::make_unique<Fields>(plan, roots);
    plan.keptIndex().shapes.sortIntoColumns(column, runs);
    fields->beginColumn(column.min, runs[0]);
    Batch batch = loneCandidate(plan, *ground, *group, place);
    fields->displace(batch);
    kernels::startFactors(batch.candidates, glm::vec2(-HUGE_VALF), glm::vec2(HUGE_VALF));
    for (const uint32_t axis : {kAttributeX, kAttributeZ}) // displacement must not take it out of its column
        *batch.candidates[axis] = std::clamp(*batch.candidates[axis], 0.0F, std::ldexp(1.0F, plan.grid.chunkBits) - 1);

    std::vector<std::string_view> keys;
    forEachRuleRow(plan.layer,
                   [&](Rule /*rule*/, std::string_view key, const auto& /*member*/) { keys.push_back(key); });
    const GroundRules& rules = plan.rules[batch.surface->owner];
    std::vector<RuleEffect> effects;
    double total = 1;
    float* const product = batch.candidates[kAttributeFactor];
    for (const Factor& factor : rules.factors) {
        const bool isPaint = factor.rule == ruleNamed("paint");
        *product = isPaint ? static_cast<float>(total) : 1;
        fields->apply(factor, batch, product, nullptr);
        const double own = !isPaint ? *product : *product >= total ? 1 : *product / total;
        const char* const added = isPaint && *product > total ? "added" : nullptr;
        total = isPaint ? *product : total * own;
        effects.push_back(
            {std::string(keys[factor.rule]), added ? added : detailOf(factor, plan, *fields, batch), own, total});
        if (effects.size() <= rules.firstPaintable && total == 0)
            break;
    }
    if (effects.empty())
        effects.push_back({"density"});
    return effects;
}

} // namespace grassbake
