#include "kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
#include "kernels/vectors.h"

#include "kernels/blockers.h"
#include "kernels/factors.h"
#include "kernels/maps.h"
#include "kernels/pack.h"
#include "kernels/scan.h"
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace grassbake::kernels {

HWY_EXPORT(scanBand);
HWY_EXPORT(interpolate);
HWY_EXPORT(sampleMap);
HWY_EXPORT(sampleColor);
HWY_EXPORT(multiplyByRamp);
HWY_EXPORT(displace);
HWY_EXPORT(startFactors);
HWY_EXPORT(dropDead);
HWY_EXPORT(measureBlocker);
HWY_EXPORT(pack);

size_t scanBand(const Band& band, const std::array<Edge, 3>& edges, const Window& window, uint32_t rankLimit,
                TilePoint* hits) {
    return HWY_DYNAMIC_DISPATCH(scanBand)(band, edges, window, rankLimit, hits);
}

void interpolate(std::span<const Piece> pieces, const glm::vec3* corners, uint32_t varyingCount, const TilePoint* hits,
                 Candidates& out) {
    HWY_DYNAMIC_DISPATCH(interpolate)(pieces, corners, varyingCount, hits, out);
}

void sampleMap(const Sampler& map, Candidates& candidates, uint32_t uvLane, float* out) {
    HWY_DYNAMIC_DISPATCH(sampleMap)(map, candidates, uvLane, out);
}

void sampleColor(const Sampler& map, Candidates& candidates, uint32_t uvLane, PackedColor* out) {
    HWY_DYNAMIC_DISPATCH(sampleColor)(map, candidates, uvLane, out);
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

size_t dropDead(Candidates& candidates) {
    return HWY_DYNAMIC_DISPATCH(dropDead)(candidates);
}

void measureBlocker(const BlockerTriangle& triangle, const uint32_t* starts, size_t cellCount, size_t rowCount,
                    size_t rowStride, Candidates& probes) {
    HWY_DYNAMIC_DISPATCH(measureBlocker)(triangle, starts, cellCount, rowCount, rowStride, probes);
}

void pack(Candidates& candidates, const PackSettings& settings, PackedRoot* roots, SortKey* keys) {
    HWY_DYNAMIC_DISPATCH(pack)(candidates, settings, roots, keys);
}

} // namespace grassbake::kernels
#endif
