#version 450
#extension GL_GOOGLE_include_directive : require
// For frames without a near shadow map. Handing on a colour alone, and no LitVertex, saves a sixth of the draw.
#include "blade_vertex.glsl"

layout(location = 0) out vec3 lit;

void main() {
    lit = typicalColor(placeAndLight(drawnVertex(gl_VertexIndex, gl_InstanceIndex)));
}
