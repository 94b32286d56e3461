// What lies under or inside a shape.
// No include guard: kernels.cpp includes this once for each instruction set.

namespace grassbake::kernels::HWY_NAMESPACE {

size_t selectInCells(std::span<const uint32_t> rows, int cellBits, Candidates& candidates, const float* distances,
                     uint32_t* indices, uint32_t* cells) {
    const std::span table(reinterpret_cast<const int32_t*>(rows.data()), rows.size());
    size_t count = 0;
    for (size_t at = 0, end = candidates.count; at < end; at += hn::Lanes(kF32)) {
        const auto isOpen = hn::And(load(distances + at) > splat(0.0F), firstLanes(kF32, end - at));
        const auto cellAlong = [&](Attribute axis) {
            return hn::ShiftRightSame(hn::ConvertTo(kI32, hn::IfThenElseZero(isOpen, load(candidates[axis] + at))),
                                      cellBits);
        };
        const auto x = hn::BitCast(kU32, cellAlong(kAttributeX));
        const Ints z = cellAlong(kAttributeZ);
        const auto keep =
            hn::And(hn::RebindMask(kU32, isOpen), hn::TestBit(hn::BitCast(kU32, lookUp(table, z)) >> x, splat(1U)));
        hn::StoreU(hn::Compress(hn::Iota(kU32, 0) + splat(static_cast<uint32_t>(at)), keep), kU32, indices + count);
        hn::StoreU(hn::Compress(hn::ShiftLeft<5>(hn::BitCast(kU32, z)) | x, keep), kU32, cells + count);
        count += hn::CountTrue(kU32, keep);
    }
    return count;
}

/// Whether the origin is on the inner side of an edge. As with Edge, exactly one of two neighbours takes a tie.
HWY_INLINE auto isInside(Points from, Points to, glm::vec3 along, float turn) {
    const Floats side = (from.x * to.z - from.z * to.x) * splat(turn);
    const bool takesTies = (along.z != 0 ? -along.z : along.x) * turn > 0;
    return side >= splat(takesTies ? 0.0F : 1e-30F);
}

/// Adds to `attribute` where the face is `overhead` by more than 0, and elsewhere to the next attribute.
HWY_INLINE void addCrossings(Floats crossings, Floats overhead, Candidates& probes, ProbeAttribute attribute,
                             size_t at) {
    float* const above = probes[attribute] + at;
    float* const below = probes[attribute + 1] + at;
    hn::StoreU(load(above) + hn::IfThenElseZero(overhead > splat(0.0F), crossings), kF32, above);
    hn::StoreU(load(below) + hn::IfThenZeroElse(overhead > splat(0.0F), crossings), kF32, below);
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
            const auto open = hn::And(gap > splat(0.0F), firstLanes(kF32, end - at));
            if (hn::AllFalse(kF32, open))
                continue;
            const Floats x = load(probes[kProbeX] + at);
            const Floats y = load(probes[kProbeY] + at);
            const Floats z = load(probes[kProbeZ] + at);
            const Floats floor = y - splat(triangle.below);
            const Floats ceiling = y + splat(triangle.above);
            const Points a{splat(low.x) - x, splat(low.z) - z};
            const Points b{splat(middle.x) - x, splat(middle.z) - z};
            const Points c{splat(high.x) - x, splat(high.z) - z};

            const auto covered = hn::And(
                hn::And(open, isInside(a, b, middle - low, triangle.turn)),
                hn::And(isInside(b, c, high - middle, triangle.turn), isInside(c, a, low - high, triangle.turn)));
            if (triangle.facing != 0 && !hn::AllFalse(kF32, covered)) {
                const Floats height = evaluate(splat(triangle.height), hn::Neg(a.x), hn::Neg(a.z));
                addCrossings(hn::IfThenElseZero(covered, splat(triangle.facing)), height - y, probes, kShellCrossings,
                             at);
                if (triangle.countFaces)
                    addCrossings(hn::IfThenElseZero(covered, splat(1.0F)), height - y, probes, kShellFaces, at);
                gap = hn::IfThenZeroElse(hn::And(covered, hn::And(height >= floor, height <= ceiling)), gap);
            }
            hn::StoreU(gap, kF32, probes[kProbeGapSquared] + at);
        }
    }
}

void markInside(std::span<const OutlineSide> sides, glm::vec2 offset, Candidates& candidates, float* distances) {
    for (size_t at = 0; at < candidates.count; at += hn::Lanes(kF32)) {
        const Floats x = load(candidates[kAttributeX] + at) + splat(offset.x);
        const Floats z = load(candidates[kAttributeZ] + at) + splat(offset.y);
        auto inside = hn::FirstN(kF32, 0);
        for (const OutlineSide& side : sides) {
            const Floats crossing = splat(side.x) + (z - splat(side.lowZ)) * splat(side.xPerZ);
            inside = hn::Xor(inside, hn::And(hn::And(z >= splat(side.lowZ), z < splat(side.highZ)), x < crossing));
        }
        hn::StoreU(hn::IfThenZeroElse(inside, load(distances + at)), kF32, distances + at);
    }
}

} // namespace grassbake::kernels::HWY_NAMESPACE
