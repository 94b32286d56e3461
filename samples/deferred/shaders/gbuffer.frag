#version 450
#extension GL_GOOGLE_include_directive : require
#define GRASS_FRAGMENT
#include "grassbake/glsl/motion_vectors.glsl"
#include "grassbake/glsl/plants.glsl"
#include "grassbake/glsl/surface.glsl"

layout(location = 0) in GrassSurface surface;
layout(location = 5) in ClipMotion motion;
#ifdef PLANT
layout(location = 7) flat in uint textureIndex;
layout(location = 8) in PlantPlace place;
#endif

layout(location = 0) out vec4 albedoAndTranslucency;
layout(location = 1) out vec4 normalAndRoughness;
layout(location = 2) out vec4 motionAndOcclusion;

void main() {
    vec3 albedo = surface.albedo;
#ifdef PLANT
    vec4 texel = plantTexel(textureIndex, place);
    if (texel.a < 0.5)
        discard;
    albedo *= texel.rgb;
#endif
    albedoAndTranslucency = vec4(albedo, surface.translucency);
    normalAndRoughness = vec4(unitOrZero(surface.normal), surface.roughness);
    motionAndOcclusion = vec4(0.5 * motionVector(motion), surface.occlusion, 0.0);
}
