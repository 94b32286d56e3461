#include "gap_tree.h"

namespace grassbake {
namespace {

/// By more than the kernel's rounding, so that passing over a box never changes a result.
inline Box<3, float> widenedForRounding(const WorldBox& steps) {
    const glm::dvec3 furthest = glm::max(-steps.min, steps.max);
    const WorldBox box = steps.widened(0.01 + 1e-6 * std::max({furthest.x, furthest.y, furthest.z}));
    return {box.min, box.max};
}

} // namespace

void GapTree::moveTo(const ShapeTree& shape, glm::i64vec3 origin) {
    if (&shape == shape_ && origin == origin_)
        return;
    shape_ = &shape;
    origin_ = origin;
    nodes_.clear();
    sources_.clear();
    triangles_.clear();
    addNode({nullptr, &shape.surfaces, shape.surfaces.nodes().data()});
}

std::span<const uint32_t> GapTree::nodesNear(const Box<2, float>& area, float reach) {
    const Box<2, float> reached = area.widened(reach * 1.001F + 1);
    const float smallEnough = glm::distance(reached.min, reached.max);
    near_.clear();
    for (stack.assign(1, 0); !stack.empty();) {
        const uint32_t index = stack.back();
        stack.pop_back();
        const Box<2, float> box{xz(nodes_[index].box.min), xz(nodes_[index].box.max)};
        if (!box.meets(reached))
            continue;
        if (glm::distance(box.min, box.max) <= smallEnough || open(index).isLeaf)
            near_.push_back(index);
        else
            stack.insert(stack.end(), {nodes_[index].first, nodes_[index].first + 1});
    }
    return near_;
}

void GapTree::addNode(const Source& source) {
    WorldBox box = source.tree->boundsOf(*source.node);
    if (source.surface != nullptr)
        box = transformed(box, glm::dmat4(source.surface->toWorld));
    nodes_.emplace_back().box = widenedForRounding(
        {box.min * stepsPerMetre_ - glm::dvec3(origin_), box.max * stepsPerMetre_ - glm::dvec3(origin_)});
    sources_.push_back(source);
}

void GapTree::addChildren(uint32_t index) {
    const auto [surface, tree, node] = sources_[index];
    if (node->count > 0 && surface == nullptr) { // a surface stands for the root of its own tree
        const Surface& part = *surfaces_[shape_->firstSurface + tree->items(*node).front()];
        const BoxTree& own = part.triangleTree->get();
        if (own.nodes().empty()) {
            nodes_[index].isLeaf = nodes_[index].isOpen = true;
            return;
        }
        sources_[index] = {&part, &own, own.nodes().data()};
        addChildren(index);
    } else if (node->count > 0) {
        addTriangles(index);
    } else {
        nodes_[index].first = static_cast<uint32_t>(nodes_.size());
        nodes_[index].isOpen = true;
        for (const BoxTree::Node& child : tree->nodes().subspan(node->first, 2))
            addNode({surface, tree, &child});
        const auto centreOf = [](const Node& each) { return xz(each.box.min + each.box.max) / 2.0F; };
        const glm::vec2 first = centreOf(nodes_.end()[-2]);
        const glm::vec2 second = centreOf(nodes_.back());
        nodes_[index].divider = {second - first, -glm::dot(second - first, first + second) / 2};
    }
}

/// The leaf also gets a tighter box, which matters for an instance that is turned.
void GapTree::addTriangles(uint32_t index) {
    const auto [surface, tree, node] = sources_[index];
    group_.count = node->count;
    std::ranges::copy(tree->items(*node), group_.indices.begin());
    surface->fetch(group_);
    const auto first = static_cast<uint32_t>(triangles_.size());
    WorldBox box;
    for (const size_t at : group_.all()) {
        Triangle corners = group_.triangle(at);
        if (shape_->isLines) // level, so that its long side is the line
            corners[0].y = corners[1].y = corners[2].y = 0;
        const auto [a, b, c] = SortedTriangle(corners, stepsPerMetre_, origin_).steps;
        box.include({glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))});
        triangles_.emplace_back(a, b, c);
    }
    nodes_[index] = {widenedForRounding(box), first, static_cast<uint16_t>(group_.count), true, true};
}

} // namespace grassbake
