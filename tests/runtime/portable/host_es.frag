#version 300 es
#extension GL_GOOGLE_include_directive : require
precision highp float;
#include "@generated@/grassbake_fragment.glsl"

in vec4 place, box, rules;
out vec4 result;

void main() {
    result = grassbakePlantTexel(place.xyz, box, rules) * grassbakeFoldShade(place.zw);
}
