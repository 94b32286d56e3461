#version 450
#extension GL_GOOGLE_include_directive : require
#include "grassbake/glsl/light.glsl"

layout(location = 0) centroid in LitVertex lit;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(shadowedColor(lit, true), 1.0);
}
