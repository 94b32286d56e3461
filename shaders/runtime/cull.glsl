// What the passes of the cull share. cull_chunks queues batches of blades, cull_blades marks each batch's survivors,
// order_blades gives each its place, list_draws says where those are, and pose_blades fills them in. The order never
// depends on which workgroup ran first. A plant counts as a blade.
#include "grassbake/glsl/frame.glsl"
#include "grassbake/glsl/thinning.h"

#include "grassbake/glsl/selection.h"

// Each pass names what it writes, so that the rest is read-only.
#ifndef RESULTS_ACCESS
#define RESULTS_ACCESS readonly
#endif
#ifndef SCRATCH_ACCESS
#define SCRATCH_ACCESS readonly
#endif
#include "scratch.glsl"

layout(binding = kGrassChunksBinding) readonly buffer Chunks { ResidentChunk chunks[]; };
/// The pages, and from FrameState::pageListStart the pages of each chunk in turn.
layout(binding = kGrassPoolBinding) readonly buffer Pool { uint pool[]; };
layout(binding = kGrassResultsBinding) RESULTS_ACCESS buffer Results {
    CullResults results;
    PlantDraw plantDraws[kMaxResidentPlants * kLodCount];
    uvec3 bladeGroups; ///< the dispatch that takes a survivor in each thread
};

/// Workgroups are dispatched in rows, since one dimension of a dispatch may be as short as 65,535.
const uint kRowGroups = 256u;
/// The largest workgroup that every device has.
const uint kThreads = 128u;

/// The dispatch for at least so many workgroups.
uvec3 inRows(uint groups) {
    return uvec3(min(groups, kRowGroups), (groups + kRowGroups - 1u) / kRowGroups, 1u);
}

/// This workgroup's number in such a dispatch, which may be past those that were wanted.
uint groupNumber() {
    return gl_WorkGroupID.y * kRowGroups + gl_WorkGroupID.x;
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

/// The box around a chunk's roots.
void chunkBox(ResidentChunk chunk, LayerState layer, out vec3 low, out vec3 high) {
    low = latticePosition(chunk, layer, chunk.bounds & 0xFFFFu);
    high = latticePosition(chunk, layer, chunk.bounds >> 16u);
}

/// Word `word` of the pages that hold the group of root `root`.
uint groupWord(ResidentChunk chunk, LayerState layer, uint root, uint word) {
    uint page = pool[grassFrame.pageListStart + chunk.firstPage + root / kGroupRoots * layer.groupPages + word / kPageWords];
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
