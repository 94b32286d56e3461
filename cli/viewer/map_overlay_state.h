// What the map overlay's shaders are told. GLSL and C++.
#ifndef GRASSBAKE_MAP_OVERLAY_STATE_H
#define GRASSBAKE_MAP_OVERLAY_STATE_H

#include "grassbake/glsl/portable.h"

GRASS_BEGIN

struct MapDraw {
    mat4 toClip;
    vec4 toU; ///< from a position
    vec4 toV;
    vec4 fromUvs;  ///< the weights of the mesh's U and V in the map's U, and in its V; 0 for a projected map
    vec2 remap;    ///< Remap::scaleAndOffset()
    float isPaint; ///< 1 for a layer's own paint, whose middle value is no paint at all
};

GRASS_END

#endif
