#version 450
#extension GL_GOOGLE_include_directive : require
// For the finest LODs, whose blades are wide enough on screen to show their fold.
#include "blade_vertex.glsl"
#include "grassbake/glsl/fold.glsl"

layout(location = 0) out LitVertex lit;
layout(location = 3) out vec2 fold;

void main() {
    DrawnVertex drawn = drawnVertex(gl_VertexIndex, gl_InstanceIndex);
    lit = placeAndLight(drawn);
    fold = foldOf(grassLayers[drawn.layer].look, drawn.blade, drawn.vertex);
}
