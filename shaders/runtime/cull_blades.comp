#version 450
#extension GL_GOOGLE_include_directive : require
// One thread a blade: decides whether it is drawn, and at which level.
#define TALLY_ACCESS
#include "cull.glsl"

layout(local_size_x = kBatchBlades) in;

const uint kCulled = kLevelCount;

shared uint survivors[kLevelCount][4];

uint levelOf(ResidentChunk chunk, uint blade) {
    if (blade >= chunk.bladeLimit)
        return kCulled;
    LayerState layer = grassLayers[chunk.layer];
    uvec2 root = loadRoot(chunk, layer, layer.tuftBlades > 1u ? blade % chunk.rootCount : blade);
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
    uint level = levelOf(chunks[batch.x], batch.y * kBatchBlades + lane);
    if (level != kCulled)
        atomicOr(survivors[level][lane / 32u], 1u << (lane % 32u));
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
