#version 450
#extension GL_GOOGLE_include_directive : require
#include "map_overlay_state.h"

layout(push_constant) uniform Push { MapDraw draw; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 meshUv;
layout(location = 0) out vec2 uv;

void main() {
    uv = vec2(dot(draw.fromUvs.xy, meshUv), dot(draw.fromUvs.zw, meshUv)) +
         vec2(dot(draw.toU, vec4(position, 1.0)), dot(draw.toV, vec4(position, 1.0)));
    gl_Position = draw.toClip * vec4(position, 1.0);
}
