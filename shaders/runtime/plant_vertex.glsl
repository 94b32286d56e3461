// The vertex stage of the built-in material, for plants.
#include "grassbake/glsl/drawn_plant.glsl"
#include "material.glsl"

/// Also sets gl_Position.
LitVertex placeAndLight(DrawnPlantVertex drawn) {
    gl_Position = toClip * vec4(drawn.position, 1.0);
    if (grassFrame.debugView != kDebugNone)
        return debugVertex(drawn.chunk, drawn.layer, drawn.level, drawn.along);
    return lightPlantVertex(grassLayers[drawn.layer].look, drawn.blade, drawn.position, drawn.normal, drawn.color,
                            drawn.along, viewer);
}
