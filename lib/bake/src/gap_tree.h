#pragma once

#include "box_tree.h"
#include "surface.h"

namespace grassbake {

/// Some surfaces of one shape, in a tree.
struct ShapeTree {
    uint32_t firstSurface; ///< the tree's things count from here
    uint32_t endSurface;
    bool isLines;     ///< all of them are, or none
    BoxTree surfaces; ///< with one in each leaf
};

/// A triangle in lattice steps from some origin, with its corners from the lowest to the highest.
struct SortedTriangle {
    SortedTriangle(const Triangle& corners, double stepsPerMetre, glm::i64vec3 origin) {
        const bool firstOverSecond = corners[0].y > corners[1].y;
        const bool firstOverThird = corners[0].y > corners[2].y;
        const bool secondOverThird = corners[1].y > corners[2].y;
        const size_t lowest = firstOverThird && secondOverThird ? 2 : firstOverSecond ? 1 : 0;
        const size_t highest = firstOverSecond && firstOverThird ? 0 : secondOverThird ? 1 : 2;
        const auto inSteps = [&](size_t corner) { return corners[corner] * stepsPerMetre - glm::dvec3(origin); };
        steps = {inSteps(lowest), inSteps(3 - lowest - highest), inSteps(highest)};
        isTurnedOver = firstOverSecond != (firstOverThird != secondOverThird); // once for each pair out of order
    }

    Triangle steps;
    bool isTurnedOver; ///< by the sorting
};

/// A triangle as measureGaps() reads it, in lattice steps.
struct GapTriangle {
    /// A side, from its lower end.
    struct Side {
        Side(glm::vec3 low, glm::vec3 high) : across(xz(high - low)), perHeight(1 / std::max(high.y - low.y, 1e-3F)) {}

        glm::vec2 across;
        float perHeight;
    };

    /// A share of a squared length that is more than its rounding.
    static constexpr float kRounding = 4e-6F;

    GapTriangle(glm::vec3 low, glm::vec3 middle, glm::vec3 high)
        : lowest(xz(low)), heights(low.y, middle.y, high.y), longSide(low, high), lowerSide(low, middle),
          upperSide(middle, high), rounding(kRounding * (glm::dot(longSide.across, longSide.across) +
                                                         glm::dot(lowerSide.across, lowerSide.across))) {}

    glm::vec2 lowest;  ///< that corner's X and Z
    glm::vec3 heights; ///< of the corners, rising
    Side longSide;
    Side lowerSide;
    Side upperSide;
    float rounding; ///< in square steps
};

/// One ShapeTree as the probes near one place see it: its tree of surfaces and their trees of triangles, joined, and in
/// lattice steps from that place. A node is worked out only when a search first opens it, so instances are never
/// expanded. One for each thread.
class GapTree {
public:
    struct Node {
        Box<3, float> box;
        uint32_t first = 0; ///< of its two children, or of a leaf's triangles
        uint16_t count = 0; ///< of those triangles
        bool isLeaf = false;
        bool isOpen = false;  ///< until then, only `box` is known
        glm::vec3 divider{0}; ///< (a, b, c): where a X + b Z + c is above 0, the second child is the nearer
    };

    GapTree(const Surfaces& surfaces, double stepsPerMetre) : surfaces_(surfaces), stepsPerMetre_(stepsPerMetre) {}

    /// Keeps what is worked out already if the two are as they were. The root is then node 0.
    void moveTo(const ShapeTree& shape, glm::i64vec3 origin);

    /// References to nodes last until the next open().
    [[nodiscard]] const Node& operator[](uint32_t index) const { return nodes_[index]; }
    [[nodiscard]] const Node& open(uint32_t index) {
        if (!nodes_[index].isOpen)
            addChildren(index);
        return nodes_[index];
    }
    [[nodiscard]] const GapTriangle& triangle(uint32_t index) const { return triangles_[index]; }

    /// A few nodes that hold every triangle within `reach` of `area`, so that searches there need not start at the
    /// root. They last until the next call.
    [[nodiscard]] std::span<const uint32_t> nodesNear(const Box<2, float>& area, float reach);

    std::vector<uint32_t> stack; ///< for a search to use

private:
    /// Where a node came from.
    struct Source {
        const Surface* surface; ///< null in the tree of surfaces
        const BoxTree* tree;
        const BoxTree::Node* node;
    };

    void addChildren(uint32_t index);
    void addNode(const Source& source);
    void addTriangles(uint32_t index);

    TriangleGroup group_;
    const Surfaces& surfaces_;
    double stepsPerMetre_;
    const ShapeTree* shape_ = nullptr;
    glm::i64vec3 origin_{0};
    std::vector<Node> nodes_;
    std::vector<Source> sources_; ///< for each node
    std::vector<GapTriangle> triangles_;
    std::vector<uint32_t> near_;
};

} // namespace grassbake
