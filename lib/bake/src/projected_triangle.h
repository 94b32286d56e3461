#pragma once

#include "geometry.h"

namespace grassbake {

/// A triangle seen along the axis that it faces most, with a preference for Y. (u, v) are the other two axes.
struct ProjectedTriangle {
    uint32_t index;
    const Triangle* corners; ///< metres
    glm::dvec3 face;         ///< faceVector(*corners)
    double faceLength;
    int axis;
    std::array<glm::i64vec2, 3> snapped; ///< (u, v) in sub-steps
    Window points;                       ///< the lattice (u, v) in its box
    int64_t area;                        ///< twice its signed area, in sub-steps
    double threshold;                    ///< it keeps the tile's points up to this rank
    glm::dvec3 anchor;                   ///< (u, v, depth) of its first corner, in steps
    glm::dvec2 slope;                    ///< of the depth along u and v

    /// (u, v, depth) of a world vector.
    template <class Scalar>
    [[nodiscard]] glm::vec<3, Scalar> turned(glm::vec<3, Scalar> world) const {
        using Vector = glm::vec<3, Scalar>;
        return axis == 1 ? Vector(world.x, world.z, world.y) : axis == 0 ? Vector(world.z, world.y, world.x) : world;
    }

    /// Sets every member. `pointsPerTile` is the threshold for level ground.
    void project(uint32_t triangleIndex, const Triangle& triangle, double stepsPerMetre, double pointsPerTile) {
        index = triangleIndex;
        corners = &triangle;
        face = faceVector(triangle);
        faceLength = glm::length(face);
        const glm::dvec3 facing = glm::abs(face);
        axis = !(facing.y < faceLength / 2) ? 1 : facing.x >= facing.z ? 0 : 2;
        const glm::dvec3 toward = turned(face);
        const double perDepth = 1 / toward.z;
        threshold = pointsPerTile * (faceLength * std::abs(perDepth));
        anchor = turned(triangle[0]) * stepsPerMetre;
        slope = glm::dvec2(toward) * -perDepth;
        if (!(faceLength < HUGE_VAL)) { // a hole
            faceLength = 0;
            return;
        }
        for (size_t corner = 0; corner < 3; ++corner) {
            const glm::dvec3 steps = turned(triangle[corner]) * stepsPerMetre;
            snapped[corner] = {snapToSubSteps(steps.x), snapToSubSteps(steps.y)};
        }
        points = Window{glm::min(snapped[0], glm::min(snapped[1], snapped[2])) + (kSubSteps - 1),
                        glm::max(snapped[0], glm::max(snapped[1], snapped[2])) - int64_t{1}}
                     .cells(kSubStepBits);
        const glm::u64vec2 side1(snapped[1] - snapped[0]); // unsigned, as this may overflow if isTooLarge()
        const glm::u64vec2 side2(snapped[2] - snapped[0]);
        area = static_cast<int64_t>(side1.x * side2.y - side1.y * side2.x);
    }

    [[nodiscard]] double depthAt(glm::i64vec2 point) const {
        return anchor.z + glm::dot(slope, glm::dvec2(point) - glm::dvec2(anchor));
    }

    [[nodiscard]] bool isTooLarge() const {
        return std::max(points.max.x - points.min.x, points.max.y - points.min.y) >= kLongestEdge / kSubSteps;
    }

    /// The edge across from each corner, for (u, v) that count from the lattice point `origin`.
    [[nodiscard]] std::array<Edge, 3> edgesFrom(glm::i64vec2 origin) const {
        const glm::i64vec2 a = snapped[0] - origin * kSubSteps;
        const glm::i64vec2 b = snapped[1] - origin * kSubSteps;
        const glm::i64vec2 c = snapped[2] - origin * kSubSteps;
        if (area < 0)
            return {Edge::between(c, b), Edge::between(a, c), Edge::between(b, a)};
        return {Edge::between(b, c), Edge::between(c, a), Edge::between(a, b)};
    }
};

} // namespace grassbake
