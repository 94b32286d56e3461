// The vertex stage of the built-in material, for blades.
#include "grassbake/glsl/drawn.glsl"
#include "material.glsl"

/// Also sets gl_Position.
LitVertex placeAndLight(DrawnVertex drawn) {
    gl_Position = toClip * vec4(drawn.vertex.position, 1.0);
    if (grassFrame.debugView != kDebugNone)
        return debugVertex(drawn.chunk, drawn.layer, drawn.level, drawn.vertex.along);
    return lightVertex(grassLayers[drawn.layer].look, drawn.blade, drawn.vertex, viewer);
}
