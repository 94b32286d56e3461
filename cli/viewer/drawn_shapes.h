#pragma once

// The recipe's curves and outlines as they lie on the ground, to be shown and pointed at.

#include "settings.h"

namespace grassbake::viewer {

/// Where a ray meets ground that can grow something. It passes through blockers that have files of their own.
[[nodiscard]] std::optional<glm::dvec3> pickGround(const Session& session, Ray ray);

struct DrawnShape {
    struct Corner {
        glm::dvec3 point;
        size_t span; ///< the index of the shape's point before it
    };

    KeyPath owner;    ///< the named shape, or the rule that has the points in it
    std::string name; ///< empty for those
    bool isOutline = false;
    std::optional<bool> smooth;
    std::vector<glm::dvec2> points;

    std::vector<glm::dvec3> handles; ///< `points` on the ground
    std::vector<Corner> line;        ///< pathOf() on the ground, in short pieces

    [[nodiscard]] const char* key() const { return isOutline ? "outline" : "curve"; }
    [[nodiscard]] size_t fewestPoints() const { return isOutline ? 3 : 2; }
    /// Fills `handles` and `line`.
    void drape(const Session& session);
};

/// Those of the level and of one layer, draped. Shapes that `before` has too are taken from there.
[[nodiscard]] std::vector<DrawnShape> drawnShapesOf(const Session& session, const Setting& root, size_t layer,
                                                    std::span<const DrawnShape> before);

/// A point of a shape, or a place on its line.
struct ShapeHit {
    size_t shape;
    size_t point; ///< on the line, the one before it
    bool isOnLine;
};

/// The nearest point within `reach` radians of a ray, or failing that, the nearest line.
[[nodiscard]] std::optional<ShapeHit> pickShape(std::span<const DrawnShape> shapes, const Ray& ray, double reach);

} // namespace grassbake::viewer
