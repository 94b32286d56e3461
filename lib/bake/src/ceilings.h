#pragma once

// Where a layer is thin or cannot grow, only the pattern's lowest ranks need to be looked at.

#include "distance_field.h"
#include "map_texels.h"
#include "paint_pages.h"

#include "bake/footprint.h"

namespace grassbake {

/// A ceiling is an upper bound on the product of the factors over some ground. It is never below this: a few points are
/// scanned even where nothing grows, so that the report can tell which rule removed them.
constexpr float kLowestCeiling = 1.0F / 64;

struct Ceiling {
    float value = 1;
    /// Set if one rule removes every root, and those before it remove none. The report then needs no points.
    std::optional<Rule> soleRemover;
};

/// Finds ceilings in one column. One for each thread.
class CeilingFinder {
public:
    /// With fewer candidates than this, finding their ceiling costs more than it saves.
    static constexpr double kFewestCandidates = 128;

    CeilingFinder(const LayerPlan& plan, DistanceField& shapes) : plan_(plan), shapes_(shapes) {}

    /// Over some of a surface that lies in `box`, and has about so many candidates. `column` is around the roots that
    /// are wanted. `uvsOf(varying, lookup)` gives an Area around where a map is read, or an empty one to pass that map
    /// over.
    template <class UvsOf>
    [[nodiscard]] Ceiling over(const Surface& surface, WorldBox box, const Window& column, double candidates,
                               const UvsOf& uvsOf) {
        constexpr double kTexelsPerCandidate = 16;
        const Grid& grid = plan_.grid;
        const GroundRules& rules = plan_.rules[surface.owner];
        box = box.widened(surface.displacement + 2 * grid.step +
                          1e-6 * std::max(std::abs(box.min.y), std::abs(box.max.y)));
        const glm::dvec2 low = glm::max(xz(box.min), glm::dvec2(column.min) * grid.step);
        const glm::dvec2 high = glm::min(xz(box.max), glm::dvec2(column.max) * grid.step);
        const WorldBox wanted{{low.x, box.min.y, low.y}, {high.x, box.max.y, high.y}};
        if (wanted.empty())
            return {};
        const std::optional<Paint>& paint = plan_.layer.paint;
        float paintAhead = paint ? highestPaint(*paint, fromAbove(wanted)) : Paint::kNeutral;

        float ceiling = 1;
        bool isUntouched = true; // by the factors so far
        for (const Factor& factor : rules.factors) {
            bool isIdle = false;
            if (const auto* lookup = std::get_if<Lookup>(&factor.field)) {
                if (lookup->attribute == kAttributeY) {
                    const glm::vec2 heights = glm::dvec2(box.min.y, box.max.y) * grid.stepsPerMetre;
                    const glm::vec2 bounds = lookup->ramp.over(heights.x, heights.y);
                    ceiling *= bounds.y;
                    isIdle = bounds.x == 1;
                } else if (lookup->sampler.image.pixels) {
                    if (const Area uvs = uvsOf(rules.varyingAt(lookup->attribute), *lookup); !uvs.empty())
                        ceiling *= ceilingOver(*lookup, uvs.min, uvs.max, kTexelsPerCandidate * candidates);
                }
            } else if (const auto* shapes = std::get_if<ShapesField>(&factor.field)) {
                ceiling *= overShapes(*shapes, wanted, candidates * ceiling >= kFewestCandidates);
                isIdle = shapes->farAway == 1 && shapes_.nearby(shapes->rules).empty();
            } else if (std::holds_alternative<PaintField>(factor.field)) {
                ceiling = painted(ceiling, std::exchange(paintAhead, Paint::kNeutral));
            }
            if (isUntouched && ceiling == 0 && paintAhead <= Paint::kNeutral)
                return {kLowestCeiling, factor.rule};
            if (painted(ceiling, paintAhead) <= kLowestCeiling)
                return {kLowestCeiling};
            isUntouched = isUntouched && isIdle;
        }
        return {std::max(ceiling, kLowestCeiling)};
    }

private:
    /// Without `measures` it tries only the proofs that cost little.
    [[nodiscard]] float overShapes(const ShapesField& field, const WorldBox& box, bool measures) {
        float united = field.farAway;
        float product = 1;
        for (DistanceField::Nearby& nearby : shapes_.nearby(field.rules)) {
            const Ramp& ramp = nearby.rule->ramp;
            float highest = ramp.over(0, kFarAway).y;
            if (ramp(kFarAway) < highest && shapes_.isBeyondReach(nearby, box))
                highest = ramp(kFarAway);
            else if (ramp(0) < highest && measures && shapes_.isSettled(nearby, box))
                highest = ramp(0);
            if (nearby.rule->unites)
                united = std::max(united, highest);
            else
                product *= highest;
        }
        return united * product;
    }

    const LayerPlan& plan_;
    DistanceField& shapes_;
};

} // namespace grassbake
