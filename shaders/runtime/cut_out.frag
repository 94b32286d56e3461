#version 450
#extension GL_GOOGLE_include_directive : require
#define GRASS_FRAGMENT
#include "grassbake/glsl/light.glsl"
#include "grassbake/glsl/plants.glsl"

layout(location = 0) flat in uint surface;
layout(location = 1) in PlantPlace place;
layout(location = 3) centroid in float haze;
layout(location = 4) centroid in LitVertex lit;
layout(location = 0) out vec4 color; ///< alpha becomes the share of the samples that is covered

void main() {
    vec4 texel = plantTexel(surface, place);
    if (texel.a == 0.0)
        discard;
    vec3 air = grassFrame.hazeColor * haze, shaded = shadowedColor(lit, true);
    color = vec4(grassFrame.debugView == kDebugNone ? air + (shaded - air) * texel.rgb : shaded, texel.a);
}
