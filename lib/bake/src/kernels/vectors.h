// A vector of two or three components in each lane.
// No include guard: kernels.cpp includes this once for each instruction set.

namespace grassbake::kernels::HWY_NAMESPACE {

template <class Scalar>
struct Vector {
    LanesOf<Scalar> x;
    LanesOf<Scalar> y;
    LanesOf<Scalar> z;

    HWY_INLINE Vector operator+(const Vector& other) const { return {x + other.x, y + other.y, z + other.z}; }
    HWY_INLINE Vector operator-(const Vector& other) const { return {x - other.x, y - other.y, z - other.z}; }
    HWY_INLINE Vector operator*(LanesOf<Scalar> scale) const { return {x * scale, y * scale, z * scale}; }
};

/// A place on the ground.
struct Points {
    Floats x;
    Floats z;
};

/// A place on the plane that a triangle is projected to.
struct Place {
    Doubles u;
    Doubles v;

    HWY_INLINE Place operator+(const Place& other) const { return {u + other.u, v + other.v}; }
    HWY_INLINE Place operator-(const Place& other) const { return {u - other.u, v - other.v}; }
    HWY_INLINE Place operator+(double offset) const { return {u + splat(offset), v + splat(offset)}; }
    HWY_INLINE Place operator*(double scale) const { return {u * splat(scale), v * splat(scale)}; }
};

template <class Scalar>
HWY_INLINE Vector<Scalar> splat(glm::vec<3, Scalar> value) {
    return {splat(value.x), splat(value.y), splat(value.z)};
}

HWY_INLINE Place splat(glm::i64vec2 value) {
    return {splat(static_cast<double>(value.x)), splat(static_cast<double>(value.y))};
}

template <class Scalar>
HWY_INLINE Vector<Scalar> load(const Triples<Scalar>& triples, size_t at) {
    return {load(triples.rows[0], at), load(triples.rows[1], at), load(triples.rows[2], at)};
}

HWY_INLINE Place load(const Pairs<double>& pairs, size_t at) {
    return {load(pairs.rows[0], at), load(pairs.rows[1], at)};
}

template <class Scalar, class Stored>
HWY_INLINE void store(const Vector<Scalar>& vector, Triples<Stored>& triples, size_t at) {
    store(vector.x, triples.rows[0], at);
    store(vector.y, triples.rows[1], at);
    store(vector.z, triples.rows[2], at);
}

template <class Stored>
HWY_INLINE void store(const Place& place, Pairs<Stored>& pairs, size_t at) {
    store(place.u, pairs.rows[0], at);
    store(place.v, pairs.rows[1], at);
}

template <class Mask, class Scalar>
HWY_INLINE Vector<Scalar> select(Mask mask, const Vector<Scalar>& yes, const Vector<Scalar>& no) {
    return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y), hn::IfThenElse(mask, yes.z, no.z)};
}

HWY_INLINE Place select(DoubleMask mask, const Place& yes, const Place& no) {
    return {hn::IfThenElse(mask, yes.u, no.u), hn::IfThenElse(mask, yes.v, no.v)};
}

HWY_INLINE Place min(const Place& a, const Place& b) {
    return {hn::Min(a.u, b.u), hn::Min(a.v, b.v)};
}

HWY_INLINE Place max(const Place& a, const Place& b) {
    return {hn::Max(a.u, b.u), hn::Max(a.v, b.v)};
}

HWY_INLINE Place floor(const Place& place) {
    return {hn::Floor(place.u), hn::Floor(place.v)};
}

template <class Scalar>
HWY_INLINE LanesOf<Scalar> dot(const Vector<Scalar>& a, const Vector<Scalar>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class Scalar>
HWY_INLINE Vector<Scalar> cross(const Vector<Scalar>& a, const Vector<Scalar>& b) {
    return {a.y * b.z - b.y * a.z, a.z * b.x - b.z * a.x, a.x * b.y - b.x * a.y};
}

/// This and dot() are exact, for whole numbers that fit in 32 bits.
HWY_INLINE Longs cross(const Place& a, const Place& b) {
    return product(nearestLong(a.u), nearestLong(b.v)) - product(nearestLong(a.v), nearestLong(b.u));
}

HWY_INLINE Longs dot(const Place& a, const Place& b) {
    return product(nearestLong(a.u), nearestLong(b.u)) + product(nearestLong(a.v), nearestLong(b.v));
}

template <class Scalar>
HWY_INLINE Vector<Scalar> times(const glm::mat<3, 3, Scalar>& matrix, const Vector<Scalar>& vector) {
    return splat(matrix[0]) * vector.x + splat(matrix[1]) * vector.y + splat(matrix[2]) * vector.z;
}

/// A world vector as (u, v, depth) when seen along `axis`. Turning it again undoes that.
template <class Scalar>
HWY_INLINE Vector<Scalar> turned(const Vector<Scalar>& vector, LanesOf<Scalar> axis) {
    return select(axis == splat(Scalar{1}), {vector.x, vector.z, vector.y},
                  select(axis == splat(Scalar{0}), {vector.z, vector.y, vector.x}, vector));
}

/// `plane` is the value at (0, 0), and its rates along u and v.
HWY_INLINE Floats evaluate(const Vector<float>& plane, Floats u, Floats v) {
    return plane.x + plane.y * u + plane.z * v;
}

} // namespace grassbake::kernels::HWY_NAMESPACE
