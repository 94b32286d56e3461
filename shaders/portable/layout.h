// What the two textures of the portable path hold. GLSL and C++.
//
// The table is RGBA32F, and is written anew each frame. It holds only ordinary numbers, since a GPU may change the bits
// of a NaN or a denormal: an integer is below 2^24, and three whole words share a texel, with their high bytes in its
// fourth number. The pages are an RGBA8 array with a word in each texel: the pool, then the cuts, then the plants.
#ifndef GRASSBAKE_PORTABLE_LAYOUT_H
#define GRASSBAKE_PORTABLE_LAYOUT_H

#include "grassbake/glsl/state.h"

GRASS_BEGIN

const uint kTableWidthBits = 10u;
const uint kPagesSideBits = 8u;

// The table begins with the frame.
const uint kWindTexel = 0u;      ///< direction, offset
const uint kGustTexel = 1u;      ///< frequency, strength, wavePhase, flutterPhase
const uint kFadeTexel = 2u;      ///< fadeStart, fadeEnd, densityScale, focalPixels
const uint kRegionsTexel = 3u;   ///< overlap, cutTableSize, and the first pages of the cuts and of the plants
const uint kCutCellTexel = 4u;   ///< words: eyeCutCell
const uint kInCutCellTexel = 5u; ///< eyeInCutCell, cutTick
const uint kSunTexel = 6u;       ///< toSun, hazeDensity
const uint kSunColorTexel = 7u;  ///< and the atlas's width
const uint kSkyColorTexel = 8u;  ///< and its height
const uint kHazeColorTexel = 9u; ///< and the number of plants
const uint kFrameTexels = 10u;

// Then come these for every draw that there can be, in order of id.
const uint kDrawSlotsTexel = 0u; ///< its first slot, their number, the blades of an instance, vertexBits
const uint kDrawViewTexel = 1u;  ///< coarseness, and for a plant the first vertex of its mesh
const uint kDrawTexels = 2u;

// A draw's id is its kind, as in LayerState, above these bits.
const uint kDrawInRuns = 1u;
const uint kDrawLodShift = 1u;
const uint kDrawIsShadow = 8u;
const uint kDrawKindShift = 4u;

/// A slot is one texel: the texel of its chunk; the page of its root × kSlotMembers + its member of the tuft; the
/// root's index in the chunk; and the page of its colour. It stands for one blade, or with kDrawInRuns for this many on
/// roots in a row.
const uint kSlotRunBits = 4u;
const uint kSlotMembers = 64u;

// A chunk.
const uint kChunkCellTexel = 0u;   ///< words
const uint kChunkBoundsTexel = 1u; ///< words
const uint kChunkCountsTexel = 2u; ///< words: rootCount, bladeLimit, and the texel of its layer
/// rankOffset; the rank from which no blade is listed; the texel and the number of the presses that reach it
const uint kChunkRanksTexel = 3u;

// A layer is its Look, as it lies in memory, and then these.
const uint kLookTexels = 9u;
const uint kLayerEyeCellTexel = kLookTexels;     ///< words
const uint kLayerInCellTexel = kLookTexels + 1u; ///< eyeInCell, step
const uint kLayerSaltTexel = kLookTexels + 2u;   ///< words: salt, and the two picks
const uint kLayerSizesTexel = kLookTexels + 3u;  ///< fullDistance, chunkBits, tuftBlades, groupPages

// A chunk's presses follow a sphere around them all. Each is a sphere, and then strength, isFootprint, held and weight.
const uint kPressTexels = 2u;

// The cuts are their table of CutEntry and then their slots. The plants are each one's PlantState, and then all
// vertices.
const uint kPlantStateWords = 192u;
const uint kPlantSplatsWord = 8u;
const uint kSplatWords = 12u;
const uint kPlantSurfacesWord = 64u;

#ifdef __cplusplus
static_assert(sizeof(Look) == size_t{16} * kLookTexels && sizeof(PlantState) == size_t{4} * kPlantStateWords &&
              sizeof(Splat) == size_t{4} * kSplatWords &&
              offsetof(PlantState, splats) == size_t{4} * kPlantSplatsWord &&
              offsetof(PlantState, surfaces) == size_t{4} * kPlantSurfacesWord);
#endif

GRASS_END

#endif
