#version 450
#extension GL_GOOGLE_include_directive : require
// Blades are lit at their vertices, since overdraw is high. Only their shadows are found for each pixel.
#include "grassbake/glsl/light.glsl"

// With multisampling, a pixel's centre can lie far outside a thin blade.
layout(location = 0) centroid in LitVertex lit;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(shadowedColor(lit, false), 1.0);
}
