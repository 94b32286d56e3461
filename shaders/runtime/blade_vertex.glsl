// The vertex stage of the built-in material, for blades.
#include "grassbake/glsl/drawn.glsl"
#include "grassbake/glsl/fold.glsl"
#include "material.glsl"

layout(location = 3) out vec2 fold;

/// Also sets gl_Position and `fold`.
LitVertex placeAndLightVertex() {
    DrawnVertex drawn = drawnVertex(gl_VertexIndex, gl_InstanceIndex);
    gl_Position = toClip * vec4(drawn.vertex.position, 1.0);
    fold = foldOf(grassLayers[drawn.layer].look, drawn.blade, drawn.vertex);
    if (grassFrame.debugView != kDebugNone)
        return debugVertex(drawn.chunk, drawn.layer, drawn.level, drawn.vertex.along);
    return lightVertex(grassLayers[drawn.layer].look, drawn.blade, drawn.vertex, viewer);
}
