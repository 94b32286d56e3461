#include "kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace grassbake::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kF32;
constexpr hn::ScalableTag<int32_t> kI32;
constexpr hn::ScalableTag<uint32_t> kU32;
constexpr hn::ScalableTag<int64_t> kI64;
using Floats = hn::Vec<hn::ScalableTag<float>>;
using Ints = hn::Vec<hn::ScalableTag<int32_t>>;
using Longs = hn::Vec<hn::ScalableTag<int64_t>>;

HWY_INLINE Floats splat(float value) {
    return hn::Set(kF32, value);
}

HWY_INLINE Ints splat(int32_t value) {
    return hn::Set(kI32, value);
}

HWY_INLINE Floats load(const float* values) {
    return hn::LoadU(kF32, values);
}

HWY_INLINE Floats saturate(Floats value) {
    return hn::Min(hn::Max(value, splat(0.0F)), splat(1.0F));
}

HWY_INLINE Floats lerp(Floats from, Floats to, Floats weight) {
    return from + (to - from) * weight;
}

HWY_INLINE Floats evaluate(Ramp ramp, Floats value) {
    return saturate(splat(1.0F) + (value - splat(ramp.full)) * splat(ramp.scale));
}

HWY_INLINE Floats evaluate(Plane plane, Floats du, Floats dv) {
    return splat(plane.base) + splat(plane.perU) * du + splat(plane.perV) * dv;
}

/// `u` and `v` are the low halves of 64-bit lanes.
HWY_INLINE Longs evaluate(const Edge& edge, Ints u, Ints v) {
    return hn::MulEven(u, splat(static_cast<int32_t>(edge.a))) + hn::MulEven(v, splat(static_cast<int32_t>(edge.b))) +
           hn::Set(kI64, edge.c);
}

/// Narrows `row` to the u that the edges allow somewhere in it.
HWY_INLINE void narrowRow(const std::array<Edge, 3>& edges, Window& row) {
    for (const Edge& edge : edges) {
        const int64_t best = edge.at({0, edge.b > 0 ? row.max.y : row.min.y});
        if (edge.a > 0)
            row.min.x = std::max(row.min.x, -best / edge.a);
        else if (edge.a < 0)
            row.max.x = std::min(row.max.x, -best / edge.a);
    }
}

size_t scanBand(const Band& band, const std::array<Edge, 3>& triangle, const Window& window, uint32_t rankLimit,
                TilePoint* HWY_RESTRICT hits) {
    constexpr int64_t kCellsWorthNarrowing = 24;
    const std::array<Edge, 3> edges = triangle; // a copy cannot alias `hits`, and so stays in registers
    const bool narrow = (window.max.x - window.min.x) >> band.columnShift > kCellsWorthNarrowing;
    const Longs limit = hn::Set(kI64, TilePoint{rankLimit} << 32);
    const Longs coordinate = hn::Set(kI64, 0xFFFF);
    size_t count = 0;
    for (int64_t rowIndex = window.min.y >> band.rowShift; rowIndex <= window.max.y >> band.rowShift; ++rowIndex) {
        Window row{{window.min.x, rowIndex << band.rowShift}, {window.max.x, ((rowIndex + 1) << band.rowShift) - 1}};
        if (narrow) {
            narrowRow(edges, row);
            if (row.empty())
                continue;
        }
        const uint32_t* starts = band.starts.data() + rowIndex * band.columns;
        const size_t end = starts[(row.max.x >> band.columnShift) + 1];
        for (size_t at = starts[row.min.x >> band.columnShift]; at < end; at += hn::Lanes(kI64)) {
            const Longs points = hn::LoadU(kI64, band.points.data() + at);
            const Ints u = hn::BitCast(kI32, points & coordinate);
            const Ints v = hn::BitCast(kI32, hn::ShiftRight<16>(points) & coordinate);
            // The sign bit is set where an edge function is negative, and then where the point is wanted.
            const Longs outside = evaluate(edges[0], u, v) | evaluate(edges[1], u, v) | evaluate(edges[2], u, v);
            const Longs wanted = hn::AndNot(outside, points - limit);
            const auto keep = hn::And(hn::MaskFromVec(hn::BroadcastSignBit(wanted)),
                                      hn::FirstN(kI64, std::min(end - at, hn::Lanes(kI64))));
            hn::StoreU(hn::Compress(points, keep), kI64, hits + count);
            count += hn::CountTrue(kI64, keep);
        }
    }
    return count;
}

void interpolate(std::span<const Piece> pieces, const glm::vec3* corners, uint32_t varyingCount, const TilePoint* hits,
                 Candidates& out) {
    float* const shares = out[kLaneShare];
    float* const varyings = out[kLaneNormalX];
    const ptrdiff_t stride = out[1] - out[0];
    size_t start = 0;
    for (const Piece& piece : pieces) { // each overwrites what the one before it wrote past its end
        for (size_t at = start; at < start + piece.hitCount; at += hn::Lanes(kF32)) {
            Ints place;
            Ints rank;
            hn::LoadInterleaved2(kI32, reinterpret_cast<const int32_t*>(hits + at), place, rank);
            const Ints mask = splat(0xFFFF);
            const Floats du = hn::ConvertTo(kF32, (place & mask) - splat(piece.reference.x));
            const Floats dv = hn::ConvertTo(kF32, (hn::ShiftRight<16>(place) & mask) - splat(piece.reference.y));
            const Floats weight1 = saturate(evaluate(piece.weight1, du, dv));
            const Floats weight2 = saturate(evaluate(piece.weight2, du, dv));
            hn::StoreU(du + splat(piece.origin.x), kF32, out[piece.lanes.x] + at);
            hn::StoreU(dv + splat(piece.origin.y), kF32, out[piece.lanes.y] + at);
            hn::StoreU(hn::Round(evaluate(piece.depth, du, dv)) + splat(piece.origin.z), kF32, out[piece.lanes.z] + at);
            hn::StoreU((hn::ConvertTo(kF32, rank) + splat(piece.rankDither)) * splat(piece.sharePerRank), kF32,
                       shares + at);
            for (uint32_t varying = 0; varying < varyingCount; ++varying) {
                const Floats first = splat(corners[varying].x);
                const Floats value = first + (splat(corners[varying].y) - first) * weight1 +
                                     (splat(corners[varying].z) - first) * weight2;
                hn::StoreU(value, kF32, varyings + varying * stride + at);
            }
        }
        start += piece.hitCount;
        corners += varyingCount;
    }
}

/// The two texels that a coordinate falls between, and the second one's weight.
struct Taps {
    Ints first;
    Ints second;
    Floats weight;
};

HWY_INLINE Taps findTaps(const float* coordinates, size_t remaining, uint32_t texels, bool repeat) {
    // Lanes past the end hold anything at all, and must not steer a gather.
    Floats at = hn::IfThenElseZero(hn::FirstN(kF32, std::min(remaining, hn::Lanes(kF32))), load(coordinates));
    const Ints last = splat(static_cast<int32_t>(texels) - 1);
    if (repeat)
        at = at - hn::Floor(at);
    at = at * splat(static_cast<float>(texels)) - splat(0.5F);
    if (!repeat)
        at = hn::Min(hn::Max(at, splat(0.0F)), hn::ConvertTo(kF32, last));
    const Floats whole = hn::Floor(at);
    const Ints first = hn::ConvertTo(kI32, whole);
    return {hn::IfThenElse(first < splat(0), last, first), hn::IfThenZeroElse(first == last, first + splat(1)),
            at - whole};
}

/// The four texels around each candidate, as words with the texel in their low bytes.
struct Quad {
    std::array<Ints, 4> texels;
    Floats across;
    Floats down;

    /// Blends the field of the texels that `shift` and `mask` pick.
    [[nodiscard]] HWY_INLINE Floats blend(int shift, int32_t mask, float scale) const {
        std::array<Floats, 4> values;
        for (size_t index = 0; index < 4; ++index)
            values[index] = hn::ConvertTo(kF32, hn::ShiftRightSame(texels[index], shift) & splat(mask)) * splat(scale);
        return lerp(lerp(values[0], values[1], across), lerp(values[2], values[3], across), down);
    }
};

HWY_INLINE Quad fetchQuad(const Sampler& map, Candidates& candidates, uint32_t uvLane, size_t at) {
    const Image& image = map.image;
    const auto texelBytes = static_cast<int32_t>(image.channels * sampleBytes(image.type));
    const Taps x = findTaps(candidates[uvLane] + at, candidates.count - at, image.width, map.repeat);
    const Taps y = findTaps(candidates[uvLane + 1] + at, candidates.count - at, image.height, map.repeat);
    Quad quad{.across = x.weight, .down = y.weight};
    for (size_t row = 0; row < 2; ++row) {
        const Ints start = (row == 0 ? y.first : y.second) * splat(static_cast<int32_t>(image.width));
        const Ints left = hn::GatherOffset(kI32, image.samples<int32_t>(), (start + x.first) * splat(texelBytes));
        quad.texels[row * 2] = left;
        // A narrow texel's neighbour came in the same word. At a clamped edge it is something else, with no weight.
        quad.texels[row * 2 + 1] =
            texelBytes <= 2 && !map.repeat
                ? hn::ShiftRightSame(left, 8 * texelBytes)
                : hn::GatherOffset(kI32, image.samples<int32_t>(), (start + x.second) * splat(texelBytes));
    }
    return quad;
}

void sampleMap(const Sampler& map, Candidates& candidates, uint32_t uvLane, float* out) {
    // Eight bits are widened first, so that a map gives the same blades at either depth.
    const bool narrow = map.image.type == SampleType::U8;
    for (size_t at = 0; at < candidates.count; at += hn::Lanes(kF32)) {
        const Floats value = fetchQuad(map, candidates, uvLane, at).blend(0, narrow ? 0xFF : 0xFFFF, narrow ? 257 : 1);
        hn::StoreU(value / splat(65535.0F), kF32, out + at);
    }
}

void sampleColor(const Sampler& map, Candidates& candidates, uint32_t uvLane, PackedColor* out) {
    for (size_t at = 0; at < candidates.count; at += hn::Lanes(kF32)) {
        const Quad quad = fetchQuad(map, candidates, uvLane, at);
        Ints color = hn::ShiftLeft<24>(splat(0xFF));
        for (int shift = 0; shift < 24; shift += 8)
            color = color | hn::ShiftLeftSame(hn::NearestInt(quad.blend(shift, 0xFF, 1)), shift);
        hn::StoreU(hn::BitCast(kU32, color), kU32, out + at);
    }
}

void multiplyByRamp(Ramp ramp, const float* values, float offset, size_t count, float* products) {
    for (size_t at = 0; at < count; at += hn::Lanes(kF32))
        hn::StoreU(load(products + at) * evaluate(ramp, load(values + at) + splat(offset)), kF32, products + at);
}

void displace(Candidates& candidates, const float* values, Ramp ramp, float midpoint, float steps) {
    for (size_t at = 0; at < candidates.count; at += hn::Lanes(kF32)) {
        const std::array<Floats, 3> normal{load(candidates[kLaneNormalX] + at), load(candidates[kLaneNormalY] + at),
                                           load(candidates[kLaneNormalZ] + at)};
        const Floats length = hn::Sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
        const Floats distance = (evaluate(ramp, load(values + at)) - splat(midpoint)) * splat(steps) / length;
        for (uint32_t axis = 0; axis < 3; ++axis) {
            float* position = candidates[kLaneX + axis] + at;
            hn::StoreU(load(position) + hn::Round(normal[axis] * distance), kF32, position);
        }
    }
}

void startFactors(Candidates& candidates, glm::vec2 min, glm::vec2 max) {
    for (size_t at = 0; at < candidates.count; at += hn::Lanes(kF32)) {
        const Floats x = load(candidates[kLaneX] + at);
        const Floats z = load(candidates[kLaneZ] + at);
        const auto inside =
            hn::And(hn::And(x >= splat(min.x), x <= splat(max.x)), hn::And(z >= splat(min.y), z <= splat(max.y)));
        hn::StoreU(hn::IfThenElseZero(inside, splat(1.0F)), kF32, candidates[kLaneFactor] + at);
    }
}

size_t dropDead(Candidates& candidates) {
    const size_t count = candidates.count;
    const uint32_t laneCount = candidates.laneCount;
    float* const values = candidates[0];
    const ptrdiff_t stride = candidates[1] - values;
    size_t kept = 0;
    for (size_t at = 0; at < count; at += hn::Lanes(kF32)) {
        const auto alive = hn::And(load(values + kLaneShare * stride + at) < load(values + kLaneFactor * stride + at),
                                   hn::FirstN(kF32, std::min(count - at, hn::Lanes(kF32))));
        if (kept != at || !hn::AllTrue(kF32, alive))
            for (float* lane = values; lane < values + laneCount * stride; lane += stride)
                hn::StoreU(hn::Compress(load(lane + at), alive), kF32, lane + kept);
        kept += hn::CountTrue(kF32, alive);
    }
    candidates.count = kept;
    return count - kept;
}

struct Points {
    Floats x;
    Floats z;
};

/// Whether the origin is on the inner side of an edge. As with Edge, exactly one of two neighbours takes a tie.
HWY_INLINE auto isInside(Points from, Points to, glm::vec3 along, float turn) {
    const Floats side = (from.x * to.z - from.z * to.x) * splat(turn);
    const bool takesTies = (along.z != 0 ? -along.z : along.x) * turn > 0;
    return side >= splat(takesTies ? 0.0F : 1e-30F);
}

/// From the origin to a segment.
HWY_INLINE Floats distanceSquared(Points from, Points to) {
    const Floats x = to.x - from.x;
    const Floats z = to.z - from.z;
    const Floats share = saturate(hn::Neg(from.x * x + from.z * z) / (x * x + z * z + splat(1e-12F)));
    const Floats nearX = from.x + x * share;
    const Floats nearZ = from.z + z * share;
    return nearX * nearX + nearZ * nearZ;
}

/// `start`, moved along the edge from `low` to `high` as far as the height `level`.
HWY_INLINE Points climb(Points start, glm::vec3 low, glm::vec3 high, Floats level) {
    const Floats share = saturate((level - splat(low.y)) * splat(1 / std::max(high.y - low.y, 1e-3F)));
    return {start.x + splat(high.x - low.x) * share, start.z + splat(high.z - low.z) * share};
}

void measureBlocker(const BlockerTriangle& source, const uint32_t* starts, size_t cellCount, size_t rowCount,
                    size_t rowStride, Candidates& probes) {
    const BlockerTriangle triangle = source; // a copy cannot alias the probes
    const glm::vec3 low = triangle.corners[0];
    const glm::vec3 middle = triangle.corners[1];
    const glm::vec3 high = triangle.corners[2];
    for (size_t row = 0; row < rowCount; ++row, starts += rowStride) {
        const size_t end = starts[cellCount];
        for (size_t at = starts[0]; at < end; at += hn::Lanes(kF32)) {
            Floats gap = load(probes[kProbeGapSquared] + at);
            const auto open = hn::And(gap > splat(0.0F), hn::FirstN(kF32, std::min(end - at, hn::Lanes(kF32))));
            const Floats x = load(probes[kProbeX] + at);
            const Floats y = load(probes[kProbeY] + at);
            const Floats z = load(probes[kProbeZ] + at);
            const Floats floor = y - splat(triangle.below);
            const Floats ceiling = y + splat(triangle.above);
            const Points a{splat(low.x) - x, splat(low.z) - z};
            const Points b{splat(middle.x) - x, splat(middle.z) - z};
            const Points c{splat(high.x) - x, splat(high.z) - z};

            const auto near = hn::And(open, hn::And(splat(high.y) >= floor, splat(low.y) <= ceiling));
            if (triangle.measureGap && !hn::AllFalse(kF32, near)) {
                // Between two heights a triangle is a pentagon: two corners on its long side, three on the other.
                const Points longStart = climb(a, low, high, floor);
                const Points longEnd = climb(a, low, high, ceiling);
                const Points start = climb(climb(a, low, middle, floor), middle, high, floor);
                const Points bend = climb(climb(a, low, middle, ceiling), middle, high, floor);
                const Points finish = climb(climb(a, low, middle, ceiling), middle, high, ceiling);
                const Floats nearest =
                    hn::Min(hn::Min(hn::Min(distanceSquared(longStart, longEnd), distanceSquared(longStart, start)),
                                    hn::Min(distanceSquared(start, bend), distanceSquared(bend, finish))),
                            distanceSquared(finish, longEnd));
                gap = hn::IfThenElse(near, hn::Min(gap, nearest), gap);
            }

            const auto covered = hn::And(
                hn::And(open, isInside(a, b, middle - low, triangle.turn)),
                hn::And(isInside(b, c, high - middle, triangle.turn), isInside(c, a, low - high, triangle.turn)));
            if (triangle.facing != 0 && !hn::AllFalse(kF32, covered)) {
                const Floats height = evaluate(triangle.height, hn::Neg(a.x), hn::Neg(a.z));
                const Floats crossing = hn::IfThenElseZero(covered, splat(triangle.facing));
                float* const above = probes[kProbeAbove] + at;
                float* const below = probes[kProbeBelow] + at;
                hn::StoreU(load(above) + hn::IfThenElseZero(height > y, crossing), kF32, above);
                hn::StoreU(load(below) + hn::IfThenZeroElse(height > y, crossing), kF32, below);
                gap = hn::IfThenZeroElse(hn::And(covered, hn::And(height >= floor, height <= ceiling)), gap);
            }
            hn::StoreU(gap, kF32, probes[kProbeGapSquared] + at);
        }
    }
}

/// The octahedral map that glsl::rootNormal() undoes, as two codes of 7 bits.
HWY_INLINE Ints encodeNormal(Floats x, Floats y, Floats z) {
    const Floats one = splat(1.0F);
    const Floats scale = one / (hn::Abs(x) + hn::Abs(y) + hn::Abs(z));
    const Floats upperU = x * scale;
    const Floats upperV = z * scale;
    const auto below = y < splat(0.0F);
    const Floats u = hn::IfThenElse(below, hn::CopySign(one - hn::Abs(upperV), x), upperU);
    const Floats v = hn::IfThenElse(below, hn::CopySign(one - hn::Abs(upperU), z), upperV);
    const Floats zero = splat(float{glsl::kRootNormalZero});
    return hn::NearestInt(u * zero + zero) | hn::ShiftLeft<7>(hn::NearestInt(v * zero + zero));
}

void pack(Candidates& candidates, const PackSettings& settings, PackedRoot* roots, SortKey* keys) {
    const Floats one = splat(1.0F);
    for (size_t at = 0; at < candidates.count; at += hn::Lanes(kF32)) {
        const Floats factor = load(candidates[kLaneFactor] + at);
        const Floats tapered = one - splat(settings.taper) * (one - factor);
        const Floats mapped = settings.size != nullptr ? evaluate(settings.sizeRamp, load(settings.size + at)) : one;
        const Floats size = lerp(splat(settings.minSize), one, tapered * mapped);
        const Ints sizeCode = hn::Max(hn::NearestInt(size * splat(glsl::kRootFullSize + 1.0F)) - splat(1), splat(0));
        const Floats spread =
            settings.room != nullptr ? saturate(load(settings.room + at) / splat(settings.tuftRadius)) : one;
        const Ints spreadCode = hn::ConvertTo(kI32, spread * splat(float{glsl::kRootFullSpread})); // rounded down

        const Ints x = hn::ConvertTo(kI32, load(candidates[kLaneX] + at));
        const Ints y = hn::ConvertTo(kI32, load(candidates[kLaneY] + at));
        const Ints z = hn::ConvertTo(kI32, load(candidates[kLaneZ] + at));
        const Ints normal = encodeNormal(load(candidates[kLaneNormalX] + at), load(candidates[kLaneNormalY] + at),
                                         load(candidates[kLaneNormalZ] + at));
        hn::StoreInterleaved2(x | hn::ShiftLeft<14>(z) | hn::ShiftLeft<28>(spreadCode) | hn::ShiftLeft<31>(sizeCode),
                              hn::ShiftRight<1>(sizeCode) | hn::ShiftLeft<4>(y & splat((1 << settings.chunkBits) - 1)) |
                                  hn::ShiftLeft<18>(normal),
                              kI32, reinterpret_cast<int32_t*>(roots + at));

        constexpr int kLowOrderBits = 32 - kKeyIndexBits;
        const Floats fraction = load(candidates[kLaneShare] + at) / factor;
        const Ints order = hn::ConvertTo(kI32, fraction * splat(float{(1 << kKeyOrderBits) - 1}));
        const Ints chunk = hn::ShiftRightSame(y, settings.chunkBits) + splat(settings.firstChunk);
        const Ints index = hn::Iota(kI32, static_cast<int32_t>(settings.firstIndex + at));
        hn::StoreInterleaved2(index | hn::ShiftLeft<kKeyIndexBits>(order),
                              hn::ShiftRight<kLowOrderBits>(order) | hn::ShiftLeft<32 - kKeyChunkBits>(chunk), kI32,
                              reinterpret_cast<int32_t*>(keys + at));
    }
}

} // namespace grassbake::kernels::HWY_NAMESPACE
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
