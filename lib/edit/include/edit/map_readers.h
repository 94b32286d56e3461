#pragma once

#include "bake/stale.h"
#include "edit/canvas.h"
#include "edit/terrain.h"

namespace grassbake::edit {

/// Adds where each layer of a loaded recipe reads some texels of a canvas. For a map that can be anywhere: UVs overlap,
/// maps repeat, and layers and grounds share them.
void addReaders(const Recipe& recipe, const Terrain& terrain, const Canvas& canvas, std::span<const TexelBox> texels,
                std::vector<Stale>& stale);

/// How a page of paint lies on the world.
[[nodiscard]] MapProjection projectionOfPage(Paint::Place place, double pageSize);

} // namespace grassbake::edit
