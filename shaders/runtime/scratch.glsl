// What one pass of the cull leaves for the next. Views use it in turn. The includer defines SCRATCH_ACCESS.
const uint kBatchWords = kBatchBlades / 32u;

struct Batch {
    uvec4 masks[kBatchWords]; ///< for each word of 32 blades: a bit a survivor, in one component for each LOD
    uint chunk;
    uint number; ///< within the chunk
};

layout(binding = kGrassScratchBinding) SCRATCH_ACCESS buffer Scratch {
    uvec3 batchGroups; ///< the dispatch that takes a batch in each workgroup
    uint batchCount;
    uvec2 unused;
    uint visibleChunks;
    uint shadowedChunks; ///< of blades: up to the last that reaches into the maps of nearSunlight()
    /// For each eye, the mips of a depth pyramid one after another. They span clip space, and a texel holds the least
    /// clip depth × nearSign that it covers.
    float pyramids[kMaxEyes * kPyramidTexels];
    /// Survivors of each LOD. A bin's sum comes first, then those of its chunks.
    uvec4 sums[kBinSums];
    Batch batches[];
};

uint pyramidTexel(uint eye, uint mip, uvec2 texel) {
    uint base = kPyramidWidth * kPyramidHeight;
    return eye * kPyramidTexels + (base - (base >> (2u * mip))) / 3u * 4u + texel.y * (kPyramidWidth >> mip) + texel.x;
}
