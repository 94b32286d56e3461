#pragma once

#include <grassbake/format.h>

namespace grassbake {

/// The cell, on the grid of `tier`, of the node above the chunk at `cell`. Y halves at odd tiers only.
[[nodiscard]] inline glm::ivec3 ancestorCell(glm::ivec3 cell, int tier) {
    const auto halve = [](int64_t value, int times) { return static_cast<int>(value >> times); };
    return {halve(cell.x, tier), halve(cell.y, (tier + 1) / 2), halve(cell.z, tier)};
}

/// The one tree that the format allows over `chunks`, which are in the order of chunkPrecedes().
[[nodiscard]] Tree buildTree(const LayerInfo& layer, std::span<const Chunk> chunks);

/// Calls `visit(chunkIndex)` for each chunk that passes `accepts(WorldBox rootBounds, uint32_t maxSize)`, as do all
/// of its ancestors.
template <class Accepts, class Visit>
void queryTree(const Layer& layer, const Accepts& accepts, const Visit& visit) {
    const auto descend = [&](const auto& self, const TreeNode& node) -> void {
        if (!accepts(layer.toWorld(node.bounds), uint32_t{node.maxSize}))
            return;
        for (uint32_t child = node.firstChild; child < node.firstChild + node.childCount; ++child) {
            if (node.tier > 1) {
                self(self, layer.tree.nodes[child]);
                continue;
            }
            const uint32_t index = layer.tree.leaves[child];
            if (const Chunk& chunk = layer.chunks[index]; accepts(layer.toWorld(layer.bounds(chunk)), chunk.maxSize))
                visit(index);
        }
    };
    for (uint32_t top = 0; top < layer.tree.topCount; ++top)
        descend(descend, layer.tree.nodes[top]);
}

} // namespace grassbake
