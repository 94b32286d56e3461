#pragma once

#include "tiling/portions.h"
#include "tiling/set_baker.h"

namespace grassbake {

/// A square of a tile set, and what it is baked from.
struct SetCell {
    glm::ivec2 at{0};
    glm::i64vec2 next{INT32_MAX}; ///< the level's next one
    Inputs inputs;
};

/// Takes `cells` in runs that each need few more than kInputsInFlight inputs, and calls use(first, end, baker) for
/// each in turn, while it loads the next. Adds to the warnings of `report`, and to what it lists as left out.
void forEachBatch(Survey& survey, std::span<const SetCell> cells, SetReport& report,
                  const std::function<void(size_t first, size_t end, Baker&)>& use);

} // namespace grassbake
