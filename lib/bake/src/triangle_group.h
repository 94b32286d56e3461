#pragma once

// Triangles are set up in groups, with one array for each quantity, so that a vector holds several triangles.

#include "geometry.h"

#include <bit>

namespace grassbake {

constexpr size_t kGroupSize = 64;

/// Some of a group's triangles. A loop over it gives their places in the group, in order.
struct Subset {
    uint64_t bits = 0;

    /// `count` is at least 1.
    [[nodiscard]] static Subset firstOnes(size_t count) { return {UINT64_MAX >> (kGroupSize - count)}; }
    [[nodiscard]] bool empty() const { return bits == 0; }
    [[nodiscard]] bool has(size_t at) const { return (bits >> at & 1) != 0; }
    /// One past the last of them.
    [[nodiscard]] size_t limit() const { return static_cast<size_t>(std::bit_width(bits)); }
    Subset operator&(Subset other) const { return {bits & other.bits}; }
    Subset operator-(Subset other) const { return {bits & ~other.bits}; }

    [[nodiscard]] Subset begin() const { return *this; }
    [[nodiscard]] static Subset end() { return {}; }
    size_t operator*() const { return static_cast<size_t>(std::countr_zero(bits)); }
    void operator++() { bits &= bits - 1; }
    bool operator==(const Subset&) const = default;
};

/// One value for each triangle of a group.
template <class Value>
struct alignas(64) Row : std::array<Value, kGroupSize> {};

/// A vector for each triangle of a group.
template <glm::length_t Length, class Value>
struct Rows {
    std::array<Row<Value>, Length> rows{};

    [[nodiscard]] glm::vec<Length, Value> operator[](size_t at) const {
        if constexpr (Length == 2)
            return {rows[0][at], rows[1][at]};
        else
            return {rows[0][at], rows[1][at], rows[2][at]};
    }

    void set(size_t at, glm::vec<Length, Value> values) {
        rows[0][at] = values.x;
        rows[1][at] = values.y;
        if constexpr (Length == 3)
            rows[2][at] = values.z;
    }
};

template <class Value>
using Pairs = Rows<2, Value>;
template <class Value>
using Triples = Rows<3, Value>;
/// A vector at each corner of each triangle.
template <class Scalar>
using CornerVectors = std::array<Triples<Scalar>, 3>;

/// Some triangles of one surface. It is large: keep one, and fill it again and again.
struct TriangleGroup {
    CornerVectors<double> localCorners; ///< in the surface's own space
    CornerVectors<double> corners;      ///< in the world
    Triples<double> face;               ///< faceVector()
    Triples<float> unitFace;
    Row<double> faceLength{}; ///< 0 for a hole
    Row<double> reach{};      ///< how far sideways, in metres, displacement can move a root
    Row<uint32_t> indices{};  ///< in the surface
    size_t count = 0;

    [[nodiscard]] Subset all() const { return Subset::firstOnes(count); }
    [[nodiscard]] Triangle triangle(size_t at) const { return {corners[0][at], corners[1][at], corners[2][at]}; }

    [[nodiscard]] Rect footprint(size_t at) const {
        const glm::dvec2 a = xz(corners[0][at]);
        const glm::dvec2 b = xz(corners[1][at]);
        const glm::dvec2 c = xz(corners[2][at]);
        return {glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))};
    }
};

} // namespace grassbake
