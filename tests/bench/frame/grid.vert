#version 450
#extension GL_GOOGLE_include_directive : require
#include "baseline.glsl"

layout(set = 1, binding = 3) readonly buffer Visible { uint visible[]; };
layout(location = 0) out vec3 lit;

void main() {
    PosedBlade blade = poseRoot(rootAt(3u * visible[gl_VertexIndex / 3]), kPlainRoot);
    BladeVertex vertex = bladeVertex(blade, look.curve, 1u, gl_VertexIndex % 3);
    gl_Position = toClip * vec4(vertex.position, 1.0);
    lit = typicalColor(lightVertex(look, blade, vertex, vec3(0.0)));
}
