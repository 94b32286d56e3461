#version 450
#extension GL_GOOGLE_include_directive : require
#define GRASS_FRAGMENT
#include "grassbake/glsl/plants.glsl"
#include "material_fragment.glsl"

layout(location = 3) flat in uint surface;
layout(location = 4) in PlantPlace place;
layout(location = 8) centroid in float haze;

void main() {
    color = vec4(shadowedColor(lit, true), 1.0);
    if (kKind == kCutOut) {
        vec4 texel = plantTexel(surface, place);
        if (texel.a == 0.0)
            discard;
        vec3 air = grassFrame.hazeColor * haze;
        // Alpha becomes the share of the samples that is covered.
        color = vec4(grassFrame.debugView == kDebugNone ? air + (color.rgb - air) * texel.rgb : color.rgb, texel.a);
    }
    writeMotion();
}
