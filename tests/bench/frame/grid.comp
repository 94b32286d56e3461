#version 450
#extension GL_GOOGLE_include_directive : require
#include "baseline.glsl"

layout(local_size_x = 128) in;
layout(set = 1, binding = 2) buffer Draw { uvec4 draw; };
layout(set = 1, binding = 3) writeonly buffer Visible { uint visible[]; };

void main() {
    if (gl_GlobalInvocationID.x >= count)
        return;
    uint index = first + gl_GlobalInvocationID.x;
    vec3 position = rootAt(3u * index) - eye;
    bool inside = length(position) < grassFrame.fadeEnd;
    for (uint plane = 0u; plane < 6u; ++plane)
        inside = inside && dot(grassView.eyes[0].planes[plane], vec4(position, 1.0)) >= -reach;
    if (inside)
        visible[atomicAdd(draw.x, 3u) / 3u] = index;
}
