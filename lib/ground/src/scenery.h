#pragma once

#include "ground/ground.h"

namespace grassbake {

/// The recipe's scenery, with an entry for each tile. A pattern that finds none is left out, with a warning.
[[nodiscard]] std::vector<Scenery> sceneryTilesOf(const Recipe& recipe, std::vector<std::string>& warnings);

/// Reads the recipe's scenery into one scene in world space. Of a portion's, it keeps the parts that meet its area.
[[nodiscard]] GroundPart loadScenery(const Recipe& recipe, std::vector<std::string>& warnings);

} // namespace grassbake
