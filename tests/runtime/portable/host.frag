#version 450
#extension GL_GOOGLE_include_directive : require
precision highp float;
precision highp int;
#define GRASSBAKE_OWN_TEXTURES
layout(binding = 2) uniform sampler2D grassbakeAtlas;
#include "@generated@/grassbake_fragment.glsl"

layout(constant_id = 0) const bool kCutsOut = false;
layout(push_constant) uniform Push { layout(offset = 68) bool isMask; };

layout(location = 0) centroid in vec3 color;
layout(location = 1) in vec2 fold;
layout(location = 2) in vec3 place;
layout(location = 3) in vec4 box;
layout(location = 4) in vec4 rules;
layout(location = 0) out vec4 result;

void main() {
    vec4 factor = kCutsOut ? grassbakePlantTexel(place, box, rules) : vec4(vec3(grassbakeFoldShade(fold)), 1.0);
    if (kCutsOut && factor.a == 0.0)
        discard;
    result = vec4(isMask ? vec3(1.0) : color * factor.rgb, factor.a);
}
