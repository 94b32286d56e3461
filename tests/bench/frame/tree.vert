#version 450
#extension GL_GOOGLE_include_directive : require
#include "baseline.glsl"

layout(set = 1, binding = 3) readonly buffer Blades { DrawnBlade blades[]; };
layout(location = 0) out vec3 lit;

void main() {
    PosedBlade blade = unpackBlade(blades[gl_InstanceIndex]);
    BladeVertex vertex = bladeVertex(blade, look.curve, 4u, gl_VertexIndex);
    gl_Position = toClip * vec4(vertex.position, 1.0);
    lit = typicalColor(lightVertex(look, blade, vertex, vec3(0.0)));
}
