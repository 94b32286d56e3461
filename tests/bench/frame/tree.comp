#version 450
#extension GL_GOOGLE_include_directive : require
#include "baseline.glsl"

layout(local_size_x = 128) in;
layout(set = 1, binding = 2) buffer Draw { uvec4 draw; };
layout(set = 1, binding = 3) writeonly buffer Blades { uvec4 blades[][3]; };
layout(set = 1, binding = 4) readonly buffer Ids { uint ids[]; };

void main() {
    if (gl_GlobalInvocationID.x >= count)
        return;
    uint word = 4u * ids[first + gl_GlobalInvocationID.x];
    vec3 world = rootAt(word);
    if (distance(world, eye) < grassFrame.fadeEnd)
        blades[atomicAdd(draw.y, 1u)] = wordsOf(packBlade(poseRoot(world, roots[word + 3u]), 0u, 0u, 0u));
}
