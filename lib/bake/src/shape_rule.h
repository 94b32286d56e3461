#pragma once

#include "ramp.h"

namespace grassbake {

/// A distance that is past every ramp's end, in metres.
constexpr float kFarAway = 1e9F;

/// A Blocker or a Near, as a ramp over the distance to its shape. Lengths are in metres.
struct ShapeRule {
    const ShapeSource* shape;
    double clearance;
    double depth;
    Ramp ramp;
    double settled; ///< every distance up to this one gives the same factor
    double reach;   ///< and so does every distance past this one
    /// Set if the rule leaves the ground bare up to some distance, which tufts must then keep beyond.
    std::optional<double> bareTo;
    bool unites = false; ///< with a layer's other Nears, where a rule otherwise multiplies

    /// Whether one more such rule changes nothing where its shape is far away.
    [[nodiscard]] bool isIdleFarAway() const { return unites || ramp(kFarAway) == 1; }

    /// `reach`, for a layer whose tufts spread by `tuftRadius`.
    [[nodiscard]] double reachWith(double tuftRadius) const {
        return bareTo ? std::max(reach, *bareTo + tuftRadius) : reach;
    }
};

/// It refers to the shape of its argument.
[[nodiscard]] ShapeRule shapeRuleOf(const Blocker& blocker);
[[nodiscard]] ShapeRule shapeRuleOf(const Near& near);
/// For the clearing around each root of another layer. It has no shape.
[[nodiscard]] ShapeRule shapeRuleOf(const Avoid& avoid);

} // namespace grassbake
