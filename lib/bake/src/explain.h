#pragma once

#include "layer_plan.h"

namespace grassbake {

/// See Baker::explain().
[[nodiscard]] std::vector<RuleEffect> explainPoint(const LayerPlan& plan, glm::dvec3 point);

} // namespace grassbake
