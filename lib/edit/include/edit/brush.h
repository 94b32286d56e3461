#pragma once

#include "edit/history.h"
#include "edit/terrain.h"

namespace grassbake::edit {

/// Unpaint is for a layer's own paint, and goes back to what its rules give.
enum class BrushMode { Add, Erase, Smooth, Unpaint };

/// A sphere in the world. However often one stroke adds or erases at a place, it goes `strength` of the way.
struct Brush {
    BrushMode mode = BrushMode::Add;
    float radius = 2;     ///< metres
    float strength = 1;   ///< 0 to 1
    float falloff = 0.5F; ///< the share of the radius over which it fades out
    float maxSlope = 180; ///< degrees; steeper faces are left alone
    glm::vec3 color{1};   ///< sRGB, for adding colour
};

/// A part of the terrain, and a canvas that lies on it.
struct PaintedPart {
    size_t part;
    std::shared_ptr<Canvas> canvas;
    MapProjection projection;
};

/// One map, or one kind of pages, on the triangles that carry it, so that a stroke crosses UV seams and grounds.
struct PaintSurface {
    const Terrain& terrain;
    /// What the brush goes toward, unless it smooths: a grey from 0 to 1 in X, or RGBA that is multiplied by its alpha.
    glm::dvec4 ink;
    bool repeats = false;
    std::vector<PaintedPart> parts;
};

/// One dab about `centre`, in the history's open step. Without a centre it inks all over, with the brush's strength
/// and slope limit.
void applyBrush(const PaintSurface& surface, const Brush& brush, std::optional<glm::dvec3> centre, History& history);

} // namespace grassbake::edit
