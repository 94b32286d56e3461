#version 450
#extension GL_GOOGLE_include_directive : require
#ifdef MULTIVIEW
#extension GL_EXT_multiview : require
#endif
// Blades are lit at their vertices, since overdraw is high. Only their shadows and folds are found for each pixel.
#include "grassbake/glsl/drawn.glsl"
#include "grassbake/glsl/fold.glsl"
#include "material_vertex.glsl"

layout(location = 3) out vec2 fold;

void main() {
    DrawnVertex drawn = drawnVertex(gl_VertexIndex, gl_InstanceIndex);
    placeVertex(drawn.vertex.position, drawn.positionBefore);
    if (kKind == kDepthAlone)
        return;
    Look look = grassLayers[drawn.layer].look;
    LitVertex made = grassFrame.debugView == kDebugNone ? lightVertex(look, drawn.blade, drawn.vertex, viewer)
                                                        : debugVertex(drawn.chunk, drawn.layer, drawn.level, drawn.vertex.along);
    lit = kKind == kUnshadowed ? unlitVertex(typicalColor(made)) : made;
    fold = kKind == kFolded ? foldOf(look, drawn.blade, drawn.vertex) : vec2(0.0);
}
