#version 450
#extension GL_GOOGLE_include_directive : require
// Blades, or with PLANT defined, plants.
#include "grassbake/glsl/drawn_plant.glsl"
#include "grassbake/glsl/motion_vectors.glsl"
#include "grassbake/glsl/surface.glsl"

layout(push_constant) uniform Push { mat4 toClip; };

invariant gl_Position; // as in the built-in material, which draws the prepass
layout(location = 0) out GrassSurface surface;
layout(location = 5) out ClipMotion motion;
#ifdef PLANT
layout(location = 7) flat out uint textureIndex;
layout(location = 8) out PlantPlace place;
#endif

void main() {
#ifdef PLANT
    DrawnPlantVertex drawn = drawnPlantVertex(gl_VertexIndex, gl_InstanceIndex);
    vec3 position = drawn.position;
    surface = plantSurface(grassLayers[drawn.layer].look, drawn.blade, drawn.normal, drawn.color, drawn.along,
                           -normalize(position));
    textureIndex = drawn.surface;
    place = drawn.place;
#else
    DrawnVertex drawn = drawnVertex(gl_VertexIndex, gl_InstanceIndex);
    vec3 position = drawn.vertex.position;
    surface = bladeSurface(grassLayers[drawn.layer].look, drawn.blade, drawn.vertex, -normalize(position));
#endif
    gl_Position = toClip * vec4(position, 1.0);
    motion = clipMotion(position, drawn.positionBefore, 0u);
}
