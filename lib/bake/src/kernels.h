#pragma once

// The baker's inner loops. A column's triangles pass through them in this order, 64 at a time:
//
//   placeTriangles    corners to world space                                                      triangles.h
//   projectTriangles  onto the plane of the pattern, with a rank threshold from the density       triangles.h
//   cutPieces         clipped to one period of the pattern, with integer edge functions           pieces.h
//   scanPieces        the pattern's points inside a piece and below its threshold: the hits       scan.h
//   siftPoints        for a sparse layer on a heightmap, ahead of those: each point's triangle    sift.h
//   projectUvs, findSlopes                 what the rules need at the corners of those with hits  corners.h
//   interpolate       hits to candidates, a structure of arrays with one array for each attribute interpolate.h
//   sampleMap, multiplyByRamp, dropDead    each rule's factor, and the survivors                  maps.h, factors.h
//   measureBlocker, markInside             what is under or in a mesh, or inside an outline       blockers.h
//   measureGaps, measurePoint              how far the rest is from a shape, or from a root       gaps.h
//   measureRows, samplePage, applyPaint    rows and paint, which are fixed to the world           factors.h, paint.h
//   pack              candidates to 8-byte roots, for the ColumnPacker                            pack.h
//
// kernels.cpp is compiled for each vector instruction set, and the best is chosen at run time; all give the same bits.
// Every array has kVectorSlack spare elements after its end.

#include "projected_group.h"
#include "ramp.h"

#include "bake/map_projection.h"
#include "format/column_packer.h"

#include <algorithm>

namespace grassbake {

/// A corner's normal counts as smooth while its cosine to the face's is above this.
constexpr float kCreaseCosine = 0.7F;

/// A triangle is projected along Y unless the Y of its unit normal is less. It is lowestUp(60), so that under the usual
/// slope limit every root lies straight below its point of the pattern.
constexpr double kLowestUpFromAbove = 0.5 - 1e-9;

struct ProjectSettings {
    double stepsPerMetre;
    double lowestUp;        ///< the Y of the steepest unit normal allowed
    double pointsPerPeriod; ///< the threshold for flat ground
    Window column;
};

struct CutSettings {
    double periodSide; ///< in lattice steps
    glm::i64vec2 columnCorner;
    double largeHits;
    glm::i64vec2 periodStep{0}; ///< from the first period of each triangle's window to the one to cut
};

/// Where a window of the lattice lies on a plot, in the heightmap's cells from the plot's corner.
struct PlotPlacement {
    glm::vec2 start;   ///< the window's lowest corner
    glm::mat2 perStep; ///< along X and along Z
    glm::vec2 size;    ///< of the plot
    glm::vec2 slack;   ///< a point this near an edge may lie on either side of it
    bool isFalling;    ///< Diagonal::Falling
};

struct Sampler {
    Image image; ///< one channel of U8 or U16; for colour, sRGB U8 with 3 or 4 channels
    std::array<Wrap, 2> wrap{Wrap::Clamp, Wrap::Clamp}; ///< along U and V; only a ground's texture has two, or mirrors
    bool nearest = false;                               ///< texels are not blended

    [[nodiscard]] bool repeats() const { return wrap[0] == Wrap::Repeat; }
};

struct PackSettings {
    int chunkBits;
    int32_t firstCellY; ///< of the chunk at Y = 0
    const float* size;  ///< from 0 for the smallest to 1, or null
    const float* room;  ///< metres that a tuft may spread, or null
    float taper;
    float minSize;
    float tuftRadius;
};

/// The attributes of candidates that are measured against a blocker. Lengths are in lattice steps.
enum ProbeAttribute : uint32_t {
    kProbeX,
    kProbeY,
    kProbeZ,
    kProbeGapSquared, ///< across the ground to the blocker's parts that are at the right height; 0 if under one
    // Crossings take two attributes, for the faces above the probe and those below: +1 for each that faces up, else -1.
    kShellCrossings,
    kObjectCrossings = kShellCrossings + 2,
    kBlockerCrossings = kObjectCrossings + 2,
    kShellFaces = kBlockerCrossings + 2, ///< likewise, but +1 for each
    kProbeAttributeCount = kShellFaces + 2,
};

struct BlockerTriangle {
    std::array<glm::vec3, 3> corners; ///< from the lowest to the highest
    glm::vec3 height;                 ///< at the first corner, and its rates along X and Z
    float facing;                     ///< +1 up, -1 down, 0 edge on
    float turn;                       ///< +1 if its inside is left of its edges in (X, Z), else -1
    float below;                      ///< it counts from this far under a probe
    float above;                      ///< to this far over it
    bool countFaces;                  ///< into kShellFaces
};

class GapTree;

/// In lattice steps.
struct GapSettings {
    float below; ///< as in BlockerTriangle
    float above;
    float reach;  ///< a wider gap has no effect, and need not be found
    float margin; ///< any gap up to this one is as good as none
    bool isLines; ///< every triangle is
};

/// A side of an outline that crosses each Z from `lowZ` up to but not including `highZ`, in lattice steps.
struct OutlineSide {
    float lowZ;
    float highZ;
    float x; ///< at `lowZ`
    float xPerZ;
};

/// A page of paint, as the candidates of a batch see it.
struct PlacedPage {
    const Image* image;
    glm::vec2 offset;   ///< lattice steps from the page's corner to the batch's origin
    float pagesPerStep; ///< a power of two
};

namespace kernels {

/// Sets the group's corners and faces from its local corners.
void placeTriangles(const glm::dmat4x3& toWorld, TriangleGroup& group);

/// A box around placed triangles, and their area.
std::pair<WorldBox, double> measureTriangles(const TriangleGroup& group);

/// Turns local normals into unit normals in the world. One at a crease takes its triangle's.
void placeNormals(const glm::mat3& toWorld, const TriangleGroup& group, CornerVectors<float>& normals);

/// Sets all that a ProjectedGroup adds to placed triangles. The windows are right for those that are seen from above
/// and not displaced.
void projectTriangles(const ProjectSettings& settings, ProjectedGroup& group);

/// Clips each triangle to one period, and sets the edge functions and planes of the piece that is left.
/// Returns the most periods that any piece's window spans, along u and v.
glm::i64vec2 cutPieces(const ProjectedGroup& group, const CutSettings& settings, Pieces& pieces);

/// Replaces `hits` with the points on the first pieces of `left`, which is not empty, and returns the pieces still
/// left. It stops at enough hits, and at a piece that belongs in another batch.
Subset scanPieces(const Pattern& pattern, const Pieces& pieces, Subset left, Hits& hits);

/// Replaces `out` with the points below `rankLimit` in `window`, which counts from its period's corner.
void siftPoints(const Pattern& pattern, const Window& window, uint32_t rankLimit, const PlotPlacement& plot,
                SiftedPoints& out);

/// Turns the UVs of the `wanted` triangles into the map's coordinates. `uvs` is U at their corners, and then V.
void projectUvs(const MapProjection& map, Subset wanted, Triples<float>* uvs);
/// Sets the same from world X and Z. With `repeat`, whole repeats are taken off while the numbers are still doubles.
void projectFromAbove(const MapProjection& map, bool repeat, const TriangleGroup& group, Subset wanted,
                      Triples<float>* uvs);
/// The angles of unit normals from straight up.
void findSlopes(const CornerVectors<float>& normals, Subset wanted, Triples<float>& degrees);

/// Appends a candidate for each hit.
void interpolate(const Pieces& pieces, const Hits& hits, Candidates& candidates);

/// Bilinear lookups at each candidate's (u, v), which are in attributes `uvAttribute` and the next. Where
/// `products`, which may be null, is 0, the result may be any value of the map's range.
void sampleMap(const Sampler& map, Candidates& candidates, uint32_t uvAttribute, const float* products, float* out);
void sampleColor(const Sampler& map, Candidates& candidates, uint32_t uvAttribute, PackedColor* out);

/// The lowest and the highest sample in a window of a map.
glm::uvec2 sampleRange(const Image& map, const Window& texels);

/// products[i] ×= ramp(values[i] + offset)
void multiplyByRamp(Ramp ramp, const float* values, float offset, size_t count, float* products);

/// Raises `outer` to the ramp's factor without its rising edge, and lowers `inner` to that without its falling one.
void unite(Ramp ramp, const float* values, size_t count, float* outer, float* inner);

/// 1 in the middle of a row and 0 halfway to the next. `rows` counts them at X = Z = 0, and per step along each.
/// `offset` is added to the candidates' X and Z.
void measureRows(glm::vec3 rows, glm::vec2 offset, Candidates& candidates, float* out);

/// Sets `out`, from 0 to 255, for the candidates that lie on a page of one channel.
void samplePage(const PlacedPage& page, Candidates& candidates, float* out);
/// values[i] = painted(values[i], paint[i])
void applyPaint(const float* paint, size_t count, float* values);
/// Lays a page of colour over the `colors` of the candidates that lie on it.
void paintColors(const PlacedPage& page, Candidates& candidates, PackedColor* colors);

/// Moves each candidate along its normal by (ramp(value) - midpoint) × steps.
void displace(Candidates& candidates, const float* values, Ramp ramp, float midpoint, float steps);

/// Sets each factor to 1 if the candidate's X and Z are from `min` to `max`, and otherwise to 0.
void startFactors(Candidates& candidates, glm::vec2 min, glm::vec2 max);

/// Drops the candidates whose share is not below their factor.
void dropDead(Candidates& candidates);

/// The candidates that live, and about as many more as would have lived so far among the points above their ceilings.
double countLiving(Candidates& candidates);

/// Lists the candidates whose distance is above 0 and whose cell, of 2^cellBits steps, has its bit set in one of the 32
/// `rows`. Returns how many they are. Cells are numbered row by row.
size_t selectInCells(std::span<const uint32_t> rows, int cellBits, Candidates& candidates, const float* distances,
                     uint32_t* indices, uint32_t* cells);

/// Counts a triangle's crossings, and closes the gap where it lies on a probe, for the probes in some cells of a grid.
/// Row r of `rowCount` is probes starts[r × rowStride] up to starts[r × rowStride + cellCount].
void measureBlocker(const BlockerTriangle& triangle, const uint32_t* starts, size_t cellCount, size_t rowCount,
                    size_t rowStride, Candidates& probes);

/// Lowers each probe's kProbeGapSquared to that of the nearest triangle. It is quickest if neighbours lie close.
void measureGaps(GapTree& tree, const GapSettings& settings, Candidates& probes);

/// Lowers kProbeGapSquared to that from `point`, for the probes in some cells as measureBlocker() has them.
void measurePoint(glm::vec2 point, const uint32_t* starts, size_t cellCount, size_t rowCount, size_t rowStride,
                  Candidates& probes);

/// Sets the distance to 0 for each candidate that has an odd number of `sides` toward +X. `offset` is added to their X
/// and Z.
void markInside(std::span<const OutlineSide> sides, glm::vec2 offset, Candidates& candidates, float* distances);

/// Writes all but the colours, after the roots that `out` counts. Its arrays have room.
void pack(Candidates& candidates, const PackSettings& settings, GrownRoots& out);

} // namespace kernels
} // namespace grassbake
