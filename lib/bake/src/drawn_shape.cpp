#include "bake/drawn_shape.h"

#include <grassbake/error.h>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>

namespace grassbake {
namespace {

/// The control point after `from` on the way to `to`, for a centripetal Catmull-Rom spline as a Bézier curve. That
/// spline neither loops nor overshoots where its points are unevenly spaced.
glm::dvec2 handleAfter(glm::dvec2 before, glm::dvec2 from, glm::dvec2 to) {
    const double behind = std::sqrt(glm::distance(before, from));
    const double ahead = std::sqrt(glm::distance(from, to));
    if (behind == 0)
        return from + (to - from) / 3.0;
    const glm::dvec2 tangent = (from - before) / behind + (to - from) / ahead - (to - before) / (behind + ahead);
    return from + tangent * (ahead / 3);
}

/// Adds the corners between the ends of a Bézier curve.
void addBend(const std::array<glm::dvec2, 4>& controls, std::vector<glm::dvec2>& path) {
    constexpr double kTolerance = 0.02; // metres
    constexpr double kMostPieces = 64;
    const auto [a, b, c, d] = controls;
    const double bend = std::max(glm::length(a - 2.0 * b + c), glm::length(b - 2.0 * c + d));
    const auto pieces = static_cast<int>(std::min(std::ceil(std::sqrt(0.75 * bend / kTolerance)), kMostPieces));
    for (int piece = 1; piece < pieces; ++piece) {
        const double t = static_cast<double>(piece) / pieces;
        path.push_back(a + 3 * t * (1 - t) * ((1 - t) * (b - a) + t * (c - a)) + t * t * t * (d - a));
    }
}

} // namespace

std::vector<glm::dvec2> pathOf(const ShapeSource& drawn) {
    const bool isClosed = !drawn.outline.empty();
    std::vector<glm::dvec2> points = isClosed ? drawn.outline : drawn.curve;
    if (isClosed)
        points.push_back(points.front());
    points.erase(std::unique(points.begin(), points.end()), points.end());
    if (points.size() == 1)
        return {points.front(), points.front()};
    if (!drawn.smooth.value_or(!isClosed))
        return points;

    const size_t last = points.size() - 1;
    std::vector path{points.front()};
    for (size_t span = 0; span < last; ++span) {
        const glm::dvec2 before = span > 0 ? points[span - 1] : points[isClosed ? last - 1 : 0];
        const glm::dvec2 after = span + 2 <= last ? points[span + 2] : points[isClosed ? 1 : last];
        const glm::dvec2 from = points[span];
        const glm::dvec2 to = points[span + 1];
        addBend({from, handleAfter(before, from, to), handleAfter(after, to, from), to}, path);
        path.push_back(to);
    }
    return path;
}

std::string ShapeSource::title() const {
    if (!name.empty() || !file.empty())
        return name.empty() ? toUtf8(file) : name;
    if (isDrawn())
        return curve.empty() ? "an outline" : "a curve";
    return names.include.empty() ? "parts of the ground" : fmt::to_string(fmt::join(names.include, ", "));
}

Scene sceneOfPath(const ShapeSource& drawn) {
    Mesh lines{.isLines = true};
    for (const glm::dvec2 corner : pathOf(drawn))
        lines.positions.emplace_back(corner.x, 0, corner.y);
    lines.normals.assign(lines.positions.size(), {0, 1, 0});
    for (uint32_t end = 1; end < lines.positions.size(); ++end)
        lines.triangles.emplace_back(end - 1, end, end);
    return {.meshes = {std::move(lines)}, .materials = {{}}, .nodes = {{}}, .instances = {{}}};
}

} // namespace grassbake
