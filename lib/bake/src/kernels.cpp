#include "kernels.h"

#include "gap_tree.h"

#include <cstring>
#include <numbers>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
#include "kernels/lanes.h"
#include "kernels/vectors.h"

// The kernels, which build on those two.
#include "kernels/blockers.h"
#include "kernels/corners.h"
#include "kernels/factors.h"
#include "kernels/gaps.h"
#include "kernels/interpolate.h"
#include "kernels/maps.h"
#include "kernels/pack.h"
#include "kernels/paint.h"
#include "kernels/pieces.h"
#include "kernels/scan.h"
#include "kernels/sift.h"
#include "kernels/triangles.h"
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grassbake::kernels {

HWY_EXPORT(placeTriangles);
HWY_EXPORT(measureTriangles);
HWY_EXPORT(placeNormals);
HWY_EXPORT(projectTriangles);
HWY_EXPORT(cutPieces);
HWY_EXPORT(scanPieces);
HWY_EXPORT(siftPoints);
HWY_EXPORT(projectUvs);
HWY_EXPORT(projectFromAbove);
HWY_EXPORT(findSlopes);
HWY_EXPORT(interpolate);
HWY_EXPORT(sampleMap);
HWY_EXPORT(sampleColor);
HWY_EXPORT(sampleRange);
HWY_EXPORT(multiplyByRamp);
HWY_EXPORT(displace);
HWY_EXPORT(startFactors);
HWY_EXPORT(dropDead);
HWY_EXPORT(countLiving);
HWY_EXPORT(selectInCells);
HWY_EXPORT(measureBlocker);
HWY_EXPORT(measureGaps);
HWY_EXPORT(unite);
HWY_EXPORT(measureRows);
HWY_EXPORT(samplePage);
HWY_EXPORT(applyPaint);
HWY_EXPORT(paintColors);
HWY_EXPORT(measurePoint);
HWY_EXPORT(markInside);
HWY_EXPORT(pack);

void placeTriangles(const glm::dmat4x3& toWorld, TriangleGroup& group) {
    HWY_DYNAMIC_DISPATCH(placeTriangles)(toWorld, group);
}

std::pair<WorldBox, double> measureTriangles(const TriangleGroup& group) {
    return HWY_DYNAMIC_DISPATCH(measureTriangles)(group);
}

void placeNormals(const glm::mat3& toWorld, const TriangleGroup& group, CornerVectors<float>& normals) {
    HWY_DYNAMIC_DISPATCH(placeNormals)(toWorld, group, normals);
}

void projectTriangles(const ProjectSettings& settings, ProjectedGroup& group) {
    HWY_DYNAMIC_DISPATCH(projectTriangles)(settings, group);
}

glm::i64vec2 cutPieces(const ProjectedGroup& group, const CutSettings& settings, Pieces& pieces) {
    return HWY_DYNAMIC_DISPATCH(cutPieces)(group, settings, pieces);
}

Subset scanPieces(const Pattern& pattern, const Pieces& pieces, Subset left, Hits& hits) {
    return HWY_DYNAMIC_DISPATCH(scanPieces)(pattern, pieces, left, hits);
}

void siftPoints(const Pattern& pattern, const Window& window, uint32_t rankLimit, const PlotPlacement& plot,
                SiftedPoints& out) {
    HWY_DYNAMIC_DISPATCH(siftPoints)(pattern, window, rankLimit, plot, out);
}

void projectUvs(const MapProjection& map, Subset wanted, Triples<float>* uvs) {
    HWY_DYNAMIC_DISPATCH(projectUvs)(map, wanted, uvs);
}

void projectFromAbove(const MapProjection& map, bool repeat, const TriangleGroup& group, Subset wanted,
                      Triples<float>* uvs) {
    HWY_DYNAMIC_DISPATCH(projectFromAbove)(map, repeat, group, wanted, uvs);
}

void findSlopes(const CornerVectors<float>& normals, Subset wanted, Triples<float>& degrees) {
    HWY_DYNAMIC_DISPATCH(findSlopes)(normals, wanted, degrees);
}

void interpolate(const Pieces& pieces, const Hits& hits, Candidates& candidates) {
    HWY_DYNAMIC_DISPATCH(interpolate)(pieces, hits, candidates);
}

void sampleMap(const Sampler& map, Candidates& candidates, uint32_t uvAttribute, const float* products, float* out) {
    HWY_DYNAMIC_DISPATCH(sampleMap)(map, candidates, uvAttribute, products, out);
}

void sampleColor(const Sampler& map, Candidates& candidates, uint32_t uvAttribute, PackedColor* out) {
    HWY_DYNAMIC_DISPATCH(sampleColor)(map, candidates, uvAttribute, out);
}

glm::uvec2 sampleRange(const Image& map, const Window& texels) {
    return HWY_DYNAMIC_DISPATCH(sampleRange)(map, texels);
}

void multiplyByRamp(Ramp ramp, const float* values, float offset, size_t count, float* products) {
    HWY_DYNAMIC_DISPATCH(multiplyByRamp)(ramp, values, offset, count, products);
}

void displace(Candidates& candidates, const float* values, Ramp ramp, float midpoint, float steps) {
    HWY_DYNAMIC_DISPATCH(displace)(candidates, values, ramp, midpoint, steps);
}

void startFactors(Candidates& candidates, glm::vec2 min, glm::vec2 max) {
    HWY_DYNAMIC_DISPATCH(startFactors)(candidates, min, max);
}

void dropDead(Candidates& candidates) {
    HWY_DYNAMIC_DISPATCH(dropDead)(candidates);
}

double countLiving(Candidates& candidates) {
    return HWY_DYNAMIC_DISPATCH(countLiving)(candidates);
}

size_t selectInCells(std::span<const uint32_t> rows, int cellBits, Candidates& candidates, const float* distances,
                     uint32_t* indices, uint32_t* cells) {
    return HWY_DYNAMIC_DISPATCH(selectInCells)(rows, cellBits, candidates, distances, indices, cells);
}

void measureBlocker(const BlockerTriangle& triangle, const uint32_t* starts, size_t cellCount, size_t rowCount,
                    size_t rowStride, Candidates& probes) {
    HWY_DYNAMIC_DISPATCH(measureBlocker)(triangle, starts, cellCount, rowCount, rowStride, probes);
}

void measureGaps(GapTree& tree, const GapSettings& settings, Candidates& probes) {
    HWY_DYNAMIC_DISPATCH(measureGaps)(tree, settings, probes);
}

void unite(Ramp ramp, const float* values, size_t count, float* outer, float* inner) {
    HWY_DYNAMIC_DISPATCH(unite)(ramp, values, count, outer, inner);
}

void measureRows(glm::vec3 rows, glm::vec2 offset, Candidates& candidates, float* out) {
    HWY_DYNAMIC_DISPATCH(measureRows)(rows, offset, candidates, out);
}

void samplePage(const PlacedPage& page, Candidates& candidates, float* out) {
    HWY_DYNAMIC_DISPATCH(samplePage)(page, candidates, out);
}

void applyPaint(const float* paint, size_t count, float* values) {
    HWY_DYNAMIC_DISPATCH(applyPaint)(paint, count, values);
}

void paintColors(const PlacedPage& page, Candidates& candidates, PackedColor* colors) {
    HWY_DYNAMIC_DISPATCH(paintColors)(page, candidates, colors);
}

void measurePoint(glm::vec2 point, const uint32_t* starts, size_t cellCount, size_t rowCount, size_t rowStride,
                  Candidates& probes) {
    HWY_DYNAMIC_DISPATCH(measurePoint)(point, starts, cellCount, rowCount, rowStride, probes);
}

void markInside(std::span<const OutlineSide> sides, glm::vec2 offset, Candidates& candidates, float* distances) {
    HWY_DYNAMIC_DISPATCH(markInside)(sides, offset, candidates, distances);
}

void pack(Candidates& candidates, const PackSettings& settings, GrownRoots& out) {
    HWY_DYNAMIC_DISPATCH(pack)(candidates, settings, out);
}

} // namespace grassbake::kernels
#endif
