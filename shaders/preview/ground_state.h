// What the ground's shaders are told. GLSL and C++. Positions are in metres from the frame's eye.
#ifndef GRASSBAKE_GROUND_STATE_H
#define GRASSBAKE_GROUND_STATE_H

#include "grassbake/glsl/portable.h"

GRASS_BEGIN

/// The bindings of set 1. The wide cover map has the first of each pair, and the near one the next.
const uint kGroundBinding = 0u;
const uint kCoverColorsBinding = 1u;
const uint kCoverExtentsBinding = 3u;

/// Metres after which the noise on the ground repeats.
const float kSoilRepeat = 256.0f;

struct GroundState {
    vec3 viewer;
    float bladeHeight; ///< 0 for no tint
    vec3 noiseOffset;
    float unused;
    vec4 covers[2]; ///< a cover map's origin, and the size of its texels, which is 0 if there is no map
};

struct GroundDraw {
    mat4 toClip;
    mat3x4 toEye; ///< the rows of the mesh's transform
    vec4 color;   ///< w is 1 for soil and rock in place of the material, or scenery's alpha cutoff
};

GRASS_END

#endif
