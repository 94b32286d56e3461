#version 450
#extension GL_GOOGLE_include_directive : require
// Decides whether each blade of a batch is drawn, and at which level. The pass mostly waits for memory, so a thread
// takes two blades, which puts twice as many batches in flight.
#define TALLY_ACCESS
#include "cull.glsl"

layout(local_size_x = kBatchBlades / 2u) in;

const uint kCulled = kLevelCount;

shared uint survivors[kLevelCount][4];

uvec2 rootOf(ResidentChunk chunk, LayerState layer, uint blade) {
    blade = min(blade, chunk.bladeLimit - 1u);
    return loadRoot(chunk, layer, layer.tuftBlades > 1u ? blade % chunk.rootCount : blade);
}

uint levelOf(ResidentChunk chunk, LayerState layer, uint blade, uvec2 root) {
    if (blade >= chunk.bladeLimit)
        return kCulled;
    vec3 position = latticePosition(chunk, layer, rootPosition(root));
    float range = length(position);
    Thinning thinning = thinningAt(chunk, layer, range);
    if (range >= grassFrame.fadeEnd || bladeRank(blade, chunk.rootCount * layer.tuftBlades) >= thinning.threshold)
        return kCulled;

    float reach = bladeReach(layer.look, layer.longestBlade, layer.tuftBlades, rootSizeCode(root), thinning.widening);
    if (!inFrustum(position, vec3(0.0), reach) || occluded(position, vec3(reach)))
        return kCulled;

    return geometryLevel(layer, range, root.x);
}

void main() {
    uint slot = gl_WorkGroupID.y * kRowBatches + gl_WorkGroupID.x, lane = gl_LocalInvocationID.x;
    if (slot >= batchCount)
        return;
    if (lane < kLevelCount * 4u)
        survivors[lane / 4u][lane % 4u] = 0u;
    barrier();

    uvec2 batch = batches[slot];
    ResidentChunk chunk = chunks[batch.x];
    LayerState layer = grassLayers[chunk.layer];
    uvec2 blades = batch.y * kBatchBlades + lane + uvec2(0u, gl_WorkGroupSize.x);
    uvec2 roots[2] = {rootOf(chunk, layer, blades[0]), rootOf(chunk, layer, blades[1])};
    for (uint turn = 0u; turn < 2u; ++turn) {
        uint level = levelOf(chunk, layer, blades[turn], roots[turn]);
        if (level != kCulled)
            atomicOr(survivors[level][blades[turn] % kBatchBlades / 32u], 1u << (lane % 32u));
    }
    barrier();

    if (lane < kLevelCount) {
        uvec4 mask = uvec4(survivors[lane][0], survivors[lane][1], survivors[lane][2], survivors[lane][3]);
        masks[slot * kLevelCount + lane] = mask;
        uint count = countBits(mask);
        if (count > 0u) {
            atomicAdd(sums[chunkSum(batch.x)][lane], count);
            atomicAdd(sums[binSum(batch.x / kBinChunks)][lane], count);
        }
    }
}
