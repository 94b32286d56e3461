#pragma once

#include "grid.h"
#include "surface.h"

#include <atomic>

namespace grassbake {

/// The triangles near each sector: a square of a few columns, which is one task for a thread.
class SectorIndex {
public:
    /// Indexes what lies over or under the lattice points in `area`. Throws if that is absurdly many sectors.
    /// Null surfaces are passed over.
    SectorIndex(Surfaces surfaces, const Grid& grid, const Window& area, int sectorBits);

    /// The sectors that have triangles, in the order of columnPrecedes().
    [[nodiscard]] std::span<const glm::ivec2> sectors() const { return sectors_; }
    /// The lattice points of the area that lie in the rectangle around sectors().
    [[nodiscard]] Window covered() const;

    /// Lists the triangles near each column in `columns`, which lie in one sector, row by row.
    /// Each list is in the order of the surfaces. A heightmap's run is empty, since it finds its own triangles.
    void sortIntoColumns(const Window& columns, std::vector<std::vector<Run>>& lists) const;

private:
    struct Entry {
        glm::ivec2 sector;
        Run run;
    };
    using Entries = std::vector<Entry>;

    /// In the order of the surfaces.
    [[nodiscard]] std::vector<Entries> findEntries() const;
    [[nodiscard]] Entries entriesOf(Run run, TriangleGroup& group, std::atomic<int64_t>& largeEntries) const;

    /// Calls `visit(cell)` for the cells within `limit`, of 2^bits steps, that triangle `at` can put a root in or near.
    template <class Visit>
    void forEachCell(const TriangleGroup& group, size_t at, int bits, const Window& limit, const Visit& visit) const;
    /// Calls `visit(cell, some)` for those cells of each triangle of a mesh's run, or of each cluster that lies in one.
    template <class Visit>
    void forEachCell(const Run& run, TriangleGroup& group, int bits, const Window& limit, const Visit& visit) const;

    [[nodiscard]] Window cellsNear(const Surface& surface, int bits) const;

    Surfaces surfaces_;
    Grid grid_;
    Window area_;
    int sectorBits_;
    double margin_;
    std::vector<glm::ivec2> sectors_;
    std::vector<size_t> starts_; ///< of each sector's runs, and then the end
    std::vector<Run> runs_;
};

/// A sector is one column, which saves sorting its triangles a second time, unless that would make the index large.
[[nodiscard]] int chooseSectorBits(const Surfaces& surfaces, const Grid& grid);

} // namespace grassbake
