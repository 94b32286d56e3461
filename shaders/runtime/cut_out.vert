#version 450
#extension GL_GOOGLE_include_directive : require
// For a plant that its texture or a mower may cut into.
#include "plant_vertex.glsl"

layout(location = 0) flat out uint surface;
layout(location = 1) out PlantPlace place;
layout(location = 3) out float haze;
layout(location = 4) out LitVertex lit;

void main() {
    DrawnPlantVertex drawn = drawnPlantVertex(gl_VertexIndex, gl_InstanceIndex);
    surface = drawn.surface;
    place = drawn.place;
    haze = 1.0 - clearness(distance(viewer, drawn.position));
    lit = placeAndLight(drawn);
}
