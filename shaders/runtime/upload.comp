#version 450
#extension GL_GOOGLE_include_directive : require
// Moves the pages of a delivery to their places in the pool. It has a set of its own.
#include "grassbake/glsl/state.h"

layout(local_size_x = 64) in;
layout(binding = 0) writeonly buffer Pool { uint pool[]; };
layout(binding = 1) readonly buffer Staging { uint staging[]; };
layout(push_constant) uniform Push {
    uint firstTarget; ///< in words of the staging buffer
    uint firstWord;
    uint pageCount;
};

void main() {
    for (uint page = gl_WorkGroupID.x; page < pageCount; page += gl_NumWorkGroups.x)
        pool[staging[firstTarget + page] * kPageWords + gl_LocalInvocationID.x] =
            staging[firstWord + page * kPageWords + gl_LocalInvocationID.x];
}
