#version 450
#extension GL_GOOGLE_include_directive : require
#ifdef MULTIVIEW
#extension GL_EXT_multiview : require
#endif
#include "grassbake/glsl/drawn_plant.glsl"
#include "material_vertex.glsl"

layout(location = 3) flat out uint surface;
layout(location = 4) out PlantPlace place;
layout(location = 8) out float haze;

void main() {
    DrawnPlantVertex drawn = drawnPlantVertex(gl_VertexIndex, gl_InstanceIndex);
    placeVertex(drawn.position, drawn.positionBefore);
    surface = drawn.surface;
    place = drawn.place;
    if (kKind == kDepthAlone)
        return;
    haze = 1.0 - clearness(distance(viewer, drawn.position));
    lit = grassFrame.debugView == kDebugNone
              ? lightPlantVertex(grassLayers[drawn.layer].look, drawn.blade, drawn.position, drawn.normal, drawn.color,
                                 drawn.along, viewer)
              : debugVertex(drawn.chunk, drawn.layer, drawn.level, drawn.along);
}
