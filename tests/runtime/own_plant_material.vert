#version 450
#extension GL_GOOGLE_include_directive : require
#include "grassbake/glsl/drawn_plant.glsl"

layout(push_constant) uniform Push { mat4 toClip; };

void main() {
    gl_Position = toClip * vec4(drawnPlantVertex(gl_VertexIndex, gl_InstanceIndex).position, 1.0);
    gl_Position.z *= 1.001; // in front of the built-in material
}
