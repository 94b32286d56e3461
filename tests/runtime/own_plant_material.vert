#version 450
#extension GL_GOOGLE_include_directive : require
#include "grassbake/glsl/drawn_plant.glsl"

layout(push_constant) uniform Push { mat4 toClip; };

invariant gl_Position; // so it passes the depth test over the built-in material

void main() {
    gl_Position = toClip * vec4(drawnPlantVertex(gl_VertexIndex, gl_InstanceIndex).position, 1.0);
}
