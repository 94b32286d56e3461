#version 450
#extension GL_GOOGLE_include_directive : require
// One thread a resident chunk: queues the batches that hold the prefix it needs, unless all of it is out of sight.
#define QUEUE_ACCESS
#define TALLY_ACCESS
#include "cull.glsl"

layout(local_size_x = 64) in;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= grassFrame.chunkCount)
        return;
    sums[chunkSum(index)] = uvec4(0u);
    if (index % kBinChunks == 0u)
        sums[binSum(index / kBinChunks)] = uvec4(0u);

    ResidentChunk chunk = chunks[index];
    LayerState layer = grassLayers[chunk.layer];
    vec3 low, high;
    chunkBox(chunk, layer, low, high);
    float nearest = 0.9999 * length(clamp(vec3(0.0), low, high)), furthest = length(max(-low, high));
    if (layer.tuftBlades == 0u || nearest >= grassFrame.fadeEnd)
        return;

    vec3 centre = 0.5 * (low + high), halfSize = 0.5 * (high - low);
    float widest = thinningAt(chunk, layer, furthest, -high.y).widening;
    float reach = 1.001 * bladeReach(layer.look, layer.longestBlade, layer.tuftBlades, chunk.maxSize, widest);
    if (!inFrustum(centre, halfSize, reach) || occluded(centre, halfSize + reach))
        return;

    float threshold = thinningAt(chunk, layer, nearest, -low.y).threshold;
    float wanted = ceil(threshold * float(chunk.rootCount * layer.tuftBlades));
    // The streamer keeps the sum of the limits within the queue's length.
    uint count = (min(uint(wanted), chunk.bladeLimit) + kBatchBlades - 1u) / kBatchBlades;
    uint first = atomicAdd(batchCount, count);
    for (uint batch = 0u; batch < count; ++batch)
        batches[first + batch] = uvec2(index, batch);
    atomicMax(workgroups.x, min(first + count, kRowBatches));
    atomicMax(workgroups.y, (first + count + kRowBatches - 1u) / kRowBatches);
    atomicAdd(visibleChunks, 1u);
}
