#pragma once

#include "grid.h"
#include "surface.h"

#include <atomic>

namespace grassbake {

/// The triangles near each block: a square of a few columns, which is one task for a thread.
class BlockIndex {
public:
    /// Indexes what lies within `margin` metres of the lattice points in `area`. Throws if that is absurdly many
    /// blocks.
    BlockIndex(Surfaces surfaces, const Grid& grid, const Window& area, int blockBits, double margin);

    /// The blocks that have triangles, in the order of columnPrecedes().
    [[nodiscard]] std::span<const glm::ivec2> blocks() const { return blocks_; }
    /// The lattice points of the area that lie in the rectangle around blocks().
    [[nodiscard]] Window covered() const;

    /// Lists the triangles near each column in `columns`, which lie in one block, row by row.
    /// Each list is in the order of the surfaces.
    void sortIntoColumns(const Window& columns, std::vector<std::vector<Run>>& lists) const;

private:
    struct Entry {
        glm::ivec2 block;
        Run run; ///< for a heightmap, only the surface: it finds its own triangles
    };
    using Entries = std::vector<Entry>;

    /// In the order of the surfaces.
    [[nodiscard]] std::vector<Entries> findEntries() const;
    [[nodiscard]] Entries entriesOf(Run run, TriangleGroup& group, std::atomic<int64_t>& largeEntries) const;

    /// Calls `visit(cell)` for the cells within `limit`, of 2^bits steps, that triangle `at` can put a root in or near.
    template <class Visit>
    void forEachCell(const TriangleGroup& group, size_t at, int bits, const Window& limit, const Visit& visit) const;

    [[nodiscard]] Window cellsNear(const Surface& surface, int bits) const;

    Surfaces surfaces_;
    const Grid& grid_;
    Window area_;
    int blockBits_;
    double margin_;
    std::vector<glm::ivec2> blocks_;
    std::vector<size_t> starts_; ///< of each block's runs, and then the end
    std::vector<Run> runs_;
};

/// A block is one column, which saves sorting its triangles a second time, unless that would make the index large.
[[nodiscard]] int chooseBlockBits(const Surfaces& surfaces, const Grid& grid);

} // namespace grassbake
