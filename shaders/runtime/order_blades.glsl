// Puts a batch's survivors in the order that they are drawn in, and finds their places in the output. All the threads
// of a workgroup call each function together.

/// For each survivor, from the top bit down: its level, how far right its root is, and its number in the batch.
shared uint keys[kBatchBlades];
shared uint keyCount;
shared uvec4 keyPlaces;   ///< for each level, what to add to the index of a sorted key for its place in the output
shared uvec4 levelTotals; ///< over all batches; only the first batch counts them

const uint kLevelShift = 30u;
const uint kAcrossMask = (1u << kLevelShift) - kBatchBlades;

/// Where each level begins, given the size of each.
uvec4 levelStarts(uvec4 sizes) {
    return uvec4(0u, sizes.x, sizes.x + sizes.y, sizes.x + sizes.y + sizes.z);
}

/// Adds up the survivors that come before the batch's own: those of finer levels, of earlier bins, of the bin's earlier
/// chunks, and of the chunk's earlier batches.
void countEarlier(uint slot, uvec2 batch, uint lane) {
    uvec4 before = uvec4(0u), all = uvec4(0u);
    for (uint bin = lane; bin * kBinChunks < grassFrame.chunkCount; bin += kThreads) {
        uvec4 sum = sums[binSum(bin)];
        all += sum;
        before += bin < batch.x / kBinChunks ? sum : uvec4(0u);
    }
    for (uint back = 1u + lane; back <= batch.x % kBinChunks; back += kThreads)
        before += sums[chunkSum(batch.x) - back];
    for (uint back = 1u + lane; back <= batch.y * kBatchWords; back += kThreads)
        before += bitCount(masks[slot * kBatchWords - back]);
    // The batch's keys of finer levels are among `all`, and a key's index counts them again.
    uvec4 own = lane < kBatchWords ? uvec4(bitCount(masks[slot * kBatchWords + lane])) : uvec4(0u);
    before += levelStarts(all - own);

    for (uint level = 0u; level < kLevelCount; ++level) {
        if (before[level] != 0u)
            atomicAdd(keyPlaces[level], before[level]);
        if (slot == 0u)
            atomicAdd(levelTotals[level], all[level]);
    }
}

void gatherKeys(uint slot, ResidentChunk chunk, LayerState layer, uint first, uint lane) {
    for (uint member = lane; member < kBatchBlades; member += kThreads) {
        uvec4 atLevel = masks[slot * kBatchWords + member / 32u] >> (member % 32u) & 1u;
        if (atLevel == uvec4(0u))
            continue;
        uvec2 root = loadRoot(chunk, layer, rootOf(chunk, layer, first + member));
        vec4 clip = grassView.toClip * vec4(latticePosition(chunk, layer, rootPosition(root)), 1.0);
        uint across = uint(clamp(0.5 + 0.25 * clip.x / max(clip.w, 1e-6), 0.0, 0.99) * float(1u << kLevelShift));
        uint level = atLevel.y + 2u * atLevel.z + 3u * atLevel.w;
        keys[atomicAdd(keyCount, 1u)] = level << kLevelShift | across & kAcrossMask | member;
    }
}

/// A bitonic sort. A prefix of a chunk is scattered all over it, and a GPU draws thin triangles a fifth faster if each
/// is beside the last.
void sortKeys(uint lane) {
    uint count = keyCount;
    for (uint size = 2u; size < 2u * count; size *= 2u) {
        for (uint gap = size / 2u, partner = size - 1u; gap > 0u; gap /= 2u, partner = gap) {
            for (uint pair = lane; pair < kBatchBlades / 2u; pair += kThreads) {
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
