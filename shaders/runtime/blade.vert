#version 450
#extension GL_GOOGLE_include_directive : require
#include "blade_vertex.glsl"

layout(location = 0) out LitVertex lit;

void main() {
    lit = placeAndLight(drawnVertex(gl_VertexIndex, gl_InstanceIndex));
}
