#pragma once

#include "geometry.h"

#include <functional>
#include <mutex>

namespace grassbake {

/// A bounding volume hierarchy over numbered things.
class BoxTree {
public:
    struct Node {
        Box<3, float> box; ///< from the tree's origin
        uint32_t first;    ///< of its things in items(), or of its two children
        uint32_t count;    ///< of its things; 0 if it has children
    };

    BoxTree(uint32_t count, const std::function<WorldBox(uint32_t)>& boundsOf, uint32_t mostInLeaf);

    /// The root comes first. There is none if there are no things.
    [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
    [[nodiscard]] std::span<const uint32_t> items(const Node& leaf) const { return {&items_[leaf.first], leaf.count}; }
    /// Around a node's things, with room for rounding.
    [[nodiscard]] WorldBox boundsOf(const Node& node) const {
        const glm::dvec3 rounding = glm::max(-node.box.min, node.box.max) * 0x1p-23F;
        return {origin_ + glm::dvec3(node.box.min) - rounding, origin_ + glm::dvec3(node.box.max) + rounding};
    }

private:
    glm::dvec3 origin_{0};
    std::vector<Node> nodes_;
    std::vector<uint32_t> items_;
};

/// The BoxTree of a mesh's triangles, in its own space. It is made on first use, from any thread.
class TriangleTree {
public:
    explicit TriangleTree(const Mesh& mesh) : mesh_(mesh) {}
    [[nodiscard]] const BoxTree& get() const;

private:
    const Mesh& mesh_;
    mutable std::once_flag once_;
    mutable std::unique_ptr<BoxTree> tree_;
};

} // namespace grassbake
