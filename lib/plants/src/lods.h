#pragma once

#include <grassbake/plant.h>

namespace grassbake::plants {

/// Gives `plant`, which has all else and its first LOD, its splats and its coarser LODs. Those are `modelled`,
/// or if there are none, simplified from the first. False if the plant covers nothing from any side.
[[nodiscard]] bool addCoarserForms(Plant& plant, std::vector<PlantMesh> modelled);

} // namespace grassbake::plants
