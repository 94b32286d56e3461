#pragma once

// Refusals of ground that would bake without a fault, and give the wrong grass.

#include "surface.h"

namespace grassbake {

/// Throws if a mesh whose format has no up axis faces along Z, and the recipe does not say which way is up.
/// `surfaces` are those of `ground`.
void requireUpright(const Ground& ground, std::span<const Surface* const> surfaces);

/// Throws if `mesh` lacks the UV set. `image` names what would be laid by it.
void requireUvs(const Ground& ground, const Mesh& mesh, uint32_t set, std::string_view image);

/// Throws unless `map` is projected, or the UVs of the ground's `surfaces` can lay it out.
void requireUvsForMap(const Ground& ground, std::span<const Surface* const> surfaces, const MapLookup& map);

} // namespace grassbake
