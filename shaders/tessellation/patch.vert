#version 450
#extension GL_GOOGLE_include_directive : require
// Feeds the tessellator, or draws ground that is not displaced.
#include "patch.glsl"

layout(location = 0) in vec3 meshPosition;
layout(location = 1) in vec4 meshNormal;
layout(location = 2) in vec2 colorUv;
layout(location = 3) in vec4 colorRoots;
layout(location = 4) in vec4 mapUvs;
layout(location = 0) out Corner corner;

void main() {
    vec3 position = vec4(meshPosition, 1.0) * draw.toEye;
    corner = Corner(position, meshPosition, unitOrUp(inverse(mat3(draw.toEye)) * meshNormal.xyz),
                    colorRoots.rgb * colorRoots.rgb, colorUv, mapUvs);
    gl_Position = draw.toClip * vec4(position, 1.0);
}
