#version 300 es
#extension GL_GOOGLE_include_directive : require
#include "@generated@/grassbake_vertex.glsl"

uniform int draw;

void main() {
    gl_Position = vec4(grassbakeBlade(draw, gl_VertexID, gl_InstanceID).position, 1.0) +
                  vec4(grassbakePlant(draw, gl_VertexID, gl_InstanceID).position, 1.0);
}
