#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vector_relational.hpp>

#include <array>
#include <concepts>
#include <cstdint>
#include <limits>

namespace grassbake {

/// An axis-aligned box, both ends included. It is empty until something is included.
template <glm::length_t Axes, class Scalar>
struct Box {
    using Point = glm::vec<Axes, Scalar>;
    using Limits = std::numeric_limits<Scalar>;

    Point min{Limits::has_infinity ? Limits::infinity() : Limits::max()};
    Point max{Limits::has_infinity ? -Limits::infinity() : Limits::min()};

    [[nodiscard]] bool empty() const { return glm::any(glm::greaterThan(min, max)); }

    void include(const Box& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    void include(const std::same_as<Point> auto& point) { include(Box{point, point}); }

    /// With `margin` more on every side.
    [[nodiscard]] Box widened(Scalar margin) const { return empty() ? *this : Box{min - margin, max + margin}; }
    /// The points that the two have in common.
    [[nodiscard]] Box within(const Box& other) const { return {glm::max(min, other.min), glm::min(max, other.max)}; }
    [[nodiscard]] bool meets(const Box& other) const { return !within(other).empty(); }

    /// Bits 0, 1 and 2 of a corner's index choose the upper X, Y and Z.
    [[nodiscard]] std::array<Point, size_t{1} << Axes> corners() const {
        std::array<Point, size_t{1} << Axes> all{};
        for (size_t index = 0; index < all.size(); ++index)
            for (glm::length_t axis = 0; axis < Axes; ++axis)
                all[index][axis] = (index >> axis & 1) != 0 ? max[axis] : min[axis];
        return all;
    }

    bool operator==(const Box&) const = default;
};

using LatticeBox = Box<3, int64_t>; ///< of lattice points
using WorldBox = Box<3, double>;    ///< in metres

[[nodiscard]] inline double distanceTo(const WorldBox& box, glm::dvec3 point) {
    return glm::distance(point, glm::clamp(point, box.min, box.max));
}

/// Around a box that is not empty, after an affine transform, with a micrometre to spare for rounding.
[[nodiscard]] inline WorldBox transformed(const WorldBox& box, const glm::dmat4& matrix) {
    const glm::dmat3 spread(glm::abs(matrix[0]), glm::abs(matrix[1]), glm::abs(matrix[2]));
    const glm::dvec3 centre = matrix * glm::dvec4((box.min + box.max) / 2.0, 1);
    const glm::dvec3 half = spread * (box.max - box.min) / 2.0 + 1e-6;
    return {centre - half, centre + half};
}

} // namespace grassbake
