// From the pattern's points on triangles to candidates, one in each lane.
// No include guard: kernels.cpp includes this once for each instruction set.

namespace grassbake::kernels::HWY_NAMESPACE {

/// Gives each lane's hit the values of its own piece. The pieces all lie in one vector, so a shuffle does a gather's
/// work.
struct OwnPiece {
    size_t first;
    decltype(hn::IndicesFromVec(kF32, Ints())) offsets;

    [[nodiscard]] HWY_INLINE Floats operator()(const Row<float>& row) const {
        return hn::TableLookupLanes(load(row, first), offsets);
    }
    [[nodiscard]] HWY_INLINE Vector<float> operator()(const Triples<float>& triples) const {
        return {(*this)(triples.rows[0]), (*this)(triples.rows[1]), (*this)(triples.rows[2])};
    }
};

HWY_INLINE Floats blend(const Vector<float>& corners, Floats weight1, Floats weight2) {
    return corners.x + (corners.y - corners.x) * weight1 + (corners.z - corners.x) * weight2;
}

/// `out` is where attribute 0 goes, and `stride` is the distance to the next attribute.
HWY_INLINE void makeCandidates(const Pieces& pieces, const OwnPiece& own, Ints place, Ints rank, float* out,
                               ptrdiff_t stride) {
    const Floats du = hn::ConvertTo(kF32, place & splat(0xFFFF)) - own(pieces.reference.rows[0]);
    const Floats dv = hn::ConvertTo(kF32, hn::ShiftRight<16>(place) & splat(0xFFFF)) - own(pieces.reference.rows[1]);
    const Floats depth = hn::Round(evaluate(own(pieces.depth), du, dv));
    const Vector<float> position = turned(Vector<float>{du, dv, depth} + own(pieces.origin), own(pieces.axis));
    hn::StoreU(position.x, kF32, out + kAttributeX * stride);
    hn::StoreU(position.y, kF32, out + kAttributeY * stride);
    hn::StoreU(position.z, kF32, out + kAttributeZ * stride);
    const Floats share = (hn::ConvertTo(kF32, rank) + own(pieces.rankDither)) * own(pieces.sharePerRank);
    hn::StoreU(share, kF32, out + kAttributeShare * stride);
    const Floats source = hn::ConvertTo(kF32, rank) + own(pieces.axis) * splat(float{kPatternPoints});
    hn::StoreU(source, kF32, out + kAttributeSource * stride);
    hn::StoreU(own(pieces.threshold), kF32, out + kAttributeThreshold * stride);
    hn::StoreU(own(pieces.weight), kF32, out + kAttributeWeight * stride);

    const Floats weight1 = saturate(evaluate(own(pieces.weight1), du, dv));
    const Floats weight2 = saturate(evaluate(own(pieces.weight2), du, dv));
    out += kAttributeNormalX * stride;
    const auto& [a, b, c] = pieces.normals;
    for (size_t axis = 0; axis < 3; ++axis, out += stride)
        hn::StoreU(blend({own(a.rows[axis]), own(b.rows[axis]), own(c.rows[axis])}, weight1, weight2), kF32, out);
    for (const Triples<float>& corners : pieces.varyings) {
        hn::StoreU(blend(own(corners), weight1, weight2), kF32, out);
        out += stride;
    }
}

void interpolate(const Pieces& pieces, const Hits& hits, Candidates& candidates) {
    const auto lanes = static_cast<int32_t>(hn::Lanes(kF32));
    const ptrdiff_t stride = candidates[1] - candidates[0];
    float* const out = candidates[0] + candidates.count;
    for (size_t at = 0; at < hits.count;) {
        Ints place;
        Ints rankAndPiece;
        hn::LoadInterleaved2(kI32, reinterpret_cast<const int32_t*>(&hits.points[at]), place, rankAndPiece);
        const auto first = static_cast<int32_t>(hits.points[at] >> Hits::kPieceShift) & -lanes;
        const Ints offsets = hn::ShiftRight<Hits::kPieceShift - 32>(rankAndPiece) - splat(first);
        const auto isNear = hn::And(offsets < splat(lanes), firstLanes(kI32, hits.count - at));
        const OwnPiece own{static_cast<size_t>(first), hn::IndicesFromVec(kF32, hn::IfThenElseZero(isNear, offsets))};
        makeCandidates(pieces, own, place, rankAndPiece & splat(int32_t{kPatternPoints - 1}), out + at, stride);
        // Where hits are dense this is a branch that always goes one way, and so the next step need not wait.
        if (HWY_LIKELY(hn::AllTrue(kI32, isNear)))
            at += hn::Lanes(kI32);
        else
            at += hn::CountTrue(kI32, isNear);
    }
    candidates.count += hits.count;
}

} // namespace grassbake::kernels::HWY_NAMESPACE
