#pragma once

// Questions about an area of a map, where the kernels only ask about points.

#include "layer_rules.h"

namespace grassbake {

/// Whether the lookup is so high there that a ceiling would gain little.
[[nodiscard]] bool isBrightAt(const Lookup& lookup, glm::dvec2 uv);

/// A value that the lookup does not exceed anywhere from `uvMin` to `uvMax`. It is 1 where finding a better one would
/// gain little, or take more than `texelBudget` reads.
[[nodiscard]] float ceilingOver(const Lookup& lookup, glm::dvec2 uvMin, glm::dvec2 uvMax, double texelBudget);

/// Lowers each candidate's `room`, in metres, to keep its tuft off the map's dark texels: those with under a tenth of
/// the candidate's own value. It looks no further than `radius`.
void keepTuftsOffDarkTexels(const Lookup& lookup, Candidates& candidates, float radius, float* room);

} // namespace grassbake
