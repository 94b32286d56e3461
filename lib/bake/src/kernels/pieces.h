// Cutting triangles to the pattern's periods, one in each lane.
// No include guard: kernels.cpp includes this once for each instruction set.

namespace grassbake::kernels::HWY_NAMESPACE {

/// a × u + b × v + c
struct Edge {
    Doubles a;
    Doubles b;
    Longs c;

    /// `from` and `to` are in sub-steps, with the inside on their left, or their right where `isClockwise`. A point on
    /// the edge itself goes to the side that a step toward +u, or else +v, would enter, so two triangles never both
    /// take it or both leave it.
    static HWY_INLINE Edge between(const Place& from, const Place& to, DoubleMask isClockwise) {
        const Place start = select(isClockwise, to, from);
        const Place end = select(isClockwise, from, to);
        const Doubles a = start.v - end.v;
        const Doubles b = end.u - start.u;
        const DoubleMask winsTies = hn::IfThenElse(a == splat(0.0), b, a) > splat(0.0);
        const Longs tieBreak = nearestLong(hn::IfThenZeroElse(winsTies, splat(1.0)));
        return {a, b, hn::ShiftRight<kSubStepBits>(cross(start, end) - tieBreak)};
    }

    /// The terms for (u, v) that count from `offset` steps further back.
    [[nodiscard]] HWY_INLINE Vector<int64_t> termsBefore(const Place& offset) const {
        return {nearestLong(a), nearestLong(b), c - dot(offset, {a, b})};
    }

    [[nodiscard]] HWY_INLINE Vector<double> plane() const { return {hn::ConvertTo(kF64, c), a, b}; }
};

/// The edge across from a corner bounds the triangle, and scaled by the area it is that corner's weight.
HWY_INLINE void setEdges(const ProjectedGroup& group, size_t at, const Place& corner, const Place& reference,
                         Pieces& pieces) {
    const Place a = load(group.snapped[0], at) - reference * kSubSteps;
    const Place b = load(group.snapped[1], at) - reference * kSubSteps;
    const Place c = load(group.snapped[2], at) - reference * kSubSteps;
    const Doubles area = load(group.area, at);
    const DoubleMask isClockwise = area < splat(0.0);
    const Edge acrossA = Edge::between(b, c, isClockwise);
    const Edge acrossB = Edge::between(c, a, isClockwise);
    const Edge acrossC = Edge::between(a, b, isClockwise);
    store(acrossA.termsBefore(reference - corner), pieces.edges[0], at);
    store(acrossB.termsBefore(reference - corner), pieces.edges[1], at);
    store(acrossC.termsBefore(reference - corner), pieces.edges[2], at);
    const Doubles perArea = splat(kSubSteps) / hn::Abs(area);
    store(acrossB.plane() * perArea, pieces.weight1, at);
    store(acrossC.plane() * perArea, pieces.weight2, at);
}

HWY_INLINE Doubles depthAt(const ProjectedGroup& group, size_t at, const Place& place) {
    const Vector<double> anchor = load(group.anchor, at);
    const Place slope = load(group.slope, at);
    return anchor.z + (slope.u * (place.u - anchor.x) + slope.v * (place.v - anchor.y));
}

HWY_INLINE void setPositions(const ProjectedGroup& group, size_t at, const Place& corner, const Place& reference,
                             const Place& columnCorner, Pieces& pieces) {
    const Doubles axis = load(group.axis, at);
    const Doubles height = hn::IfThenElse(axis == splat(1.0), depthAt(group, at, corner), corner.v);
    const Doubles originY = hn::Round(height * splat(1 / kBatchHeight)) * splat(kBatchHeight);
    const Vector<double> origin = turned<double>({columnCorner.u, originY, columnCorner.v}, axis);
    const Doubles depth = depthAt(group, at, reference);
    const Doubles wholeDepth = hn::Floor(depth);
    const Place slope = load(group.slope, at);
    store(axis, pieces.axis, at);
    store(originY, pieces.originY, at);
    store(reference - corner, pieces.reference, at);
    store(Vector<double>{reference.u, reference.v, wholeDepth} - origin, pieces.origin, at);
    store(Vector<double>{depth - wholeDepth, slope.u, slope.v}, pieces.depth, at);
}

glm::i64vec2 cutPieces(const ProjectedGroup& group, const CutSettings& settings, Pieces& pieces) {
    const double side = settings.periodSide;
    const Place none = splat(glm::i64vec2(0));
    Place mostPeriods = none;
    pieces.present = pieces.large = {};
    for (size_t at = 0; at < group.count; at += hn::Lanes(kF64)) {
        const Place low = load(group.window.min, at);
        const Place high = load(group.window.max, at);
        const Place firstPeriod = floor(low * (1 / side));
        const Place period = firstPeriod + splat(settings.periodStep);
        const Place corner = period * side;
        const Place first = max(low - corner, none);
        const Place last = min(high - corner, none + (side - 1));
        const Place extent = last - first;
        const DoubleMask isPresent =
            hn::And(hn::Min(extent.u, extent.v) >= splat(0.0), hn::Abs(load(group.area, at)) > splat(0.0));
        mostPeriods = max(mostPeriods, select(isPresent, floor(high * (1 / side)) - firstPeriod + 1, none));
        store(period, pieces.period, at);
        store(first, pieces.window.min, at);
        store(last, pieces.window.max, at);

        const Doubles threshold = load(group.threshold, at);
        const Doubles expectedHits = extent.u * extent.v * threshold * splat(1 / (side * side));
        insert(isPresent, pieces.present, at);
        insert(hn::And(isPresent, expectedHits > splat(settings.largeHits)), pieces.large, at);
        store(expectedHits, pieces.expectedHits, at);
        store(hn::Floor(threshold) + splat(1.0), pieces.rankLimit, at);
        store(threshold, pieces.threshold, at);
        store(splat(1.0), pieces.weight, at);
        store(splat(1.0) / threshold, pieces.sharePerRank, at);

        const Place reference = max(load(group.box.min, at), corner);
        setEdges(group, at, corner, reference, pieces);
        setPositions(group, at, corner, reference, splat(settings.columnCorner), pieces);
    }
    return {hn::GetLane(hn::MaxOfLanes(kF64, mostPeriods.u)), hn::GetLane(hn::MaxOfLanes(kF64, mostPeriods.v))};
}

} // namespace grassbake::kernels::HWY_NAMESPACE
