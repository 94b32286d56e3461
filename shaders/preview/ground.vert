#version 450
#extension GL_GOOGLE_include_directive : require
#include "ground_state.h"

layout(push_constant) uniform Push { GroundDraw draw; };
layout(location = 0) in vec3 meshPosition;
layout(location = 1) in vec4 meshNormal;
layout(location = 2) in vec2 meshUv;
layout(location = 3) in vec4 colorRoots;
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;
layout(location = 3) out vec3 color;

void main() {
    position = vec4(meshPosition, 1.0) * draw.toEye;
    normal = normalize(inverse(mat3(draw.toEye)) * meshNormal.xyz);
    uv = meshUv;
    color = colorRoots.rgb * colorRoots.rgb * draw.color.rgb;
    gl_Position = draw.toClip * vec4(position, 1.0);
}
