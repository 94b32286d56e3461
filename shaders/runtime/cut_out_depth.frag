#version 450
#extension GL_GOOGLE_include_directive : require
#define GRASS_FRAGMENT
#include "grassbake/glsl/plants.glsl"

layout(location = 0) flat in uint surface;
layout(location = 1) in PlantPlace place;

void main() {
    if (plantTexel(surface, place).a < 0.5)
        discard;
}
