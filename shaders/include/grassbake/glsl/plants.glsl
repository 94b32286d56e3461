// The meshes and textures of the plants that are open.
#ifndef GRASSBAKE_PLANTS_GLSL
#define GRASSBAKE_PLANTS_GLSL

#include "frame.glsl"
#include "plant_texel.glsl"

layout(set = GRASS_SET, binding = kGrassPlantsBinding) readonly buffer GrassPlants {
    PlantState grassPlants[kMaxResidentPlants];
    uvec4 grassPlantVertices[];
};
layout(set = GRASS_SET, binding = kGrassPlantAtlasBinding) uniform sampler2D grassPlantAtlas;

/// The surface of what has no texture.
const uint kPlainSurface = 0xFFFFFFFFu;

#ifdef GRASS_FRAGMENT
/// atlasTexel() for the flat index of a surface. Call it in uniform control flow.
vec4 plantTexel(uint surfaceIndex, PlantPlace place) {
    PlantSurface surface = PlantSurface(0u, 0u, 0u, 0.0);
    if (surfaceIndex != kPlainSurface)
        surface = grassPlants[surfaceIndex / kMaxPlantMaterials].surfaces[surfaceIndex % kMaxPlantMaterials];
    return atlasTexel(grassPlantAtlas, vec2(textureSize(grassPlantAtlas, 0)), surface, place);
}
#endif

#endif
