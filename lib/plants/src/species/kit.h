#pragma once

// A modelling kit for plants. Lengths are in metres and angles in degrees. It gives the same bits on every machine.

#include "scene/scene.h"

#include <functional>
#include <map>

namespace grassbake::plants {

using Color = glm::dvec3; ///< linear

/// From sRGB, written as 0xRRGGBB.
[[nodiscard]] Color rgb(uint32_t code);

/// Random numbers with no state, so that every LOD gets the same ones whatever it leaves out.
struct Dice {
    uint32_t seed = 0;

    /// The dice of one part of the plant.
    [[nodiscard]] Dice operator[](int part) const;
    [[nodiscard]] double between(double low, double high) const;
};

/// The turn from one leaf to the next that spreads any number of them evenly.
constexpr double kGoldenAngle = 137.5;

/// A place on a plant. Y is the way it grows, Z is its front, and a leaf's width lies along X.
struct Frame {
    glm::dvec3 origin{0};
    glm::dmat3 axes{1};

    [[nodiscard]] glm::dvec3 point(double x, double y, double z) const { return origin + axes * glm::dvec3(x, y, z); }
    [[nodiscard]] Frame moved(double x, double y, double z) const { return {point(x, y, z), axes}; }
    [[nodiscard]] Frame tilted(double degrees) const; ///< toward its front
    [[nodiscard]] Frame turned(double degrees) const; ///< about the way it grows
    [[nodiscard]] Frame swung(double degrees) const;  ///< sideways
};

/// The centre line of a stem or a leaf.
struct Curve {
    Frame start;
    double length = 0;
    double bend = 0;  ///< toward its front, from end to end
    int power = 1;    ///< 1 bends it evenly, and more bends it nearer the tip
    double twist = 0; ///< about itself, from end to end

    /// `along` is 0 at the start and 1 at the tip.
    [[nodiscard]] Frame at(double along) const;
};

/// A share of the greatest width, for each place along a leaf.
using Outline = double (*)(double along);
[[nodiscard]] double strap(double along); ///< even, and then pointed
[[nodiscard]] double lance(double along); ///< widest in the middle

struct Skin {
    double radius = 0; ///< or half the width
    Color root{0};
    Color tip = root;
};

struct Ring {
    double along = 0;
    double radius = 0;
    Color color{0};
};

struct Point {
    glm::dvec3 position{0};
    Color color{0};
    glm::dvec3 normal{0}; ///< one of about unit length outweighs those of the faces
};

/// One LOD of a plant. Points with the same place and colour become one vertex, which smooths the faces around it.
class Model {
public:
    explicit Model(size_t lod) : lod_(lod) {}

    [[nodiscard]] size_t lod() const { return lod_; }
    template <class Value>
    [[nodiscard]] Value byLod(Value finest, Value middle, Value coarsest) const {
        return std::array{finest, middle, coarsest}[lod_];
    }

    /// It is left out if two of its corners meet.
    void triangle(const Point& a, const Point& b, const Point& c);
    /// A grid of cells, whose corners run from (0, 0) to (rows, columns).
    void sheet(int rows, int columns, const std::function<Point(int row, int column)>& cornerAt);
    /// It is as wide on average as a round one, however few its sides. With 2 sides it is flat.
    void tube(const Curve& curve, int sides, const std::vector<Ring>& rings);
    /// A flat strip, which has the same area however few its segments.
    void leaf(const Curve& curve, Outline outline, const Skin& skin, int segments);
    /// Round in the finest LOD, flat in the next, and one triangle in the last.
    void stem(const Curve& curve, const Skin& skin, int segments);

    [[nodiscard]] Mesh finish() &&;

private:
    uint32_t vertexAt(const Point& point);

    size_t lod_;
    Mesh mesh_;
    std::map<std::array<double, 6>, uint32_t> vertices_; ///< by position and colour
};

} // namespace grassbake::plants
