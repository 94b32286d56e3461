#version 450
#extension GL_GOOGLE_include_directive : require
// Gives each survivor its place in the output: by LOD, then as their chunks are listed, then by span of batches, and
// within a span in bands from near to far, each from left to right. A prefix of a chunk is scattered all over it, and a
// GPU draws thin triangles a fifth faster if each is beside the last and in front of most that follow.
#include "cull.glsl"

/// The workgroup of a span's first batch takes all of it.
const uint kSpanBatches = 4u;
const uint kSpanBlades = kSpanBatches * kBatchBlades;
const uint kLodShift = 30u;

// The fullest span decides how long the pass takes, so each gets as many threads as the device allows.
layout(local_size_x = kThreads, local_size_x_id = 0) in;
layout(binding = kGrassBladesBinding) writeonly buffer Blades { uvec4 bladeWords[]; };

/// For each survivor, from the top bit down: its LOD, its band, how far right it is, and its number in the span.
shared uint keys[kSpanBlades];
shared uint keyCount;
shared uvec4 keyPlaces; ///< for each LOD, what to add to the index of a sorted key for its place in the output

/// Counts on from the first word of the batch in `slot`.
uvec4 maskAt(uint slot, uint word) {
    return batches[slot + word / kBatchWords].masks[word % kBatchWords];
}

/// Adds up the survivors that come before the span's own: those of finer LODs, of earlier bins, of the bin's earlier
/// chunks, and of the chunk's earlier batches. The span has `words` of masks.
void countEarlier(uint slot, uvec2 batch, uint words, uint thread) {
    uvec4 before = uvec4(0u), all = uvec4(0u);
    for (uint bin = thread; bin * kBinChunks < grassFrame.chunkCount; bin += gl_WorkGroupSize.x) {
        uvec4 sum = sums[binSum(bin)];
        all += sum;
        before += bin < batch.x / kBinChunks ? sum : uvec4(0u);
    }
    for (uint back = 1u + thread; back <= batch.x % kBinChunks; back += gl_WorkGroupSize.x)
        before += sums[chunkSum(batch.x) - back];
    for (uint word = thread; word < batch.y * kBatchWords; word += gl_WorkGroupSize.x)
        before += bitCount(maskAt(slot - batch.y, word));
    // The span's keys of finer LODs are among `all`, and a key's index counts them again.
    uvec4 own = thread < words ? uvec4(bitCount(maskAt(slot, thread))) : uvec4(0u);
    before += lodStarts(all - own);

    for (uint lod = 0u; lod < kLodCount; ++lod)
        if (before[lod] != 0u)
            atomicAdd(keyPlaces[lod], before[lod]);
}

/// Lists the survivors, with only their LODs and numbers.
void listSurvivors(uint slot, uint words, uint thread) {
    uint threadBits = kSpanBlades / gl_WorkGroupSize.x;
    uint first = thread * threadBits;
    if (first / 32u >= words)
        return;
    uvec4 lods = maskAt(slot, first / 32u) >> (first % 32u);
    uint bits = (lods.x | lods.y | lods.z | lods.w) & ((1u << threadBits) - 1u);
    for (uint at = atomicAdd(keyCount, bitCount(bits)); bits != 0u; bits &= bits - 1u) {
        uvec4 atLod = lods >> findLSB(bits) & 1u;
        keys[at++] = (atLod.y + 2u * atLod.z + 3u * atLod.w) << kLodShift | first + findLSB(bits);
    }
}

/// The middle bits of a key. There are four bands for each doubling of the distance.
uint placeKey(vec3 position) {
    uint band = uint(clamp(2.0 * log2(dot(position, position) + 1e-4) + 27.0, 0.0, 127.0));
    vec4 clip = grassView.eyes[0].toClip * vec4(position, 1.0);
    uint across = uint(clamp(2048.0 + 1024.0 * clip.x / max(clip.w, 1e-6), 0.0, 4095.0));
    return (band << 12u | across) * kSpanBlades;
}

/// A bitonic sort.
void sortKeys(uint count, uint thread) {
    for (uint size = 2u; size < 2u * count; size *= 2u) {
        for (uint gap = size / 2u, partner = size - 1u; gap > 0u; gap /= 2u, partner = gap) {
            for (uint pair = thread; 2u * (pair & -gap) < count; pair += gl_WorkGroupSize.x) {
                uint low = 2u * pair - (pair & (gap - 1u)), high = low ^ partner;
                if (high < count) {
                    uint a = keys[low], b = keys[high];
                    keys[low] = min(a, b);
                    keys[high] = max(a, b);
                }
            }
            barrier();
        }
    }
}

void main() {
    uint slot = groupNumber(), thread = gl_LocalInvocationID.x;
    if (slot >= batchCount || batches[slot].number % kSpanBatches != 0u)
        return;
    if (thread == 0u) {
        keyCount = 0u;
        keyPlaces = uvec4(0u);
    }
    barrier();

    uvec2 batch = uvec2(batches[slot].chunk, batches[slot].number);
    uint words = 0u;
    for (uint next = slot; next < min(slot + kSpanBatches, batchCount); ++next)
        words += batches[next].chunk == batch.x ? kBatchWords : 0u;
    countEarlier(slot, batch, words, thread);
    listSurvivors(slot, words, thread);
    barrier();

    ResidentChunk chunk = chunks[batch.x];
    LayerState layer = grassLayers[chunk.layer];
    uint first = batch.y * kBatchBlades, count = keyCount;
    for (uint at = thread; at < count; at += gl_WorkGroupSize.x) {
        uvec2 root = loadRoot(chunk, layer, rootOf(chunk, layer, first + keys[at] % kSpanBlades));
        keys[at] |= placeKey(latticePosition(chunk, layer, rootPosition(root)));
    }
    barrier();

    sortKeys(count, thread);
    for (uint rank = thread; rank < count; rank += gl_WorkGroupSize.x) {
        uint place = keyPlaces[keys[rank] >> kLodShift] + rank;
        if (place < grassView.capacity) // the end of a DrawnBlade, for pose_blades to complete
            bladeWords[3u * place + 2u] = uvec4(0u, 0u, batch.x | chunk.layer << 16u, first + keys[rank] % kSpanBlades);
    }
}
