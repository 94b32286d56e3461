#version 450
#extension GL_GOOGLE_include_directive : require
#define GRASS_SET 1
#include "grassbake/glsl/drawn.glsl"

layout(push_constant) uniform Push { mat4 toClip; };

invariant gl_Position; // so it passes the depth test over the built-in material

void main() {
    gl_Position = toClip * vec4(drawnVertex(gl_VertexIndex, gl_InstanceIndex).vertex.position, 1.0);
}
