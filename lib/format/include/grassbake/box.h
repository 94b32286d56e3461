#pragma once

#include <glm/common.hpp>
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

} // namespace grassbake
