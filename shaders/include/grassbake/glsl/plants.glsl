// The meshes and textures of the plants that are open.
#ifndef GRASSBAKE_PLANTS_GLSL
#define GRASSBAKE_PLANTS_GLSL

#include "frame.glsl"

layout(set = GRASS_SET, binding = kGrassPlantsBinding) readonly buffer GrassPlants {
    PlantState grassPlants[kMaxResidentPlants];
    uvec4 grassPlantVertices[];
};
layout(set = GRASS_SET, binding = kGrassPlantAtlasBinding) uniform sampler2D grassPlantAtlas;

/// The surface of what has no texture.
const uint kPlainSurface = 0xFFFFFFFFu;

/// What a plant's vertex hands to its fragments, besides the flat index of its surface.
struct PlantPlace {
    vec2 uv;
    float overCut; ///< above 0 where the plant has been mown away
};

#ifdef GRASS_FRAGMENT
/// The factor that the texture puts on the colour, and the share of the pixel that the plant covers. Discard the
/// fragment where that is 0. Call it in uniform control flow.
vec4 plantTexel(uint surfaceIndex, PlantPlace place) {
    vec2 acrossX = dFdx(place.uv), acrossY = dFdy(place.uv);
    vec4 texel = vec4(1.0);
    float cutoff = 0.0;
    PlantSurface surface = PlantSurface(0u, 0u, 0u, 0.0);
    if (surfaceIndex != kPlainSurface)
        surface = grassPlants[surfaceIndex / kMaxPlantMaterials].surfaces[surfaceIndex % kMaxPlantMaterials];
    if (surface.size != 0u) {
        vec2 corner = vec2(surface.corner & 0xFFFFu, surface.corner >> 16u);
        vec2 size = vec2(surface.size & 0xFFFFu, surface.size >> 16u);
        // Between the footprint's two sides, since leaves are mostly seen at a slant.
        vec2 sides = vec2(length(acrossX * size), length(acrossY * size));
        float footprint = max(sqrt(sides.x * sides.y), 0.5 * max(sides.x, sides.y));
        float mip = log2(clamp(footprint, 1.0, min(size.x, size.y)));
        vec2 inside = size * vec2(wrapped(place.uv.x, surface.wrap & 0xFFFFu), wrapped(place.uv.y, surface.wrap >> 16u));
        float margin = 0.5 * exp2(ceil(mip)); // keeps the filter off its neighbours in the atlas
        inside = max(min(inside, size - margin), margin);
        texel = textureLod(grassPlantAtlas, (corner + inside) / vec2(textureSize(grassPlantAtlas, 0)), mip);
        cutoff = surface.alphaCutoff;
    }
    float covered = clamp((texel.a - cutoff) / max(fwidth(texel.a), 1e-4) + 0.5, 0.0, 1.0);
    return vec4(texel.rgb, place.overCut > 0.0 ? 0.0 : cutoff > 0.0 ? covered : 1.0);
}
#endif

#endif
