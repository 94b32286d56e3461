#version 450
#extension GL_GOOGLE_include_directive : require
// The body of grassbakePlantTexel().
#define GRASS_FRAGMENT
#include "common.glsl"

#include "grassbake/glsl/plant_texel.glsl"

layout(binding = 2) uniform sampler2D grassbakeAtlas;
layout(location = 0) in vec3 ARG_place;
layout(location = 1) in vec4 ARG_box;
layout(location = 2) in vec4 ARG_rules;
layout(location = 0) out vec4 OUT_value;

void main() {
    // Rounded, so that the host need not declare them flat.
    uvec4 box = uvec4(ARG_box + 0.5);
    uint wrap = uint(ARG_rules.z + 0.5);
    PlantSurface surface = PlantSurface(box.x | box.y << 16u, box.z | box.w << 16u, (wrap & 3u) | (wrap >> 2u) << 16u, ARG_rules.w);
    OUT_value = atlasTexel(grassbakeAtlas, ARG_rules.xy, surface, PlantPlace(ARG_place.xy, ARG_place.z));
}
