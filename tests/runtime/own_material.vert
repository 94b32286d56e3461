#version 450
#extension GL_GOOGLE_include_directive : require
#define GRASS_SET 1
#include "grassbake/glsl/drawn.glsl"

layout(push_constant) uniform Push { mat4 toClip; };

void main() {
    gl_Position = toClip * vec4(drawnVertex(gl_VertexIndex, gl_InstanceIndex).vertex.position, 1.0);
    gl_Position.z *= 1.001; // in front of the built-in material
}
