#pragma once

#include <grassbake/plant.h>

#include <optional>

namespace grassbake::plants {

/// A mesh of the `corners` of triangles, three at a time and in order of material, with each vertex once.
/// Nothing if that leaves more than kMaxPlantVertices.
[[nodiscard]] std::optional<PlantMesh> meshOf(std::span<const PackedPlantVertex> corners);

/// Gives `plant`, which has all else and its first LOD, its splats and its coarser LODs. Those are among `modelled`,
/// or if there are none, simplified from the first. False if the plant covers nothing from any side.
[[nodiscard]] bool addCoarserForms(Plant& plant, std::vector<PlantMesh> modelled);

} // namespace grassbake::plants
