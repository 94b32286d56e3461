#version 450
#extension GL_GOOGLE_include_directive : require
// Decides whether each blade of a batch is drawn, and at which LOD. The pass mostly waits for memory, so a thread
// asks for several roots before it tests any.
#define SCRATCH_ACCESS
#include "cull.glsl"

#include "sight.glsl"

const uint kTurns = kBatchBlades / kThreads;
const uint kCulled = kLodCount;

layout(local_size_x = kThreads) in;

shared uvec4 survivors[kBatchWords];

uint lodOf(ResidentChunk chunk, LayerState layer, uint blade, uvec2 root) {
    vec3 position = latticePosition(chunk, layer, rootPosition(root));
    float range = length(position);
    Thinning thinning = thinningOf(chunk, layer, root, position);
    float rank = bladeRank(blade, chunk.rootCount * layer.tuftBlades, chunk.rankOffset);
    if (range >= grassFrame.fadeEnd || rank >= thinning.threshold || !growsOn(chunk, layer, blade, root))
        return kCulled;

    float reach = bladeReach(layer.look, layer.longestBlade, layer.tuftBlades, rootSizeCode(root), thinning.widening);
    return inSight(position, vec3(0.0), reach, range) ? lodAt(layer, detailRange(layer, range), root.x) : kCulled;
}

void main() {
    uint slot = groupNumber(), thread = gl_LocalInvocationID.x;
    if (slot >= batchCount)
        return;
    if (thread < kBatchWords)
        survivors[thread] = uvec4(0u);
    barrier();

    uvec2 batch = uvec2(batches[slot].chunk, batches[slot].number);
    ResidentChunk chunk = chunks[batch.x];
    LayerState layer = grassLayers[chunk.layer];
    uint first = batch.y * kBatchBlades, size = min(chunk.bladeLimit - first, kBatchBlades);
    uvec2 roots[kTurns];
    for (uint turn = 0u, member = thread; turn < kTurns; ++turn, member += kThreads)
        roots[turn] = loadRoot(chunk, layer, rootOf(chunk, layer, first + min(member, size - 1u)));
    for (uint turn = 0u, member = thread; turn < kTurns && member < size; ++turn, member += kThreads) {
        uint lod = lodOf(chunk, layer, first + member, roots[turn]);
        if (lod != kCulled)
            atomicOr(survivors[member / 32u][lod], 1u << (member % 32u));
    }
    barrier();

    if (thread < kBatchWords)
        batches[slot].masks[thread] = survivors[thread];
    if (thread < kLodCount) {
        uint count = 0u;
        for (uint word = 0u; word < kBatchWords; ++word)
            count += bitCount(survivors[word][thread]);
        if (count > 0u) {
            atomicAdd(sums[chunkSum(batch.x)][thread], count);
            atomicAdd(sums[binSum(batch.x / kBinChunks)][thread], count);
        }
    }
}
