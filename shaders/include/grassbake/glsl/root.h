// The 8 bytes of a root, as the GPU reads them. GLSL and C++.
#ifndef GRASSBAKE_GLSL_ROOT_H
#define GRASSBAKE_GLSL_ROOT_H

#include "portable.h"

GRASS_BEGIN

// From the lowest bit up: x 14, z 14, spread 3, size 5, y 14, and the normal's two coordinates, 7 each.
const uint kRootPositionBits = 14u;
const uint kRootPositionMask = 0x3FFFu;
const uint kRootFullSpread = 7u;
const uint kRootFullSize = 31u;
const uint kRootNormalZero = 63u;

/// Lattice steps from the chunk's lowest corner.
GRASS_FUNCTION uvec3 rootPosition(uvec2 root) {
    return uvec3(root.x, root.y >> 4u, root.x >> 14u) & kRootPositionMask;
}

GRASS_FUNCTION uint rootSizeCode(uvec2 root) {
    return (root.x >> 31u) | ((root.y & 15u) << 1u);
}

/// The share of the layer's blade size, in (0, 1].
GRASS_FUNCTION float sizeFromCode(uint code) {
    return float(code + 1u) / float(kRootFullSize + 1u);
}

/// The share of the layer's tuft radius, in [0, 1].
GRASS_FUNCTION float rootSpread(uvec2 root) {
    return float((root.x >> 28u) & kRootFullSpread) / float(kRootFullSpread);
}

/// The ground's smooth unit normal, from an octahedral map whose centre is +Y.
GRASS_FUNCTION vec3 rootNormal(uvec2 root) {
    vec2 map = vec2(uvec2(root.y >> 18u, root.y >> 25u) & 127u) / float(kRootNormalZero) - 1.0f;
    float y = 1.0f - abs(map.x) - abs(map.y);
    float fold = max(-y, 0.0f);
    return normalize(vec3(map.x + (map.x < 0.0f ? fold : -fold), y, map.y + (map.y < 0.0f ? fold : -fold)));
}

/// The bits of a root's second word from which rootNormal() gives about `normal`, which has any length above 0.
GRASS_FUNCTION uint normalBits(vec3 normal) {
    normal /= abs(normal.x) + abs(normal.y) + abs(normal.z);
    float fold = max(-normal.y, 0.0f);
    vec2 map = vec2(normal.x + (normal.x < 0.0f ? -fold : fold), normal.z + (normal.z < 0.0f ? -fold : fold));
    uvec2 code = uvec2((map + 1.0f) * float(kRootNormalZero) + 0.5f);
    return code.x << 18u | code.y << 25u;
}

GRASS_END

#endif
