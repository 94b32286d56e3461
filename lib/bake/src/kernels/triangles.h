// Placing and projecting triangles, one in each lane.
// No include guard: kernels.cpp includes this once for each instruction set.

namespace grassbake::kernels::HWY_NAMESPACE {

void placeTriangles(const glm::dmat4x3& toWorld, TriangleGroup& group) {
    const glm::dmat3 linear(toWorld);
    for (size_t at = 0; at < group.count; at += hn::Lanes(kF64)) {
        const Vector<double> a = times(linear, load(group.localCorners[0], at)) + splat(toWorld[3]);
        const Vector<double> b = times(linear, load(group.localCorners[1], at)) + splat(toWorld[3]);
        const Vector<double> c = times(linear, load(group.localCorners[2], at)) + splat(toWorld[3]);
        store(a, group.corners[0], at);
        store(b, group.corners[1], at);
        store(c, group.corners[2], at);
        const Vector<double> face = cross(b - a, c - a);
        const Doubles length = hn::Sqrt(dot(face, face));
        store(face, group.face, at);
        store(face * (splat(1.0) / length), group.unitFace, at);
        store(hn::IfThenElseZero(length < splat(HUGE_VAL), length), group.faceLength, at);
    }
}

std::pair<WorldBox, double> measureTriangles(const TriangleGroup& group) {
    WorldBox box;
    for (size_t axis = 0; axis < 3; ++axis) {
        Doubles low = splat(HUGE_VAL);
        Doubles high = splat(-HUGE_VAL);
        for (size_t at = 0; at < group.count; at += hn::Lanes(kF64)) {
            const DoubleMask isThere = firstLanes(kF64, group.count - at);
            for (const Triples<double>& corner : group.corners) {
                low = hn::IfThenElse(isThere, hn::Min(low, load(corner.rows[axis], at)), low);
                high = hn::IfThenElse(isThere, hn::Max(high, load(corner.rows[axis], at)), high);
            }
        }
        box.min[static_cast<int>(axis)] = hn::GetLane(hn::MinOfLanes(kF64, low));
        box.max[static_cast<int>(axis)] = hn::GetLane(hn::MaxOfLanes(kF64, high));
    }
    return {box, std::reduce(group.faceLength.begin(), group.faceLength.begin() + group.count) / 2};
}

void placeNormals(const glm::mat3& toWorld, const TriangleGroup& group, CornerVectors<float>& normals) {
    for (size_t at = 0; at < group.count; at += hn::Lanes(kF32)) {
        const Vector<float> face = load(group.unitFace, at);
        for (Triples<float>& corner : normals) {
            const Vector<float> world = times(toWorld, load(corner, at));
            const Vector<float> normal = world * (splat(1.0F) / hn::Sqrt(dot(world, world)));
            const Floats cosine = dot(normal, face);
            const auto isSmooth = hn::And(cosine > splat(kCreaseCosine), cosine < splat(2.0F)); // and finite
            store(select(isSmooth, normal, face), corner, at);
        }
    }
}

HWY_INLINE Place snapped(const Vector<double>& steps) {
    return {hn::Round(steps.x * splat(kSubSteps)), hn::Round(steps.y * splat(kSubSteps))};
}

void projectTriangles(const ProjectSettings& settings, ProjectedGroup& group) {
    const Doubles stepsPerMetre = splat(settings.stepsPerMetre);
    group.gentle = group.seenFromAbove = {};
    for (size_t at = 0; at < group.count; at += hn::Lanes(kF64)) {
        const Vector<double> face = load(group.face, at);
        const Doubles length = load(group.faceLength, at);
        const DoubleMask isGentle = hn::And(hn::And(length > splat(0.0), face.y >= splat(settings.lowestUp) * length),
                                            firstLanes(kF64, group.count - at));
        const DoubleMask isSeenFromAbove = hn::Abs(face.y) >= length * splat(kLowestUpFromAbove);
        const Doubles axis = hn::IfThenElse(isSeenFromAbove, splat(1.0),
                                            hn::IfThenZeroElse(hn::Abs(face.x) >= hn::Abs(face.z), splat(2.0)));
        insert(isGentle, group.gentle, at);
        insert(isSeenFromAbove, group.seenFromAbove, at);
        store(axis, group.axis, at);

        const Vector<double> toward = turned(face, axis);
        const Doubles perDepth = splat(1.0) / toward.z;
        store(splat(settings.pointsPerPeriod) * (length * hn::Abs(perDepth)), group.threshold, at);
        store(Place{toward.x * hn::Neg(perDepth), toward.y * hn::Neg(perDepth)}, group.slope, at);

        const Vector<double> anchor = turned(load(group.corners[0], at), axis) * stepsPerMetre;
        const Place a = snapped(anchor);
        const Place b = snapped(turned(load(group.corners[1], at), axis) * stepsPerMetre);
        const Place c = snapped(turned(load(group.corners[2], at), axis) * stepsPerMetre);
        store(anchor, group.anchor, at);
        store(a, group.snapped[0], at);
        store(b, group.snapped[1], at);
        store(c, group.snapped[2], at);
        store(hn::ConvertTo(kF64, cross(b - a, c - a)), group.area, at);

        const Place low = floor((min(a, min(b, c)) + (kSubSteps - 1)) * (1 / kSubSteps));
        const Place high = floor((max(a, max(b, c)) + -1) * (1 / kSubSteps));
        store(low, group.box.min, at);
        store(high, group.box.max, at);
        store(select(isGentle, max(low, splat(settings.column.min)), splat(glm::i64vec2(1))), group.window.min, at);
        store(select(isGentle, min(high, splat(settings.column.max)), splat(glm::i64vec2(0))), group.window.max, at);
    }
}

} // namespace grassbake::kernels::HWY_NAMESPACE
