#version 450
#extension GL_GOOGLE_include_directive : require
#include "grassbake/glsl/drawn_plant.glsl"

layout(push_constant) uniform Push { mat4 toClip; };
layout(location = 0) flat out uint surface; ///< these two are for cut_out_depth.frag, if there is a fragment stage
layout(location = 1) out PlantPlace place;

void main() {
    DrawnPlantVertex drawn = drawnPlantVertex(gl_VertexIndex, gl_InstanceIndex);
    gl_Position = toClip * vec4(drawn.position, 1.0);
    surface = drawn.surface;
    place = drawn.place;
}
