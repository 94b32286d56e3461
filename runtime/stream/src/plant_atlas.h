#pragma once

#include <grassbake/plant_pack.h>

namespace grassbake {

/// Also sets the surfaces of `states`, which has one for each plant.
[[nodiscard]] PlantAtlas makeAtlas(std::span<const std::shared_ptr<const Plant>> plants,
                                   std::span<glsl::PlantState> states);

} // namespace grassbake
