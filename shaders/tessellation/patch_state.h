// What the tessellation technique's shaders are told. GLSL and C++. Positions are in metres from the frame's eye.
#ifndef GRASSBAKE_PATCH_STATE_H
#define GRASSBAKE_PATCH_STATE_H

#include "../preview/ground_state.h"
#include "grassbake/glsl/state.h"
#include "grassbake/glsl/thinning.h"

GRASS_BEGIN

/// The bindings of set 1.
const uint kPatchFrameBinding = 0u;
const uint kPartsBinding = 1u;
const uint kCountsBinding = 2u;
const uint kBaseColorBinding = 3u;
const uint kVisibilityBinding = 4u;
const uint kDisplacementBinding = 5u;

/// The least maxTessellationGenerationLevel that Vulkan allows.
const float kMaxFactor = 64.0f;

const uint kFactorFixed = 0u;
const uint kFactorScreen = 1u;
const uint kFactorDistance = 2u;

/// What a draw makes of its patches.
const uint kRoleBlades = 0u;
const uint kRoleGround = 1u;
const uint kRoleWholeGround = 2u; ///< for a camera other than the one that culls
const uint kRoleGroundShadow = 3u;
const uint kRoleCount = 4u;

struct PatchFrame {
    LayerState layer;
    GroundState ground;
    uint factorMode;
    float factorValue; ///< the factor itself, or the mode's scale
    uint powersOfTwo;
    float density; ///< blades a square metre where the map is white
    uvec3 unused;
    uint countsBlades;
};

/// One mesh's triangles that grow grass, or those that do not. A ramp is a scale and an offset for a map's value.
struct PatchPart {
    vec4 color; ///< as in GroundDraw
    vec2 visibilityRamp;
    vec2 displacementRamp;
    uvec2 latticeCentre; ///< the mesh's origin, as the low 32 bits of its lattice X and Z
    float strength;      ///< of the displacement, in metres
    float midpoint;
    uvec2 unused;
    float leastVisibility; ///< where the map is black: one minus its strength
    uint role;             ///< not a push constant, since Mesa 22's software device crashes on a branch on one
};

struct PatchDraw {
    mat4 toClip;
    mat3x4 toEye; ///< the rows of the mesh's transform, which only translates if it grows grass or is displaced
    uint part;    ///< each mesh has one for each role
};

GRASS_FUNCTION float furthestDisplacement(GRASS_IN(PatchPart) part) {
    return abs(part.strength) * (abs(part.midpoint - 0.5f) + 0.5f);
}

/// The most that a blade widens to stand in for others. It stays a few times as wide on screen as a baked one.
GRASS_FUNCTION float widestAt(GRASS_IN(LayerState) layer, float range) {
    return clamp(3.0f * range / max(layer.fullDistance, 1e-6f), 1.0f, kMaxWidening);
}

/// How far from its root a blade can reach, if that is within `range` of the eye.
GRASS_FUNCTION float reachWithin(GRASS_IN(LayerState) layer, float range) {
    return bladeReach(layer.look, layer.longestBlade, 1u, kRootFullSize, widestAt(layer, range));
}

#ifdef __cplusplus
static_assert(sizeof(PatchFrame) % 16 == 0 && sizeof(PatchPart) == 64 && sizeof(PatchDraw) == 116);
#endif

GRASS_END

#endif
