#include "box_tree.h"

#include <algorithm>

namespace grassbake {

// Each node is split at the middle of its things' centres, along the longest axis.
BoxTree::BoxTree(uint32_t count, const std::function<WorldBox(uint32_t)>& boundsOf, uint32_t mostInLeaf) {
    if (count == 0)
        return;
    origin_ = boundsOf(0).min;
    struct Centre {
        glm::vec3 at;
        uint32_t item;
    };
    std::vector<Box<3, float>> boxes(count);
    std::vector<Centre> centres(count);
    for (uint32_t item = 0; item < count; ++item) {
        const WorldBox box = boundsOf(item);
        boxes[item] = {box.min - origin_, box.max - origin_};
        centres[item] = {(boxes[item].min + boxes[item].max) / 2.0F, item};
    }

    nodes_.push_back({{}, 0, count});
    for (std::vector<uint32_t> waiting{0}; !waiting.empty();) {
        const uint32_t index = waiting.back();
        waiting.pop_back();
        const Node node = nodes_[index];
        if (node.count <= mostInLeaf)
            continue;
        const auto own = std::span(centres).subspan(node.first, node.count);
        Box<3, float> spread;
        for (const Centre& centre : own)
            spread.include(centre.at);
        const glm::vec3 size = spread.max - spread.min;
        const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.z >= size.y ? 2 : 1;
        const float middle = spread.min[axis] + size[axis] / 2;
        auto lower = static_cast<uint32_t>(
            std::partition(own.begin(), own.end(), [&](const Centre& each) { return each.at[axis] < middle; }) -
            own.begin());
        if (lower == 0 || lower == node.count) // they are all at one place
            lower = node.count / 2;
        nodes_[index] = {{}, static_cast<uint32_t>(nodes_.size()), 0};
        for (const Node child : {Node{{}, node.first, lower}, Node{{}, node.first + lower, node.count - lower}}) {
            waiting.push_back(static_cast<uint32_t>(nodes_.size()));
            nodes_.push_back(child);
        }
    }

    items_.resize(count);
    std::ranges::transform(centres, items_.begin(), &Centre::item);
    for (size_t index = nodes_.size(); index-- > 0;) { // children come after their parent
        Node& node = nodes_[index];
        for (uint32_t child = node.first; node.count == 0 && child < node.first + 2; ++child)
            node.box.include(nodes_[child].box);
        for (uint32_t at = node.first; at < node.first + node.count; ++at)
            node.box.include(boxes[items_[at]]);
    }
}

const BoxTree& TriangleTree::get() const {
    constexpr uint32_t kMostInLeaf = 8;
    std::call_once(once_, [&] {
        const auto boundsOf = [&](uint32_t index) {
            WorldBox box;
            for (int corner = 0; corner < 3; ++corner)
                box.include(mesh_.positions[mesh_.triangles[index][corner]]);
            return box;
        };
        tree_ = std::make_unique<BoxTree>(static_cast<uint32_t>(mesh_.triangles.size()), boundsOf, kMostInLeaf);
    });
    return *tree_;
}

} // namespace grassbake
