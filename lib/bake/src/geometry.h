#pragma once

#include "bake/recipe.h"

#include <grassbake/box.h>

#include <array>
#include <span>

namespace grassbake {

/// Counter-clockwise seen from the front.
using Triangle = std::array<glm::dvec3, 3>;

[[nodiscard]] inline glm::dvec3 transformed(const glm::dmat4x3& transform, glm::dvec3 point) {
    return transform[0] * point.x + transform[1] * point.y + transform[2] * point.z + transform[3];
}

/// Points to the front, and is twice the triangle's area long.
[[nodiscard]] inline glm::dvec3 faceVector(const Triangle& corners) {
    return glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
}

template <class Scalar>
[[nodiscard]] glm::vec<2, Scalar> xz(glm::vec<3, Scalar> point) {
    return {point.x, point.z};
}

[[nodiscard]] inline Box<2, double> fromAbove(const WorldBox& box) {
    return {xz(box.min), xz(box.max)};
}

[[nodiscard]] inline WorldBox boundsOrOrigin(const Mesh& mesh) {
    return mesh.positions.empty() ? WorldBox{{}, {}} : boundsOf(mesh);
}

/// Around a box after a transform. It is infinite if that gives a NaN, which must not pass for a small mesh.
[[nodiscard]] inline WorldBox placedBounds(const WorldBox& local, const glm::dmat4x3& toWorld) {
    WorldBox bounds;
    for (const glm::dvec3& corner : local.corners()) {
        const glm::dvec3 point = transformed(toWorld, corner);
        bounds.include(glm::any(glm::isnan(point)) ? WorldBox{glm::dvec3(-HUGE_VAL), glm::dvec3(HUGE_VAL)}
                                                   : WorldBox{point, point});
    }
    return bounds;
}

/// The furthest that a ground's displacement moves a root, in metres.
[[nodiscard]] inline double furthestDisplacement(const Ground& ground) {
    const std::optional<Displacement>& moved = ground.displacement;
    return moved ? std::abs(moved->strength) * (std::abs(moved->midpoint - 0.5) + 0.5) : 0;
}

/// std::floor without the library call that it costs on a baseline x86-64.
[[nodiscard]] inline int64_t floorToInt(double value) {
    const auto whole = static_cast<int64_t>(value);
    return whole - (static_cast<double>(whole) > value ? 1 : 0);
}

[[nodiscard]] inline glm::i64vec2 floorToInt(glm::dvec2 point) {
    return {floorToInt(point.x), floorToInt(point.y)};
}

/// A rectangle of integer points.
struct Window : Box<2, int64_t> {
    Window() = default;
    Window(glm::i64vec2 low, glm::i64vec2 high) : Box{low, high} {}

    [[nodiscard]] bool contains(glm::i64vec2 point) const { return !(*this & Window{point, point}).empty(); }
    /// The place of `point` when the window's points are listed row by row.
    [[nodiscard]] size_t indexOf(glm::i64vec2 point) const {
        return static_cast<size_t>((point.y - min.y) * (max.x - min.x + 1) + point.x - min.x);
    }
    Window operator&(const Window& other) const { return {glm::max(min, other.min), glm::min(max, other.max)}; }
    /// The same points, counted from `origin`.
    [[nodiscard]] Window from(glm::i64vec2 origin) const { return {min - origin, max - origin}; }
    /// The cells, 2^bits on a side, that hold the points.
    [[nodiscard]] Window cells(int bits) const { return {min >> int64_t{bits}, max >> int64_t{bits}}; }
    /// The points of one such cell.
    [[nodiscard]] static Window ofCell(glm::i64vec2 cell, int bits) {
        return {cell << int64_t{bits}, ((cell + int64_t{1}) << int64_t{bits}) - int64_t{1}};
    }
};

/// What is left of a triangle after cutting it to at most two slabs.
class Polygon {
public:
    explicit Polygon(const Triangle& triangle) : corners_{triangle[0], triangle[1], triangle[2]} {}

    /// Keeps the part whose coordinate on `axis` is from `low` to `high`.
    Polygon& clip(int axis, double low, double high) {
        keepSide(axis, low, 1);
        keepSide(axis, high, -1);
        return *this;
    }

    [[nodiscard]] std::span<const glm::dvec3> corners() const { return {corners_.data(), count_}; }

    /// (lowest, highest) on `axis`. The polygon is not empty.
    [[nodiscard]] glm::dvec2 extent(int axis) const {
        glm::dvec2 range(corners_[0][axis]);
        for (const glm::dvec3& corner : corners())
            range = {std::min(range.x, corner[axis]), std::max(range.y, corner[axis])};
        return range;
    }

private:
    void keepSide(int axis, double plane, double side) {
        const Polygon whole = *this;
        count_ = 0;
        for (size_t index = 0; index < whole.count_ && count_ + 2 <= corners_.size(); ++index) {
            const glm::dvec3& from = whole.corners_[index];
            const glm::dvec3& to = whole.corners_[index + 1 == whole.count_ ? 0 : index + 1];
            const double fromDepth = (from[axis] - plane) * side;
            const double toDepth = (to[axis] - plane) * side;
            if (fromDepth >= 0)
                corners_[count_++] = from;
            if ((fromDepth >= 0) != (toDepth >= 0))
                corners_[count_++] = from + (to - from) * (fromDepth / (fromDepth - toDepth));
        }
    }

    std::array<glm::dvec3, 9> corners_;
    size_t count_ = 3;
};

} // namespace grassbake
