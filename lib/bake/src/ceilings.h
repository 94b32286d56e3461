#pragma once

// Where a layer is thin or cannot grow, only the pattern's lowest ranks need to be looked at.

#include "blocker_field.h"
#include "map_texels.h"

#include "bake/footprint.h"

namespace grassbake {

/// An upper bound on the product of the factors over some ground, and the rule that lowers it most.
struct Ceiling {
    /// A few points are scanned even where nothing grows, so that the report can tell how much a rule removed.
    static constexpr float kLowest = 1.0F / 64;

    float share = 1;
    Rule rule = ruleNamed("map");

    void lower(float factor, Rule by) {
        rule = factor < share ? by : rule;
        share = std::max(share * factor, kLowest);
    }
    /// About how many points were passed over, when so many were found under it.
    [[nodiscard]] double skippedFor(size_t hits) const { return static_cast<double>(hits) * (1 / share - 1); }
};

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
    [[nodiscard]] Ceiling over(const Surface& surface, WorldBox box, const Window& column, double candidates,
                               const UvsOf& uvsOf) {
        constexpr double kTexelsPerCandidate = 16;
        const Grid& grid = plan_.grid;
        const GroundRules& rules = plan_.rules[surface.owner];
        box = box.widened(surface.displacement + 2 * grid.step +
                          1e-6 * std::max(std::abs(box.min.y), std::abs(box.max.y)));
        Ceiling ceiling;
        for (const Factor& factor : rules.factors) {
            const Lookup& lookup = factor.lookup;
            if (ceiling.share == Ceiling::kLowest)
                return ceiling;
            if (lookup.attribute == kAttributeY) {
                const glm::vec2 heights = glm::dvec2(box.min.y, box.max.y) * grid.stepsPerMetre;
                ceiling.lower(std::max(lookup.ramp(heights.x), lookup.ramp(heights.y)), factor.rule);
            } else if (lookup.sampler.image.pixels) {
                if (const Area uvs = uvsOf(rules.varyingAt(lookup.attribute), lookup); !uvs.empty())
                    ceiling.lower(ceilingOver(lookup, uvs.min, uvs.max, kTexelsPerCandidate * candidates), factor.rule);
            }
        }
        if (blockers_.isIdle() || candidates * ceiling.share < kFewestCandidates)
            return ceiling;
        const glm::dvec2 low = glm::max(xz(box.min), glm::dvec2(column.min) * grid.step);
        const glm::dvec2 high = glm::min(xz(box.max), glm::dvec2(column.max) * grid.step);
        if (const WorldBox wanted{{low.x, box.min.y, low.y}, {high.x, box.max.y, high.y}};
            !wanted.empty() && blockers_.clears(wanted))
            ceiling.lower(0, ruleNamed("blocker"));
        return ceiling;
    }

private:
    const LayerPlan& plan_;
    BlockerField& blockers_;
};

} // namespace grassbake
