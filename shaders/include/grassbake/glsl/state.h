// What the runtime keeps in GPU buffers. GLSL and C++. Positions are in metres from the frame's eye.
#ifndef GRASSBAKE_GLSL_STATE_H
#define GRASSBAKE_GLSL_STATE_H

#include "plant.h"

GRASS_BEGIN

/// The pool is cut into pages. A group of 64 roots fills two, and its colours a third.
const uint kPageWords = 64u;
const uint kGroupRoots = 64u;
/// One workgroup of the cull takes a batch of one chunk's blades.
const uint kBatchBlades = 512u;
/// Survivors are summed over bins of chunks, so that each batch can find its place in the output.
const uint kBinChunks = 64u;
const uint kBinSums = (65536u / kBinChunks + 1u) * (kBinChunks + 1u);
const uint kMaxTramplers = 256u;
/// Tramplers and their footprints, together. They fill the largest uniform buffer that every device has.
const uint kMaxPresses = 512u;
const uint kMaxCascades = 4u;
const uint kMaxEyes = 2u;

/// The depth pyramid has this size at its base, whatever the size of the picture.
const uint kPyramidWidth = 512u;
const uint kPyramidHeight = 256u;
const uint kPyramidMips = 5u;
const uint kPyramidTexels = kPyramidWidth * kPyramidHeight / 256u * 341u;
/// One workgroup builds every mip over a square of this many texels a side.
const uint kPyramidGroupSide = 1u << (kPyramidMips - 1u);

/// LODs, finest first. One instance of a draw is a run of blades of one LOD.
const uint kLodCount = 4u;
const uint kRunBlades = 128u;
/// A plant's meshes take the first LODs, and its splats the last.
const uint kSplatLod = kPlantMeshLods;
const uint kMaxResidentPlants = 256u;

/// A blade of n segments has 2n + 1 vertices and 2n - 1 triangles.
GRASS_FUNCTION uint lodSegments(uint lod) {
    return (0x126Eu >> (4u * lod)) & 15u;
}

const uint kCornerCodes = 32u;

/// Blades have a draw for each LOD, and this one for those of the last LOD that lie beyond the maps of
/// nearSunlight(). It takes a cheaper pipeline.
const uint kFarDraw = kLodCount;

/// gl_VertexIndex, for a vertex of one blade of a run.
GRASS_FUNCTION uint vertexCode(uint draw, uint bladeInRun, uint corner) {
    return (draw * kRunBlades + bladeInRun) * kCornerCodes + corner;
}

/// The wind's noise repeats after this many gusts, and its long waves are this many gusts apart.
const uint kGustsInRepeat = 64u;
const float kGustsInWave = 2.75f;

const uint kDebugNone = 0u;
const uint kDebugLod = 1u;
const uint kDebugChunk = 2u;
const uint kDebugMask = 3u;

/// How the host drew one of its depth images.
struct ViewportState {
    vec2 corner; ///< the pixel at which clip space's (-1, -1) lands
    vec2 size;   ///< in pixels, negative if flipped; 0 for the whole image
    float minDepth;
    float depthRange;
    float nearSign; ///< stored depth × nearSign grows toward the camera
    float unused;
};

struct ShadowState {
    mat4 toPlace; ///< to 0..1 across the map and through its depth, with the bias; see FrameState for from what
    ViewportState viewport;
};

/// What moves the grass in one frame. It takes positions from that frame's eye.
struct MotionState {
    vec2 windDirection;
    vec2 windOffset; ///< the eye's place in the scrolling field, in repeats of it
    float windFrequency;
    float windStrength;
    float wavePhase; ///< the eye's place in the wind's long waves, in waves
    float flutterPhase;
    uvec3 unused;
    uint pressCount;
};

struct FrameState {
    ShadowState cascades[kMaxCascades]; ///< the first from a position, and the others from a place in the first
    ShadowState wideShadow;             ///< from a position
    MotionState now;
    MotionState before; ///< of the last frame that had a view
    vec3 eyeMoved;      ///< since then
    float secondsPassed;
    vec3 toSun;
    float hazeDensity;
    vec3 sunColor;
    float nearShadowBias; ///< of the first cascade; 0 without one
    vec3 skyColor;
    float wideShadowBias; ///< likewise
    vec3 hazeColor;
    uint cascadeCount; ///< 0 for a near shadow map
    ivec3 eyeCutCell;
    uint cutTableSize; ///< a power of two, or 0 while nothing is cut
    vec3 eyeInCutCell; ///< metres
    float cutTick;
    float fadeStart;
    float fadeEnd;
    float densityScale; ///< below 1 while the memory budget is short
    float focalPixels;
    uint chunkCount;
    uint debugView;
    uint plantCount;
    uint windFromTexture;
    uvec2 unused;
    float overlap;      ///< Detail::overlap
    uint pageListStart; ///< in words of the pool's buffer
};

/// Six of a frustum. A shadow view has up to six more, around all that can cast into the picture.
const uint kMaxPlanes = 12u;

struct EyeState {
    mat4 toClip;
    mat4 toClipBefore;       ///< the last frame's, from this frame's eye
    vec4 planes[kMaxPlanes]; ///< unit normals point inward
    uvec3 unused;
    uint planeCount;
};

struct ViewState {
    EyeState eyes[kMaxEyes];
    uint eyeCount;
    uint capacity; ///< in blades
    uint finestLod;
    uint coarsestLod;
    float nearSign; ///< clip depth × nearSign grows toward the camera; 0 without a depth pyramid
    uint hasMotion;
    uvec2 unused;
    uint isShadow;
    uint narrowsShadows; ///< it is that of the near shadow map
    float coarseness;    ///< blades thin and lose segments as if they were this many times as far
    float texel;         ///< metres across one of a shadow map, or 0
};

/// A layer of plants has one of these for each of them, with its lookOfPlant().
struct LayerState {
    Look look;
    ivec3 eyeCell;
    uint chunkBits;
    vec3 eyeInCell; ///< metres
    float step;
    vec3 lodDistances;  ///< where LODs 1, 2 and 3 begin
    float fullDistance; ///< where thinning begins
    uint salt;
    uint tuftBlades; ///< 0 once the layer's tile is closed
    uint groupPages;
    float longestBlade;
    uvec2 picks; ///< the first and the end of the plantPick()s that it grows on
    uint kind;   ///< 0 for blades, or 1 + the index of its PlantState
    uint unused;
};

/// Where a material's texture is in the atlas of plants.
struct PlantSurface {
    uint corner; ///< in texels: X in the low half, and Y in the high
    uint size;   ///< likewise; 0 without a texture
    uint wrap;   ///< a Wrap for U and for V, likewise
    float alphaCutoff;
};

/// A vector here has a component for each LOD. One instance of a draw is a run of plants, and an index holds a plant's
/// place in its run above the number of its vertex.
struct PlantState {
    PlantBounds bounds;
    Splat splats[kPlantSplats];
    uvec4 firstVertex;
    uvec4 vertexBits;
    uvec4 runPlants;
    uvec4 firstIndex;
    uvec4 triangles; ///< of one plant
    PlantSurface surfaces[kMaxPlantMaterials];
};

/// The table of these is in order of LayerState::kind, and then nearest first. It has a chunk once for each of its
/// layer's plants.
/// Blade b of a chunk is member b / rootCount of the tuft on root b % rootCount, so any prefix is an even thinning.
struct ResidentChunk {
    ivec3 cell;
    uint layer;
    uvec3 bounds; ///< the least lattice step in the low half, the greatest in the high half
    uint maxSize;
    uint rootCount;
    uint bladeLimit;  ///< the roots of this many blades are in the pool
    uint firstPage;   ///< into the page list
    float rankOffset; ///< for bladeRank()
};

/// A trampler, or a footprint that one has left.
struct TramplerState {
    vec3 centre;
    float radius;
    float strength;
    uint isFootprint;
    float held;   ///< the share of its bend that a footprint still holds
    float weight; ///< of its say in the direction
};

/// A blade that survived the cull, posed for this frame. posed_blade.glsl packs and unpacks it. In a view with motion
/// vectors, a uvec4 for each follows the room for all of these: see packMotion().
struct DrawnBlade {
    vec3 base;
    uint color;  ///< square roots of the tip's red, green and blue, then distantness: a byte each
    uvec4 shape; ///< three vectors and the fraction left by a cut, as half floats that end in `shapeEnd`
    uint shapeEnd;
    uint ground; ///< the ground's normal, a signed byte an axis
    uint source; ///< the index of its resident chunk, and in the high half that of its layer
    uint index;  ///< within the chunk
};

/// The same fields as VkDrawIndexedIndirectCommand.
struct DrawCommand {
    uint indexCount;
    uint instanceCount;
    uint firstIndex;
    int vertexOffset;
    uint firstInstance;
};

/// The survivors of all LODs lie end to end. Within a LOD the blades come first, and then each plant in turn.
struct CullResults {
    DrawCommand draws[kFarDraw + 1u];
    uint farBlades; ///< of the last LOD: those at its end, which kFarDraw has
    uvec2 unused;
    uvec4 firstBlade; ///< of each LOD
    uvec4 bladeCount;
    uint survivors; ///< blades and plants; more than were drawn, if the output buffer filled
    uint visibleChunks;
    uint drawnPlants;
    uint plantTriangles;
};

/// kLodCount of these for each plant follow the CullResults. The command's vertex offset is the index of this record,
/// shifted up by 16 bits.
struct PlantDraw {
    DrawCommand command;
    uint firstBlade;
    uint count;
    uint unused;
};

#ifdef __cplusplus
static_assert(sizeof(FrameState) == 736 && sizeof(ViewState) == 720 && sizeof(LayerState) == sizeof(Look) + 80);
static_assert(sizeof(PlantState) == 768 && sizeof(PlantDraw) == 32 && sizeof(TramplerState) == 32 &&
              kSplatLod + 1 == kLodCount);
static_assert(sizeof(ResidentChunk) == 48 && sizeof(DrawnBlade) == 48 && sizeof(CullResults) == 160);
#endif

GRASS_END

#endif
