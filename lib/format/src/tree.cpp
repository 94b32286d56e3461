#include "base/huge_pages.h"

#include <grassbake/tree.h>

#include <numeric>

namespace grassbake {
namespace {

/// Splits the leaves from the top down, in place, and appends nodes breadth first.
class TreeBuilder {
public:
    TreeBuilder(const LayerInfo& layer, std::span<const Chunk> chunks)
        : layer_(layer), chunks_(chunks), cells_(largeVector<glm::ivec3>(chunks.size())), upper_(chunks.size()) {
        std::ranges::transform(chunks, cells_.begin(), &Chunk::cell);
        tree_.nodes.reserve(chunks.size() / 2); // terrain needs a few less
        preferHugePages(tree_.nodes.data(), tree_.nodes.capacity() * sizeof(TreeNode));
        tree_.leaves.resize(chunks.size());
        std::iota(tree_.leaves.begin(), tree_.leaves.end(), 0U);
    }

    Tree build() && {
        const Range all{0, static_cast<uint32_t>(chunks_.size())};
        const auto octant = [](glm::ivec3 cell) { return childSlot(glm::greaterThanEqual(cell, glm::ivec3(0))); };
        split(all, true, octant, [&](Range leaves) { addNode(leaves, commonTier(leaves)); });
        tree_.topCount = static_cast<uint32_t>(tree_.nodes.size());

        for (size_t index = 0; index < tree_.nodes.size(); ++index)
            addChildren(index);
        for (size_t index = tree_.nodes.size(); index-- > 0;)
            summarise(tree_.nodes[index]);
        return std::move(tree_);
    }

private:
    struct Range {
        uint32_t begin;
        uint32_t end;
    };

    static size_t childSlot(glm::ivec3 upper) { return static_cast<size_t>(upper.x | upper.z << 1 | upper.y << 2); }

    [[nodiscard]] glm::ivec3 cellAt(uint32_t leaf) const { return cells_[tree_.leaves[leaf]]; }

    /// The lowest inner tier at which `leaves`, all in one octant, have one ancestor.
    [[nodiscard]] int commonTier(Range leaves) const {
        int tier = 1;
        for (uint32_t leaf = leaves.begin; leaf < leaves.end; ++leaf)
            while (ancestorCell(cellAt(leaf), tier) != ancestorCell(cellAt(leaves.begin), tier))
                ++tier;
        return tier;
    }

    /// Groups `leaves` by `slotOf(cell)`, below 8, and calls `visit` with each group that has members. Leaves keep the
    /// order of their columns, which is that of the slots along X and Z, so only a split in Y moves any.
    template <class SlotOf, class Visit>
    void split(Range leaves, bool splitsY, const SlotOf& slotOf, const Visit& visit) {
        const auto slotOfChunk = [&](uint32_t chunk) { return slotOf(cells_[chunk]); };
        uint32_t* const all = tree_.leaves.data();
        if (splitsY) {
            uint32_t* lowerEnd = all + leaves.begin;
            uint32_t* upperEnd = upper_.data();
            for (const uint32_t chunk : std::span(lowerEnd, all + leaves.end))
                *(slotOfChunk(chunk) < childSlot({0, 1, 0}) ? lowerEnd : upperEnd)++ = chunk;
            std::copy(upper_.data(), upperEnd, lowerEnd);
        }
        for (uint32_t begin = leaves.begin, end = 0; begin < leaves.end; begin = end) {
            const auto slot = slotOfChunk(all[begin]);
            end = static_cast<uint32_t>(std::ranges::upper_bound(all + begin, all + leaves.end, slot, {}, slotOfChunk) -
                                        all);
            visit(Range{begin, end});
        }
    }

    void addNode(Range leaves, int tier) {
        tree_.nodes.push_back({.tier = static_cast<uint8_t>(tier)});
        ranges_.push_back(leaves);
    }

    void addChildren(size_t parent) {
        const int tier = tree_.nodes[parent].tier;
        const Range leaves = ranges_[parent];
        const uint32_t firstChild = tier > 1 ? static_cast<uint32_t>(tree_.nodes.size()) : leaves.begin;
        uint8_t childCount = 0;
        const auto slotOf = [&](glm::ivec3 cell) {
            return childSlot(ancestorCell(cell, tier - 1) & glm::ivec3(1, tier % 2, 1));
        };
        split(leaves, tier % 2 == 1, slotOf, [&](Range child) {
            ++childCount;
            if (tier > 1)
                addNode(child, tier - 1);
        });
        tree_.nodes[parent].firstChild = firstChild;
        tree_.nodes[parent].childCount = childCount;
    }

    void summarise(TreeNode& node) const {
        const auto include = [&](const LatticeBox& bounds, uint64_t rootCount, uint32_t maxSize) {
            node.bounds.include(bounds);
            node.rootCount += rootCount;
            node.maxSize = std::max(node.maxSize, static_cast<uint16_t>(maxSize));
        };
        for (uint32_t index = node.firstChild; index < node.firstChild + node.childCount; ++index) {
            if (node.tier > 1) {
                const TreeNode& child = tree_.nodes[index];
                include(child.bounds, child.rootCount, child.maxSize);
            } else {
                const Chunk& chunk = chunks_[tree_.leaves[index]];
                include(layer_.bounds(chunk), chunk.rootCount, chunk.maxSize);
            }
        }
    }

    const LayerInfo& layer_;
    std::span<const Chunk> chunks_;
    std::vector<glm::ivec3> cells_; ///< apart from the chunks, so that a pass over them reads a quarter as much
    std::vector<uint32_t> upper_;
    std::vector<Range> ranges_; ///< the leaves below each node
    Tree tree_;
};

} // namespace

Tree buildTree(const LayerInfo& layer, std::span<const Chunk> chunks) {
    return TreeBuilder(layer, chunks).build();
}

} // namespace grassbake
