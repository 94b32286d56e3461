// Varyings at the corners of triangles, one triangle in each lane.
// No include guard: kernels.cpp includes this once for each instruction set.

namespace grassbake::kernels::HWY_NAMESPACE {

/// Bit-identical to MapProjection.
HWY_INLINE Place project(const MapProjection& map, const Place& place) {
    const Place moved{place.u - splat(map.min.x), place.v - splat(map.min.y)};
    if (!map.isTurned())
        return {moved.u / splat(map.size.x), moved.v / splat(map.size.y)};
    const Doubles x = moved.u - splat(map.size.x / 2);
    const Doubles y = moved.v - splat(map.size.y / 2);
    return Place{(x * splat(map.turn.x) - y * splat(map.turn.y)) / splat(map.size.x),
                 (x * splat(map.turn.y) + y * splat(map.turn.x)) / splat(map.size.y)} +
           0.5;
}

/// Bit-identical to clampedUv().
HWY_INLINE void storeUv(const Place& uv, Triples<float>* attributes, size_t corner, size_t at) {
    const auto clamped = [](Doubles value) {
        return hn::IfThenElse(value > splat(-1e7), hn::Min(value, splat(1e7)), splat(-1e7));
    };
    store(clamped(uv.u), attributes[0].rows[corner], at);
    store(clamped(uv.v), attributes[1].rows[corner], at);
}

HWY_INLINE size_t firstVectorOf(Subset wanted) {
    return *wanted / hn::Lanes(kF64) * hn::Lanes(kF64);
}

void projectUvs(const MapProjection& map, Subset wanted, Triples<float>* uvs) {
    for (size_t at = firstVectorOf(wanted); at < wanted.limit(); at += hn::Lanes(kF64))
        for (size_t corner = 0; corner < 3; ++corner)
            storeUv(project(map, {loadWidened(uvs[0].rows[corner], at), loadWidened(uvs[1].rows[corner], at)}), uvs,
                    corner, at);
}

void projectFromAbove(const MapProjection& map, bool repeat, const TriangleGroup& group, Subset wanted,
                      Triples<float>* uvs) {
    for (size_t at = firstVectorOf(wanted); at < wanted.limit(); at += hn::Lanes(kF64)) {
        Place repeats = splat(glm::i64vec2(0));
        for (size_t corner = 0; corner < 3; ++corner) {
            const Vector<double> position = load(group.corners[corner], at);
            const Place uv = project(map, {position.x, position.z});
            if (repeat && corner == 0)
                repeats = floor(uv);
            storeUv(uv - repeats, uvs, corner, at);
        }
    }
}

/// Bit-identical to acosDegrees().
void findSlopes(const CornerVectors<float>& normals, Subset wanted, Triples<float>& degrees) {
    const Doubles one = splat(1.0);
    for (size_t at = firstVectorOf(wanted); at < wanted.limit(); at += hn::Lanes(kF64)) {
        for (size_t corner = 0; corner < 3; ++corner) {
            const Doubles cosine = loadWidened(normals[corner].rows[1], at);
            const Doubles square = (one - hn::Sqrt((one + hn::Min(hn::Abs(cosine), one)) * splat(0.5))) * splat(0.5);
            Doubles series = square * splat(105.0) / splat(3456.0);
            for (const double term : {15.0 / 336, 3.0 / 40, 1.0 / 6})
                series = square * (splat(term) + series);
            const Doubles angle = splat(4.0) * hn::Sqrt(square) * (one + series) / splat(std::numbers::pi / 180);
            store(hn::IfThenElse(cosine < splat(0.0), splat(180.0) - angle, angle), degrees.rows[corner], at);
        }
    }
}

} // namespace grassbake::kernels::HWY_NAMESPACE
