#include "kit.h"

#include "scene/exact_math.h"

#include <grassbake/glsl/blade.h>

#include <numbers>

namespace grassbake::plants {
namespace {

constexpr int kCurveSteps = 16;

/// Where a curve's segments meet, from 0 to 1. They crowd toward the tip if the bend does.
double jointOf(const Curve& curve, int joint, int segments) {
    const double share = static_cast<double>(joint) / segments;
    return curve.power > 2 ? std::sqrt(share) * (1.125 - 0.125 * share) : share;
}

double stripArea(const Curve& curve, Outline outline, int segments) {
    double area = 0;
    for (int segment = 0; segment < segments; ++segment) {
        const double from = jointOf(curve, segment, segments);
        const double to = jointOf(curve, segment + 1, segments);
        area += (outline(from) + outline(to)) * glm::distance(curve.at(from).origin, curve.at(to).origin);
    }
    return area;
}

} // namespace

Color rgb(uint32_t code) {
    const auto channel = [code](int shift) { return srgbToLinear((code >> shift & 0xFF) / 255.0); };
    return {channel(16), channel(8), channel(0)};
}

Dice Dice::operator[](int part) const {
    return {glsl::scramble(seed + 0x9E3779B9U * static_cast<uint32_t>(part + 1))};
}

double Dice::between(double low, double high) const {
    return low + (high - low) * seed * 0x1p-32;
}

Frame Frame::tilted(double degrees) const {
    return {origin, axes * glm::dmat3(rotationAbout(0, degrees))};
}

Frame Frame::turned(double degrees) const {
    return {origin, axes * glm::dmat3(rotationAbout(1, degrees))};
}

Frame Frame::swung(double degrees) const {
    return {origin, axes * glm::dmat3(rotationAbout(2, degrees))};
}

Frame Curve::at(double along) const {
    const auto bendAt = [&](double place) {
        double degrees = bend;
        for (int factor = 0; factor < power; ++factor)
            degrees *= place;
        return degrees;
    };
    glm::dvec2 heading(0);
    for (int step = 0; step < kCurveSteps; ++step)
        heading += cosSinDegrees(bendAt(along * (step + 0.5) / kCurveSteps));
    const glm::dvec2 way = heading * (length * along / kCurveSteps);
    return start.moved(0, way.x, way.y).tilted(bendAt(along)).turned(twist * along);
}

double strap(double along) {
    return 1 - along * along * along;
}

double lance(double along) {
    return 3.2 * (along + 0.12) * (1 - along);
}

uint32_t Model::vertexAt(const Point& point) {
    const glm::dvec3 position = glm::round(point.position * 0x1p16) * 0x1p-16; // exact as a float
    const glm::vec4 color(glm::min(point.color, 1.0), 1);
    const auto [found, isNew] = vertices_.try_emplace({position.x, position.y, position.z, color.r, color.g, color.b},
                                                      static_cast<uint32_t>(vertices_.size()));
    if (isNew) {
        mesh_.positions.push_back(position);
        mesh_.normals.emplace_back(point.normal);
        mesh_.colors.push_back(color);
    }
    return found->second;
}

void Model::triangle(const Point& a, const Point& b, const Point& c) {
    if (a.position == b.position || b.position == c.position || c.position == a.position)
        return;
    const glm::vec3 normal = glm::cross(b.position - a.position, c.position - a.position);
    const std::array corners{vertexAt(a), vertexAt(b), vertexAt(c)};
    mesh_.triangles.emplace_back(corners[0], corners[1], corners[2]);
    for (const uint32_t corner : corners)
        mesh_.normals[corner] += normal;
}

void Model::sheet(int rows, int columns, const std::function<Point(int, int)>& cornerAt) {
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const std::array cell{cornerAt(row, column), cornerAt(row, column + 1), cornerAt(row + 1, column + 1),
                                  cornerAt(row + 1, column)};
            const size_t split = 2 * column < columns ? 0 : 1; // mirrored, so that a leaf's halves match
            triangle(cell[split], cell[split + 1], cell[split + 2]);
            triangle(cell[split], cell[split + 2], cell[(split + 3) % 4]);
        }
    }
}

void Model::tube(const Curve& curve, int sides, const std::vector<Ring>& rings) {
    // A convex shape's mean width follows its perimeter.
    const double widened = std::numbers::pi / (sides * cosSinDegrees(180.0 / sides).y);
    sheet(static_cast<int>(rings.size()) - 1, sides == 2 ? 1 : sides, [&](int row, int column) {
        const Ring& ring = rings[static_cast<size_t>(row)];
        const glm::dvec2 out = cosSinDegrees(360.0 * column / sides) * (ring.radius * widened);
        return Point{curve.at(ring.along).point(out.x, 0, -out.y), ring.color};
    });
}

void Model::leaf(const Curve& curve, Outline outline, const Skin& skin, int segments) {
    const double radius = skin.radius * stripArea(curve, outline, kCurveSteps) / stripArea(curve, outline, segments);
    sheet(segments, 1, [&](int row, int column) {
        const double along = jointOf(curve, row, segments);
        return Point{curve.at(along).point((2 * column - 1) * radius * outline(along), 0, 0),
                     glm::mix(skin.root, skin.tip, along)};
    });
}

void Model::stem(const Curve& curve, const Skin& skin, int segments) {
    if (lod_ == 2)
        return tube(curve, 2, {{0, 1.8 * skin.radius, glm::mix(skin.root, skin.tip, 0.25)}, {0.95, 0, skin.tip}});
    const int count = lod_ == 0 ? segments : (segments + 1) / 2;
    std::vector<Ring> rings;
    for (int joint = 0; joint <= count; ++joint) {
        const double along = jointOf(curve, joint, count);
        rings.push_back({along, skin.radius * (1 - 0.3 * along), glm::mix(skin.root, skin.tip, along)});
    }
    tube(curve, lod_ == 0 ? 3 : 2, rings);
}

Mesh Model::finish() && {
    for (glm::vec3& normal : mesh_.normals)
        normal = glm::normalize(normal);
    return std::move(mesh_);
}

} // namespace grassbake::plants
