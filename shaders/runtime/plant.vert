#version 450
#extension GL_GOOGLE_include_directive : require
// For a plant with no texture, while nothing is mown.
#include "plant_vertex.glsl"

layout(location = 0) out LitVertex lit;

void main() {
    lit = placeAndLight(drawnPlantVertex(gl_VertexIndex, gl_InstanceIndex));
}
