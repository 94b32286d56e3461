#version 450
#extension GL_GOOGLE_include_directive : require
// For a plant that its texture or a mower may cut into, in a pass without colour.
#define GRASS_FRAGMENT
#include "grassbake/glsl/light.glsl"
#include "grassbake/glsl/plants.glsl"

layout(location = 0) in LitVertex lit; // unused, as is `haze`
layout(location = 3) flat in uint surface;
layout(location = 4) in PlantPlace place;
layout(location = 8) in float haze;

void main() {
    if (plantTexel(surface, place).a < 0.5)
        discard;
}
