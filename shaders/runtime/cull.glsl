// What the passes of the cull share. cull_chunks queues batches of blades, cull_blades marks each batch's survivors,
// pose_blades writes them out, and list_draws says where. Their order never depends on which workgroup ran first: by
// LOD, then as their chunks are listed, then by batch, then from left to right. A plant counts as a blade.
#include "grassbake/glsl/frame.glsl"
#include "grassbake/glsl/thinning.h"

#include "pyramid.glsl"

// Each pass names what it writes, so that the rest is read-only.
#ifndef QUEUE_ACCESS
#define QUEUE_ACCESS readonly
#endif
#ifndef TALLY_ACCESS
#define TALLY_ACCESS readonly
#endif

layout(binding = kGrassChunksBinding) readonly buffer Chunks { ResidentChunk chunks[]; };
layout(binding = kGrassPageListBinding) readonly buffer PageList { uint pageList[]; };
layout(binding = kGrassPoolBinding) readonly buffer Pool { uint pool[]; };
layout(binding = kGrassQueueBinding) QUEUE_ACCESS buffer Queue {
    uvec3 workgroups;
    uint batchCount;
    uint visibleChunks;
    uvec2 batches[]; ///< the chunk, and the batch's number within it
};
/// For each word of 32 blades in each batch: a bit a blade, in one component for each LOD.
layout(binding = kGrassMasksBinding) TALLY_ACCESS buffer Masks { uvec4 masks[]; };
/// Survivors of each LOD. A bin's sum comes first, then those of its chunks.
layout(binding = kGrassSumsBinding) TALLY_ACCESS buffer Sums { uvec4 sums[]; };
layout(binding = kGrassPyramidBinding) readonly buffer Pyramid { float pyramid[]; };

/// Batches are dispatched in rows, since one dimension of a dispatch may be as short as 65,535.
const uint kRowBatches = 256u;
/// The size of a workgroup that takes a batch.
const uint kThreads = 128u;
const uint kBatchWords = kBatchBlades / 32u;

/// This workgroup's place in the queue, which may be past its end.
uint batchSlot() {
    return gl_WorkGroupID.y * kRowBatches + gl_WorkGroupID.x;
}

uint binSum(uint bin) {
    return bin * (kBinChunks + 1u);
}

uint chunkSum(uint chunk) {
    return binSum(chunk / kBinChunks) + 1u + chunk % kBinChunks;
}

/// Where each LOD begins, given the size of each.
uvec4 lodStarts(uvec4 sizes) {
    return uvec4(0u, sizes.x, sizes.x + sizes.y, sizes.x + sizes.y + sizes.z);
}

/// Metres from the eye to a lattice point of a chunk. Whole cells cancel as integers, so this is exact near the eye
/// wherever that is.
vec3 latticePosition(ResidentChunk chunk, LayerState layer, uvec3 point) {
    vec3 steps = vec3(chunk.cell - layer.eyeCell) * float(1u << layer.chunkBits) + vec3(point);
    return steps * layer.step - layer.eyeInCell;
}

/// The low 32 bits of a root's lattice X and Z.
uvec2 placeOf(ResidentChunk chunk, LayerState layer, uvec2 root) {
    return (uvec2(chunk.cell.xz) << layer.chunkBits) + rootPosition(root).xz;
}

/// The box around a chunk's roots.
void chunkBox(ResidentChunk chunk, LayerState layer, out vec3 low, out vec3 high) {
    low = latticePosition(chunk, layer, chunk.bounds & 0xFFFFu);
    high = latticePosition(chunk, layer, chunk.bounds >> 16u);
}

/// Word `word` of the pages that hold the group of root `root`.
uint groupWord(ResidentChunk chunk, LayerState layer, uint root, uint word) {
    uint page = pageList[chunk.firstPage + root / kGroupRoots * layer.groupPages + word / kPageWords];
    return page * kPageWords + word % kPageWords;
}

uvec2 loadRoot(ResidentChunk chunk, LayerState layer, uint root) {
    uint word = groupWord(chunk, layer, root, root % kGroupRoots * 2u);
    return uvec2(pool[word], pool[word + 1u]);
}

/// The root that blade `blade` of a chunk grows on.
uint rootOf(ResidentChunk chunk, LayerState layer, uint blade) {
    return layer.tuftBlades > 1u ? blade % chunk.rootCount : blade;
}

struct Thinning {
    float threshold;
    float widening;
};

/// For a root `range` metres from the eye, and `drop` metres below it.
Thinning thinningAt(ResidentChunk chunk, LayerState layer, float range, float drop) {
    float wanted = rankThreshold(layer.fullDistance, thinningRange(layer.fullDistance, range, drop));
    float held = wanted * grassFrame.densityScale;
    uint blades = chunk.rootCount * layer.tuftBlades;
    if (chunk.bladeLimit < blades)
        held = min(held, float(chunk.bladeLimit) / float(blades));
    return Thinning(held, widening(wanted, held));
}

/// Whether any point within `reach` of a box can lie in the frustum.
bool inFrustum(vec3 centre, vec3 halfSize, float reach) {
    bool inside = true;
    for (uint index = 0u; index < 6u; ++index) {
        vec4 plane = grassView.planes[index];
        inside = inside && dot(plane.xyz, centre) + plane.w + dot(abs(plane.xyz), halfSize) + reach >= 0.0;
    }
    return inside;
}

/// Whether the host's depth hides all of a box.
bool occluded(vec3 centre, vec3 halfSize) {
    if (grassView.nearSign == 0.0)
        return false;
    vec3 low = vec3(1e30), high = vec3(-1e30);
    vec4 middle = grassView.toClip * vec4(centre, 1.0);
    mat3x4 axes = matrixCompMult(mat3x4(grassView.toClip), outerProduct(vec4(1.0), halfSize));
    if (!(middle.w - abs(axes[0].w) - abs(axes[1].w) - abs(axes[2].w) > 1e-4))
        return false;
    for (uint corner = 0u; corner < 8u; ++corner) {
        vec4 clip = middle + axes * (vec3(uvec3(corner, corner >> 1u, corner >> 2u) & 1u) * 2.0 - 1.0);
        vec3 point = vec3(clip.xy, clip.z * grassView.nearSign) / clip.w;
        low = min(low, point);
        high = max(high, point);
    }

    // The finest mip at which the box covers 4 × 4 texels at most, or else the coarsest.
    vec2 size = vec2(kPyramidWidth, kPyramidHeight);
    uvec2 first = uvec2(clamp((low.xy * 0.5 + 0.5) * size, vec2(0.0), size - 1.0));
    uvec2 last = uvec2(clamp((high.xy * 0.5 + 0.5) * size, vec2(0.0), size - 1.0));
    first = min(first, kPyramidLast), last = min(last, kPyramidLast); // a NaN converts to any integer
    uint mip = min(uint(findMSB(max(last.x - first.x, last.y - first.y) / 3u) + 1), kPyramidMips - 1u);
    for (uint y = first.y >> mip; y <= last.y >> mip; ++y)
        for (uint x = first.x >> mip; x <= last.x >> mip; ++x)
            if (!(pyramid[pyramidTexel(mip, uvec2(x, y))] > high.z))
                return false;
    return true;
}
