// The grid of cut heights. GLSL and C++.
#ifndef GRASSBAKE_GLSL_CUTS_H
#define GRASSBAKE_GLSL_CUTS_H

#include "blade.h"

GRASS_BEGIN

/// A brick is a cube of 2 m, fixed to the world, with 16 × 4 × 16 cells.
const vec3 kCutCellSize = vec3(0.125f, 0.5f, 0.125f);
const ivec3 kBrickShift = ivec3(4, 2, 4);
const uint kBrickCells = 1024u;

/// A cell's low byte is the height left, in centimetres. Its high byte is 0, or for a fresh cut 1 + the tick of it.
const uint kUncut = 255u;
const float kCutTicksPerSecond = 64.0f;
const float kCutTickPeriod = 255.0f;
const float kClippingSeconds = 1.2f;

/// An entry of the hash table from bricks to their slots in the GPU's buffer. Probing is linear.
struct CutEntry {
    ivec3 brick;
    uint slot;
};
const uint kNoCutSlot = 0xFFFFFFFFu;

GRASS_FUNCTION uint hashBrick(ivec3 brick) {
    return hashPlace(uvec2(brick.x, brick.z), uint(brick.y) * 0x632BE5ABu);
}

GRASS_FUNCTION uint cellInBrick(ivec3 cell) {
    return uint((cell.x & 15) | (cell.z & 15) << 4 | (cell.y & 3) << 8);
}

GRASS_END

#endif
