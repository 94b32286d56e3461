#version 450
#extension GL_GOOGLE_include_directive : require
// One thread a resident chunk: queues the batches that hold the prefix it needs, unless all of it is out of sight.
#define SCRATCH_ACCESS
#include "cull.glsl"

#include "sight.glsl"

layout(local_size_x = 64) in;

/// Whether a box may reach into the maps of nearSunlight().
bool mayBeShadowed(vec3 centre, vec3 halfSize) {
    if (grassFrame.nearShadowBias == 0.0 || grassFrame.cascadeCount > 0u)
        return grassFrame.cascadeCount > 0u;
    mat4 toPlace = grassFrame.cascades[0].toPlace;
    vec3 spread = mat3(abs(toPlace[0].xyz), abs(toPlace[1].xyz), abs(toPlace[2].xyz)) * halfSize;
    return length(max(abs((toPlace * vec4(centre, 1.0)).xyz - 0.5) - spread, 0.0)) < 0.5;
}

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
    if (layer.kind == 0u && mayBeShadowed(centre, halfSize + reach)) // in sight or not, or culling could change a pixel
        atomicMax(shadowedChunks, index + 1u);
    if (!inSight(centre, halfSize, reach, furthest))
        return;

    float threshold = thinningAt(chunk, layer, nearest, -low.y).threshold;
    float wanted = ceil(threshold * float(chunk.rootCount * layer.tuftBlades));
    // The streamer keeps the sum of the limits within the queue's length.
    uint count = (min(uint(wanted), chunk.bladeLimit) + kBatchBlades - 1u) / kBatchBlades;
    uint first = atomicAdd(batchCount, count);
    for (uint batch = 0u; batch < count; ++batch) {
        batches[first + batch].chunk = index;
        batches[first + batch].number = batch;
    }
    atomicMax(batchGroups.x, inRows(first + count).x);
    atomicMax(batchGroups.y, inRows(first + count).y);
    atomicAdd(visibleChunks, 1u);
}
