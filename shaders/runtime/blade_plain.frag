#version 450
#extension GL_GOOGLE_include_directive : require
#include "grassbake/glsl/fold.glsl"

layout(location = 0) centroid in vec3 lit;
layout(location = 3) in vec2 fold;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(lit * foldShade(fold, fwidth(fold.x)), 1.0);
}
