#version 450
#extension GL_GOOGLE_include_directive : require
// Builds every mip of each eye's depth pyramid in one dispatch. Variant: MULTISAMPLED.
#include "grassbake/glsl/frame.glsl"

#define SCRATCH_ACCESS writeonly
#include "scratch.glsl"

#ifdef MULTISAMPLED
#define DepthImage sampler2DMS
#define sizeOf(depth) textureSize(depth)
#else
#define DepthImage sampler2D
#define sizeOf(depth) textureSize(depth, 0)
#endif

layout(local_size_x = 128, local_size_x_id = 0) in;
layout(binding = kGrassOccludersBinding) uniform DepthImage firstDepth;
layout(binding = kGrassOccludersBinding + 1u) uniform DepthImage secondDepth;
layout(push_constant) uniform Push {
    ViewportState viewport;
    int samples;
};

shared float square[kPyramidGroupSide][kPyramidGroupSide];

/// Of the pixels under a texel of the finest mip.
float farthestUnder(DepthImage depth, uvec2 texel) {
    vec2 pixels = vec2(sizeOf(depth));
    vec2 span = (viewport.size.x == 0.0 ? pixels : viewport.size) / vec2(kPyramidWidth, kPyramidHeight);
    vec2 from = viewport.corner + span * vec2(texel), to = viewport.corner + span * vec2(texel + 1u);
    ivec2 first = ivec2(clamp(floor(min(from, to)), vec2(0.0), pixels));
    ivec2 end = ivec2(clamp(ceil(max(from, to)), vec2(0.0), pixels));
    float farthest = 1e30;
    for (int y = first.y; y < end.y; ++y)
        for (int x = first.x; x < end.x; ++x)
            for (int index = 0; index < samples; ++index) // of one sample, it is the mip
                farthest = min(farthest, texelFetch(depth, ivec2(x, y), index).x * viewport.nearSign);
    return (farthest - viewport.minDepth * viewport.nearSign) / abs(viewport.depthRange);
}

void main() {
    uint eye = gl_WorkGroupID.z;
    uvec2 corner = gl_WorkGroupID.xy * kPyramidGroupSide;
    uvec2 thread = uvec2(gl_LocalInvocationID.x % kPyramidGroupSide, gl_LocalInvocationID.x / kPyramidGroupSide);
    for (uvec2 at = thread; at.y < kPyramidGroupSide; at.y += gl_WorkGroupSize.x / kPyramidGroupSide)
        pyramids[pyramidTexel(eye, 0u, corner + at)] = square[at.y][at.x] =
            eye == 0u ? farthestUnder(firstDepth, corner + at) : farthestUnder(secondDepth, corner + at);

    for (uint mip = 1u, gap = 1u; mip < kPyramidMips; ++mip, gap *= 2u) {
        barrier();
        uvec2 at = thread << mip;
        if (max(at.x, at.y) < kPyramidGroupSide)
            pyramids[pyramidTexel(eye, mip, (corner + at) >> mip)] = square[at.y][at.x] =
                min(min(square[at.y][at.x], square[at.y][at.x + gap]),
                    min(square[at.y + gap][at.x], square[at.y + gap][at.x + gap]));
    }
}
