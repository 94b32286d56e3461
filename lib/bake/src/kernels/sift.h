// Finding the pattern's points in a window, and the triangles of a heightmap that they lie on, one point in each lane.
// No include guard: kernels.cpp includes this once for each instruction set.

namespace grassbake::kernels::HWY_NAMESPACE {

/// `u` and `v` count from the window's corner.
HWY_INLINE Ints triangleAt(const PlotPlacement& plot, Floats u, Floats v) {
    const Floats one = splat(1.0F);
    const Floats x = splat(plot.start.x) + splat(plot.perStep[0].x) * u + splat(plot.perStep[1].x) * v;
    const Floats z = splat(plot.start.y) + splat(plot.perStep[0].y) * u + splat(plot.perStep[1].y) * v;
    const Points cell{hn::Floor(hn::Min(hn::Max(x, splat(0.0F)), splat(plot.size.x - 1))),
                      hn::Floor(hn::Min(hn::Max(z, splat(0.0F)), splat(plot.size.y - 1)))};
    const Points within{x - cell.x, z - cell.z};
    const Floats pastDiagonal = plot.isFalling ? within.x - within.z : within.x + within.z - one;
    const Floats room = hn::Min(hn::Min(hn::Min(within.x, one - within.x) - splat(plot.slack.x),
                                        hn::Min(within.z, one - within.z) - splat(plot.slack.y)),
                                hn::Abs(pastDiagonal) - splat(plot.slack.x + plot.slack.y));
    const Floats triangle =
        cell.z * splat(float{2 << kRowShift}) + cell.x + cell.x + hn::IfThenElseZero(pastDiagonal > splat(0.0F), one);
    return hn::ConvertTo(kI32, hn::IfThenElse(room > splat(0.0F), triangle, splat(float{SiftedPoints::kNearAnEdge})));
}

void siftPoints(const Pattern& pattern, const Window& window, uint32_t rankLimit, const PlotPlacement& plot,
                SiftedPoints& out) {
    const Band& band = pattern.band(std::bit_ceil(rankLimit)); // plots then share a few, which stay in the cache
    const glm::ivec2 low(window.min);
    const glm::ivec2 high(window.max);
    const glm::ivec2 shifts(band.columnShift, band.rowShift);
    const glm::ivec2 first = low >> shifts;
    const glm::ivec2 last = high >> shifts;
    const auto startOf = [&](ptrdiff_t row, int column) { return band.starts.data()[row * band.columns + column]; };
    for (int row = first.y; row <= last.y; ++row) // the waits for memory then overlap
        for (const size_t ahead : {0U, 8U, 15U})
            hwy::Prefetch(&band.points[startOf(row, first.x) + ahead]);
    size_t count = 0;
    for (int row = first.y; row <= last.y; ++row) {
        for (size_t at = startOf(row, first.x), end = startOf(row, last.x + 1); at < end; at += hn::Lanes(kI32)) {
            Ints place;
            Ints rank;
            hn::LoadInterleaved2(kI32, reinterpret_cast<const int32_t*>(&band.points[at]), place, rank);
            const Ints u = (place & splat(0xFFFF)) - splat(low.x);
            const Ints v = (hn::ShiftRight<16>(place) & splat(0xFFFF)) - splat(low.y);
            // The sign bit is set where a point is outside the window, or its rank is too high.
            const Ints unwanted = u | v | (splat(high.x - low.x) - u) | (splat(high.y - low.y) - v) |
                                  (splat(static_cast<int32_t>(rankLimit) - 1) - rank);
            const auto keep = hn::And(unwanted > splat(-1), firstLanes(kI32, end - at));
            hn::StoreU(hn::Compress(place, keep), kI32, &out.places[count]);
            hn::StoreU(hn::Compress(rank, keep), kI32, &out.ranks[count]);
            hn::StoreU(hn::Compress(triangleAt(plot, hn::ConvertTo(kF32, u), hn::ConvertTo(kF32, v)), keep), kI32,
                       &out.triangles[count]);
            count += hn::CountTrue(kI32, keep);
        }
    }
    out.count = count;
}

} // namespace grassbake::kernels::HWY_NAMESPACE
