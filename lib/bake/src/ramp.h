#pragma once

#include "bake/rule_settings.h"

#include <algorithm>

namespace grassbake {

/// Turns a field's value into a factor: it rises to 1, falls again, and is then scaled. By default it keeps 0 to 1 as
/// they are.
struct Ramp {
    /// clamp(1 + (value - full) × scale, 0, 1). The default is 1 everywhere.
    struct Edge {
        float full = 0;
        float scale = 0;

        [[nodiscard]] float operator()(float value) const { return std::clamp(1 + (value - full) * scale, 0.0F, 1.0F); }
    };

    Edge rise{1, 1};
    Edge fall;
    float base = 0; ///< the factor where either edge is 0
    float gain = 1; ///< and what is added where both are 1

    [[nodiscard]] float operator()(float value) const { return base + gain * (rise(value) * fall(value)); }

    /// Bounds on the factor for values from `low` to `high`.
    [[nodiscard]] glm::vec2 over(float low, float high) const {
        const glm::vec2 ends =
            base + gain * glm::vec2(std::min(rise(low), fall(high)), std::min(rise(high), fall(low)));
        return {std::min(ends.x, ends.y), std::max(ends.x, ends.y)};
    }

    /// The ramp with a rule's `invert` and `strength`. A full factor stays exactly 1.
    [[nodiscard]] Ramp with(bool invert, double strength) const {
        const auto least = static_cast<float>(1 - strength);
        return invert ? Ramp{rise, fall, 1, least - 1} : Ramp{rise, fall, least, 1 - least};
    }
};

/// Full at `full`, and nothing at `full - width`. A width of +0 or -0 gives a step.
[[nodiscard]] inline Ramp rampTo(double full, double width) {
    constexpr double kSteepest = 1e20;
    const double scale = width == 0 ? std::copysign(kSteepest, width) : std::clamp(1 / width, -kSteepest, kSteepest);
    const Ramp::Edge edge{static_cast<float>(full), static_cast<float>(scale)};
    return scale > 0 ? Ramp{edge, {}} : Ramp{{}, edge};
}

/// Full from `min` to `max`, either of which may be infinite, and nothing from `soft` beyond.
[[nodiscard]] inline Ramp rampBetween(double min, double max, double soft) {
    return {std::isinf(min) ? Ramp::Edge() : rampTo(min, soft).rise,
            std::isinf(max) ? Ramp::Edge() : rampTo(max, -soft).fall};
}

[[nodiscard]] inline Ramp rampOf(const Remap& remap) {
    return rampTo(remap.full(), remap.width());
}

/// For a field whose values are spread evenly from 0 to 1: full on the highest, so as to cover that share of the
/// ground.
[[nodiscard]] inline Ramp rampCovering(double coverage, double softShare) {
    const double soft = std::min({softShare, 2 * coverage, 2 * (1 - coverage)});
    return rampTo(1 - coverage + soft / 2, soft);
}

/// What paint, from 0 to 255, makes of a value from 0 to 1.
[[nodiscard]] inline float painted(float value, float paint) {
    constexpr float kNeutral = Paint::kNeutral;
    return paint <= kNeutral ? value * (paint / kNeutral)
                             : value + (1 - value) * ((paint - kNeutral) / (255 - kNeutral));
}

} // namespace grassbake
