#include "shape_rule.h"

namespace grassbake {

ShapeRule shapeRuleOf(const Near& near) {
    constexpr double kRounding = 1e-5; // a share of a distance that is more than a ramp's rounding
    const double min = near.min > 0 ? near.margin + near.min : -HUGE_VAL;
    const double max = near.margin + near.furthest();
    const double settled = near.min > 0 ? min - near.soft - kRounding * min : max * (1 - kRounding);
    const double reach = std::isinf(max) ? min : max + near.soft;
    return {.shape = &near.shape,
            .clearance = near.clearance,
            .depth = near.depth,
            .ramp = rampBetween(min, max, near.soft).with(near.invert, near.strength),
            .settled = std::max(settled, 0.0),
            .reach = reach * (1 + kRounding),
            .unites = !near.invert};
}

ShapeRule shapeRuleOf(const Blocker& blocker) {
    ShapeRule rule = shapeRuleOf(Near{.clearance = blocker.clearance,
                                      .depth = blocker.depth,
                                      .margin = blocker.margin,
                                      .soft = blocker.soft,
                                      .invert = true,
                                      .strength = blocker.strength});
    rule.shape = &blocker.shape;
    if (blocker.strength == 1)
        rule.bareTo = blocker.margin;
    return rule;
}

ShapeRule shapeRuleOf(const Avoid& avoid) {
    ShapeRule rule = shapeRuleOf(
        Near{.margin = avoid.radius, .soft = avoid.soft, .invert = !avoid.invert, .strength = avoid.strength});
    rule.shape = nullptr;
    if (avoid.strength == 1 && !avoid.invert)
        rule.bareTo = avoid.radius;
    return rule;
}

} // namespace grassbake
