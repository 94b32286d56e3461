#pragma once

// Where a layer is thin or cannot grow, only the pattern's lowest ranks need to be looked at.

#include "blocker_field.h"
#include "map_texels.h"

#include "bake/footprint.h"

namespace grassbake {

/// A ceiling is an upper bound on the product of the factors over some ground. It is never below this: a few points are
/// scanned even where nothing grows, so that the report can tell which rule removed them.
constexpr float kLowestCeiling = 1.0F / 64;

/// Finds ceilings in one column. One for each thread.
class CeilingFinder {
public:
    /// With fewer candidates than this, finding their ceiling costs more than it saves.
    static constexpr double kFewestCandidates = 128;

    CeilingFinder(const LayerPlan& plan, BlockerField& blockers) : plan_(plan), blockers_(blockers) {}

    /// Over some of a surface that lies in `box`, and has about so many candidates. `column` is around the roots that
    /// are wanted. `uvsOf(varying, lookup)` gives an Area around where a map is read, or an empty one to pass that map
    /// over.
    template <class UvsOf>
    [[nodiscard]] float over(const Surface& surface, WorldBox box, const Window& column, double candidates,
                             const UvsOf& uvsOf) {
        constexpr double kTexelsPerCandidate = 16;
        const Grid& grid = plan_.grid;
        const GroundRules& rules = plan_.rules[surface.owner];
        box = box.widened(surface.displacement + 2 * grid.step +
                          1e-6 * std::max(std::abs(box.min.y), std::abs(box.max.y)));
        float ceiling = 1;
        for (const Factor& factor : rules.factors) {
            const Lookup& lookup = factor.lookup;
            if (lookup.attribute == kAttributeY) {
                const glm::vec2 heights = glm::dvec2(box.min.y, box.max.y) * grid.stepsPerMetre;
                ceiling *= std::max(lookup.ramp(heights.x), lookup.ramp(heights.y));
            } else if (lookup.sampler.image.pixels) {
                if (const Area uvs = uvsOf(rules.varyingAt(lookup.attribute), lookup); !uvs.empty())
                    ceiling *= ceilingOver(lookup, uvs.min, uvs.max, kTexelsPerCandidate * candidates);
            }
            if (ceiling <= kLowestCeiling)
                return kLowestCeiling;
        }
        if (blockers_.isIdle() || candidates * ceiling < kFewestCandidates)
            return ceiling;
        const glm::dvec2 low = glm::max(xz(box.min), glm::dvec2(column.min) * grid.step);
        const glm::dvec2 high = glm::min(xz(box.max), glm::dvec2(column.max) * grid.step);
        if (const WorldBox wanted{{low.x, box.min.y, low.y}, {high.x, box.max.y, high.y}};
            !wanted.empty() && blockers_.clears(wanted))
            return kLowestCeiling;
        return ceiling;
    }

private:
    const LayerPlan& plan_;
    BlockerField& blockers_;
};

} // namespace grassbake
