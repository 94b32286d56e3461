// Puts a batch's survivors in the order that they are drawn in, and finds their places in the output. All the threads
// of a workgroup call each function together.

/// For each survivor, from the top bit down: its LOD, how far right its root is, and its number in the batch.
shared uint keys[kBatchBlades];
shared uint keyCount;
shared uvec4 keyPlaces; ///< for each LOD, what to add to the index of a sorted key for its place in the output

const uint kLodShift = 30u;
const uint kAcrossMask = (1u << kLodShift) - kBatchBlades;

/// Adds up the survivors that come before the batch's own: those of finer LODs, of earlier bins, of the bin's earlier
/// chunks, and of the chunk's earlier batches.
void countEarlier(uint slot, uvec2 batch, uint thread) {
    uvec4 before = uvec4(0u), all = uvec4(0u);
    for (uint bin = thread; bin * kBinChunks < grassFrame.chunkCount; bin += kThreads) {
        uvec4 sum = sums[binSum(bin)];
        all += sum;
        before += bin < batch.x / kBinChunks ? sum : uvec4(0u);
    }
    for (uint back = 1u + thread; back <= batch.x % kBinChunks; back += kThreads)
        before += sums[chunkSum(batch.x) - back];
    for (uint back = 1u + thread; back <= batch.y * kBatchWords; back += kThreads)
        before += bitCount(masks[slot * kBatchWords - back]);
    // The batch's keys of finer LODs are among `all`, and a key's index counts them again.
    uvec4 own = thread < kBatchWords ? uvec4(bitCount(masks[slot * kBatchWords + thread])) : uvec4(0u);
    before += lodStarts(all - own);

    for (uint lod = 0u; lod < kLodCount; ++lod)
        if (before[lod] != 0u)
            atomicAdd(keyPlaces[lod], before[lod]);
}

void gatherKeys(uint slot, ResidentChunk chunk, LayerState layer, uint first, uint thread) {
    for (uint member = thread; member < kBatchBlades; member += kThreads) {
        uvec4 atLod = masks[slot * kBatchWords + member / 32u] >> (member % 32u) & 1u;
        if (atLod == uvec4(0u))
            continue;
        uvec2 root = loadRoot(chunk, layer, rootOf(chunk, layer, first + member));
        vec4 clip = grassView.toClip * vec4(latticePosition(chunk, layer, rootPosition(root)), 1.0);
        uint across = uint(clamp(0.5 + 0.25 * clip.x / max(clip.w, 1e-6), 0.0, 0.99) * float(1u << kLodShift));
        uint lod = atLod.y + 2u * atLod.z + 3u * atLod.w;
        keys[atomicAdd(keyCount, 1u)] = lod << kLodShift | across & kAcrossMask | member;
    }
}

/// A bitonic sort. A prefix of a chunk is scattered all over it, and a GPU draws thin triangles a fifth faster if each
/// is beside the last.
void sortKeys(uint thread) {
    uint count = keyCount;
    for (uint size = 2u; size < 2u * count; size *= 2u) {
        for (uint gap = size / 2u, partner = size - 1u; gap > 0u; gap /= 2u, partner = gap) {
            for (uint pair = thread; pair < kBatchBlades / 2u; pair += kThreads) {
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
