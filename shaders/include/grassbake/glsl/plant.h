// A mesh plant at rest, in its own space: standing on the origin, with +Y up and +Z as its front. GLSL and C++.
#ifndef GRASSBAKE_GLSL_PLANT_H
#define GRASSBAKE_GLSL_PLANT_H

#include "blade.h"

GRASS_BEGIN

/// A plant has up to this many meshes, finest first. Beyond the last, its splats stand in for it.
const uint kPlantMeshLods = 3u;
const uint kPlantSplats = 3u;
const uint kMaxPlantMaterials = 32u;

/// What a plant's vertices are packed within. Lengths are in the metres that it was modelled in.
struct PlantBounds {
    vec4 uvBox;   ///< the least UV, and the size of the box around all of them
    float height; ///< of its highest point
    float depth;  ///< of its lowest point below the origin, or 0
    float radius; ///< about the Y axis
    float unused;
};

struct PlantVertex {
    vec3 position;
    vec3 normal;
    vec2 uv;
    vec3 color; ///< linear
    uint material;
};

/// What the 16-bit coordinates of a vertex are shares of.
GRASS_FUNCTION vec3 plantExtent(GRASS_IN(PlantBounds) bounds) {
    return vec3(bounds.radius, max(bounds.height, bounds.depth), bounds.radius);
}

/// The words hold X and Y; Z, and the normal where a root has it; the UV; the colour's square roots and the material.
GRASS_FUNCTION PlantVertex unpackPlantVertex(uvec4 words, GRASS_IN(PlantBounds) bounds) {
    vec3 colorRoots = vec3(unpackUnorm4x8(words.w));
    PlantVertex vertex;
    vertex.position = vec3(unpackSnorm2x16(words.x), unpackSnorm2x16(words.y).x) * plantExtent(bounds);
    vertex.normal = rootNormal(uvec2(words));
    vertex.uv = vec2(bounds.uvBox) + unpackUnorm2x16(words.z) * vec2(bounds.uvBox.z, bounds.uvBox.w);
    vertex.color = colorRoots * colorRoots;
    vertex.material = words.w >> 24u;
    return vertex;
}

/// A texture coordinate brought into 0..1. `mode` is a Wrap: clamp, repeat or mirror.
GRASS_FUNCTION float wrapped(float coordinate, uint mode) {
    if (mode == 0u)
        return clamp(coordinate, 0.0f, 1.0f);
    return mode == 1u ? fract(coordinate) : 1.0f - abs(2.0f * fract(0.5f * coordinate) - 1.0f);
}

/// One part of a plant as it looks from afar, such as its flower or its leaves: a triangle that turns to the viewer,
/// and covers as much of the picture as that part does.
struct Splat {
    vec3 centre;
    float halfWidth; ///< 0 for a splat that is not used
    vec3 color;      ///< linear
    float height;    ///< its length as seen from the side
    vec3 unused;
    float breadth; ///< its length as seen from above
};

/// Corner 0, 1 or 2 of a splat that is seen from the unit direction `toViewer`, and is `widened` times as wide.
GRASS_FUNCTION vec3 splatCorner(GRASS_IN(Splat) splat, uint corner, vec3 toViewer, float widened) {
    // From above it points toward the plant's front, so that neighbours do not line up.
    vec3 across = cross(vec3(0.0f, 1.0f, 0.4f * toViewer.y * toViewer.y), toViewer);
    across /= sqrt(dot(across, across) + 1e-12f);
    // It runs to the outline of an ellipsoid with that height and breadth, and so stays inside the plant.
    vec3 axes = vec3(splat.breadth, splat.height, splat.breadth);
    vec3 stretched = cross(toViewer, across) * axes;
    vec3 along = stretched * axes / sqrt(dot(stretched, stretched) + 1e-20f);
    float side = (corner == 0u ? -widened : widened) * splat.halfWidth;
    return splat.centre + (corner == 2u ? along * (2.0f / 3.0f) : across * side - along / 3.0f);
}

/// Decides which of its layer's plants grows in place of a blade. The arguments are growBlade()'s.
const uint kPlantPicks = 65536u;
GRASS_FUNCTION uint plantPick(uvec2 place, uint salt, uint member) {
    return scramble(bladeHash(place, salt, member) + 3u) % kPlantPicks;
}

GRASS_END

#endif
