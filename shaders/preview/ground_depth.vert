#version 450
#extension GL_GOOGLE_include_directive : require
#include "ground_state.h"

layout(push_constant) uniform Push { GroundDraw draw; };
layout(location = 0) in vec3 position;

void main() {
    gl_Position = draw.toClip * vec4(vec4(position, 1.0) * draw.toEye, 1.0);
}
