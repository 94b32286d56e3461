#version 450
#extension GL_GOOGLE_include_directive : require
#include "grassbake/glsl/fold.glsl"
#include "grassbake/glsl/light.glsl"

layout(location = 0) centroid in LitVertex lit;
layout(location = 3) in vec2 fold;
layout(location = 0) out vec4 color;

void main() {
    float pixel = fwidth(fold.x);
    // On a blade over eight pixels wide, the texels of the shadow map would show as bands.
    color = vec4(shadowedColor(lit, pixel < 0.25) * foldShade(fold, pixel), 1.0);
}
