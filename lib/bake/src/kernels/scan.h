// From a triangle's edges to candidates.
// No include guard: kernels.cpp includes this once for each instruction set.

namespace grassbake::kernels::HWY_NAMESPACE {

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

} // namespace grassbake::kernels::HWY_NAMESPACE
