#pragma once

// The baker's inner loops. kernels.cpp is compiled for each vector instruction set, and the best is chosen at run
// time; all give the same bits. Every array has kVectorSlack spare elements after its end.

#include "candidates.h"
#include "geometry.h"
#include "pattern.h"

#include <grassbake/format.h>

#include <algorithm>

namespace grassbake {

/// value = base + perU × du + perV × dv, where (du, dv) is lattice steps from Piece::reference.
struct Plane {
    float base;
    float perU;
    float perV;
};

/// The part of one triangle that lies in one tile of the pattern, and the points found there.
struct Piece {
    size_t hitCount;
    glm::ivec2 reference; ///< a place in the tile near the triangle
    glm::uvec3 lanes;     ///< where u, v and the depth along the projection go
    glm::vec3 origin;     ///< of those three, in whole steps from the batch's origin
    Plane depth;
    Plane weight1; ///< of the triangle's second corner
    Plane weight2;
    float rankDither;
    float sharePerRank;
};

/// clamp(1 + (value - full) × scale, 0, 1)
struct Ramp {
    float full = 1;
    float scale = 1;

    [[nodiscard]] float operator()(float value) const { return std::clamp(1 + (value - full) * scale, 0.0F, 1.0F); }
};

struct Sampler {
    Image image; ///< one channel of U8 or U16; for colour, sRGB U8 with 3 or 4 channels
    bool repeat = false;
};

/// Orders the roots of a column: 20 bits of chunk, then 20 of thinning order, then 24 that index the root.
using SortKey = uint64_t;
constexpr int kKeyIndexBits = 24;
constexpr int kKeyOrderBits = 20;
constexpr int kKeyChunkBits = 20;

struct PackSettings {
    int chunkBits;
    int32_t firstChunk;  ///< the key's chunk for Y = 0
    uint32_t firstIndex; ///< the key's index for the first candidate
    const float* size;   ///< the size map's values, or null
    Ramp sizeRamp;
    const float* room; ///< metres that a tuft may spread, or null
    float taper;
    float minSize;
    float tuftRadius;
};

/// The lanes of candidates that are measured against a blocker. Lengths are in lattice steps.
enum ProbeLane : uint32_t {
    kProbeX,
    kProbeY,
    kProbeZ,
    kProbeGapSquared, ///< across the ground to the blocker's parts that are at the right height; 0 if under one
    kProbeAbove,      ///< the object's faces above it: +1 for each that faces up, -1 for each that faces down
    kProbeBelow,
    kProbeLaneCount,
};

struct BlockerTriangle {
    std::array<glm::vec3, 3> corners; ///< from the lowest to the highest
    Plane height;                     ///< by X and Z from the first corner
    float facing;                     ///< +1 up, -1 down, 0 edge on
    float turn;                       ///< +1 if its inside is left of its edges in (X, Z), else -1
    float below;                      ///< it counts from this far under a probe
    float above;                      ///< to this far over it
    bool measureGap;                  ///< false if only being under it matters
};

namespace kernels {

/// Appends to `hits` the points of `band` that are below `rankLimit` and inside all three edges. It finds every such
/// point in `window`, and may find some just outside. Returns how many.
size_t scanBand(const Band& band, const std::array<Edge, 3>& edges, const Window& window, uint32_t rankLimit,
                TilePoint* hits);

/// Turns the pieces' hits into candidates. `corners` has, piece by piece, the values at the triangle's corners for
/// `varyingCount` lanes from kLaneNormalX on.
void interpolate(std::span<const Piece> pieces, const glm::vec3* corners, uint32_t varyingCount, const TilePoint* hits,
                 Candidates& out);

/// Bilinear lookups at each candidate's (u, v), which are in lanes `uvLane` and the next.
void sampleMap(const Sampler& map, Candidates& candidates, uint32_t uvLane, float* out);
void sampleColor(const Sampler& map, Candidates& candidates, uint32_t uvLane, PackedColor* out);

/// products[i] ×= ramp(values[i] + offset)
void multiplyByRamp(Ramp ramp, const float* values, float offset, size_t count, float* products);

/// Moves each candidate along its normal by (ramp(value) - midpoint) × steps.
void displace(Candidates& candidates, const float* values, Ramp ramp, float midpoint, float steps);

/// Sets each factor to 1 if the candidate's X and Z are from `min` to `max`, and otherwise to 0.
void startFactors(Candidates& candidates, glm::vec2 min, glm::vec2 max);

/// Drops the candidates whose share is not below their factor, and returns how many went.
size_t dropDead(Candidates& candidates);

/// Updates the probes in some cells of a grid. Row r of `rowCount` is probes starts[r × rowStride] up to
/// starts[r × rowStride + cellCount].
void measureBlocker(const BlockerTriangle& triangle, const uint32_t* starts, size_t cellCount, size_t rowCount,
                    size_t rowStride, Candidates& probes);

void pack(Candidates& candidates, const PackSettings& settings, PackedRoot* roots, SortKey* keys);

} // namespace kernels
} // namespace grassbake
