#pragma once

// Where the parts of a file go, so that a plant and all its LODs stand on the origin.

#include "bake/names.h"

namespace grassbake::plants {

/// Moves each LOD that was laid out beside the finest one onto it.
void alignLods(const Scene& scene, LodInstances& lods);

/// From the file's space to the plant's: the source's placement, and a move onto the origin if it stands elsewhere,
/// as the plants of a pack do. Throws Error if it seems to lie on its side.
[[nodiscard]] glm::dmat4 standUp(const Scene& scene, std::span<const Instance> finest, const PlantSource& source);

} // namespace grassbake::plants
