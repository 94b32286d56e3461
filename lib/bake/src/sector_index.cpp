#include "sector_index.h"

#include "base/per_thread.h"

#include <grassbake/error.h>

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <unordered_map>

namespace grassbake {
namespace {

/// A full sector holds at least 65,536 roots, so this limit leaves room for 68 billion.
constexpr int64_t kMaxSectors = int64_t{1} << 20;
/// Bounds the index where large triangles or heightmaps overlap each other.
constexpr int64_t kMaxLargeEntries = 4 * kMaxSectors;
constexpr uint32_t kTrianglesPerTask = 1U << 13;

Error tooMuchGround(const Surface& surface) {
    const glm::dvec3 size = surface.bounds.max - surface.bounds.min;
    return {"too-many-blades",
            fmt::format("{}: the ground is {:.0f} m by {:.0f} m, too large for one file at this density",
                        toUtf8(*surface.file), size.x, size.z),
            "If the mesh is in centimetres, pass --scale 0.01. Otherwise lower the density, or bake it in parts with "
            "--region."};
}

void countLargeEntries(int64_t more, std::atomic<int64_t>& total, const Surface& surface) {
    if (more > kMaxLargeEntries || (total += more) > kMaxLargeEntries)
        throw tooMuchGround(surface);
}

int64_t areaOf(const Window& window) {
    const glm::i64vec2 size = glm::clamp(window.max - window.min + int64_t{1}, int64_t{0}, int64_t{INT32_MAX});
    return size.x * size.y;
}

/// Adds `more` to `run` if it comes next.
bool extend(Run& run, const Run& more) {
    const bool follows = run.surface == more.surface && run.first + run.count == more.first;
    run.count += follows ? more.count : 0;
    return follows;
}

} // namespace

// Rounding to the lattice moves a root by less than a step, which the margin allows for.
SectorIndex::SectorIndex(Surfaces surfaces, const Grid& grid, const Window& area, int sectorBits)
    : surfaces_(std::move(surfaces)), grid_(grid), area_(area), sectorBits_(sectorBits), margin_(grid.step) {
    const std::vector<Entries> found = findEntries();

    // A counting sort by sector, which keeps the entries of each in order.
    std::unordered_map<uint64_t, size_t> counts;
    const auto countOf = [&](glm::ivec2 sector) -> size_t& { return counts[std::bit_cast<uint64_t>(sector)]; };
    for (const Entries& entries : found) {
        for (const Entry& entry : entries) {
            if (countOf(entry.sector)++ == 0)
                sectors_.push_back(entry.sector);
            if (std::ssize(sectors_) > kMaxSectors)
                throw tooMuchGround(*surfaces_[entry.run.surface]);
        }
    }
    std::ranges::sort(sectors_, columnPrecedes);
    starts_ = {0};
    for (const glm::ivec2 sector : sectors_)
        starts_.push_back(starts_.back() + std::exchange(countOf(sector), starts_.back()));
    runs_.resize(starts_.back());
    for (const Entries& entries : found)
        for (const Entry& entry : entries)
            runs_[countOf(entry.sector)++] = entry.run;
}

Window SectorIndex::covered() const {
    Window box;
    for (const glm::ivec2 sector : sectors_)
        box.include(Window::ofCell(sector, sectorBits_));
    return box & area_;
}

Window SectorIndex::cellsNear(const Surface& surface, int bits) const {
    const Window near = latticeWindow(surface.footprint(), margin_ + surface.displacement, grid_) & area_;
    return near.empty() ? Window() : near.cells(bits);
}

template <class Visit>
void SectorIndex::forEachCell(const TriangleGroup& group, size_t at, int bits, const Window& limit,
                              const Visit& visit) const {
    const double margin = margin_ + group.reach[at];
    const Rect box = group.footprint(at);
    const Window cells = latticeWindow(box, margin, grid_).cells(bits) & limit;
    if (cells.min == cells.max) {
        visit(cells.min);
        return;
    }
    // A long diagonal triangle crosses few of the cells in its box.
    const bool clipRows = cells.max.x - cells.min.x > 1 && cells.max.y - cells.min.y > 1;
    const double side = static_cast<double>(int64_t{1} << bits) * grid_.step;
    for (int64_t z = cells.min.y; z <= cells.max.y; ++z) {
        Window row = cells;
        if (clipRows) {
            const double rowStart = static_cast<double>(z) * side;
            const Polygon part = Polygon(group.triangle(at)).clip(2, rowStart - margin, rowStart + side + margin);
            if (part.corners().empty())
                continue;
            const glm::dvec2 across = part.extent(0);
            row = row & latticeWindow({{across.x, box.min.y}, {across.y, box.max.y}}, margin, grid_).cells(bits);
        }
        for (int64_t x = row.min.x; x <= row.max.x; ++x)
            visit(glm::i64vec2(x, z));
    }
}

template <class Visit>
void SectorIndex::forEachCell(const Run& run, TriangleGroup& group, int bits, const Window& limit,
                              const Visit& visit) const {
    const Surface& surface = *surfaces_[run.surface];
    const auto visitTriangles = [&](const Run& some) {
        forEachGroup(surfaces_, {&some, 1}, group, [&](const Surface& /*surface*/) {
            for (size_t at = 0; at < group.count; ++at)
                forEachCell(group, at, bits, limit, [&](glm::i64vec2 cell) {
                    visit(cell, Run{run.surface, group.indices[at], 1});
                });
        });
    };
    if (surface.clusters.empty()) {
        visitTriangles(run);
        return;
    }
    for (Run some{run.surface, run.first, 0}; (some.first += some.count) < run.first + run.count;) {
        some.count = std::min(kClusterTriangles - some.first % kClusterTriangles, run.first + run.count - some.first);
        const auto& [min, max] = surface.clusters[some.first / kClusterTriangles];
        const Window cells = latticeWindow({min, max}, margin_ + surface.displacement, grid_).cells(bits) & limit;
        if (cells.min == cells.max)
            visit(cells.min, some);
        else if (!cells.empty())
            visitTriangles(some);
    }
}

std::vector<SectorIndex::Entries> SectorIndex::findEntries() const {
    std::vector<Run> tasks;
    for (uint32_t index = 0; index < surfaces_.size(); ++index) {
        if (!surfaces_[index] || cellsNear(*surfaces_[index], sectorBits_).empty())
            continue;
        const Surface& surface = *surfaces_[index];
        if (surface.mesh == nullptr)
            tasks.push_back({index, 0, 0});
        const auto count = static_cast<uint32_t>(surface.mesh == nullptr ? 0 : surface.mesh->triangles.size());
        for (uint32_t first = 0; first < count; first += kTrianglesPerTask)
            tasks.push_back({index, first, std::min(count - first, kTrianglesPerTask)});
    }

    std::vector<Entries> found(tasks.size());
    tbb::enumerable_thread_specific<TriangleGroup> groups;
    std::atomic<int64_t> largeEntries = 0;
    tbb::parallel_for(size_t{0}, tasks.size(), [&](size_t task) {
        const Surface& surface = *surfaces_[tasks[task].surface];
        const Window sectors = cellsNear(surface, sectorBits_);
        if (surface.mesh != nullptr && sectors.min != sectors.max) {
            found[task] = entriesOf(tasks[task], groups.local(), largeEntries);
            return;
        }
        if (sectors.min != sectors.max)
            countLargeEntries(areaOf(sectors), largeEntries, surface);
        for (int64_t z = sectors.min.y; z <= sectors.max.y; ++z)
            for (int64_t x = sectors.min.x; x <= sectors.max.x; ++x)
                found[task].push_back({{x, z}, tasks[task]});
    });
    return found;
}

SectorIndex::Entries SectorIndex::entriesOf(Run run, TriangleGroup& group, std::atomic<int64_t>& largeEntries) const {
    constexpr int64_t kLarge = 1024;
    const Window limit = cellsNear(*surfaces_[run.surface], sectorBits_);
    Entries entries;
    std::array<size_t, 4> latest; // by the sector's parity: a triangle's neighbours in space get different slots
    latest.fill(SIZE_MAX);
    uint32_t last = UINT32_MAX;
    int64_t sectorCount = 0; // of the `last` triangle
    forEachCell(run, group, sectorBits_, limit, [&](glm::ivec2 sector, const Run& some) {
        size_t& slot = latest[static_cast<size_t>((sector.x & 1) | (sector.y & 1) << 1)];
        if (slot == SIZE_MAX || entries[slot].sector != sector || !extend(entries[slot].run, some)) {
            slot = entries.size();
            entries.push_back({sector, some});
        }
        sectorCount = std::exchange(last, some.first) == some.first ? sectorCount + 1 : 1;
        if (sectorCount % kLarge == 0)
            countLargeEntries(kLarge, largeEntries, *surfaces_[run.surface]);
    });
    return entries;
}

void SectorIndex::sortIntoColumns(const Window& columns, std::vector<std::vector<Run>>& lists) const {
    lists.resize(static_cast<size_t>(areaOf(columns)));
    for (std::vector<Run>& list : lists)
        list.clear();
    const auto listOf = [&](glm::i64vec2 column) -> std::vector<Run>& { return lists[columns.indexOf(column)]; };

    const glm::ivec2 sector = columns.cells(sectorBits_ - grid_.chunkBits).min;
    const auto found = std::ranges::lower_bound(sectors_, sector, columnPrecedes);
    if (found == sectors_.end() || *found != sector)
        return;
    TriangleGroup group;
    const auto sectorNumber = static_cast<size_t>(found - sectors_.begin());
    for (size_t runIndex = starts_[sectorNumber]; runIndex < starts_[sectorNumber + 1]; ++runIndex) {
        const Run run = runs_[runIndex];
        const Surface& surface = *surfaces_[run.surface];
        const Window near = cellsNear(surface, grid_.chunkBits);
        const Window limit = near & columns;
        if (limit.empty())
            continue;
        if (surface.mesh == nullptr) {
            for (int64_t z = limit.min.y; z <= limit.max.y; ++z)
                for (int64_t x = limit.min.x; x <= limit.max.x; ++x)
                    listOf({x, z}).push_back(run);
        } else if (sectorBits_ == grid_.chunkBits || near.min == near.max) {
            listOf(limit.min).push_back(run);
        } else {
            forEachCell(run, group, grid_.chunkBits, limit, [&](glm::i64vec2 column, const Run& some) {
                if (std::vector<Run>& list = listOf(column); list.empty() || !extend(list.back(), some))
                    list.push_back(some);
            });
        }
    }
}

int chooseSectorBits(const Surfaces& surfaces, const Grid& grid) {
    constexpr int64_t kFewSectors = 1 << 14;
    WorldBox bounds;
    for (const auto& surface : surfaces)
        bounds.include(surface->bounds);
    const Window covered = latticeWindow({xz(bounds.min), xz(bounds.max)}, 0, grid) & grid.region;
    int bits = grid.defaultChunkBits;
    while (bits < grid.defaultChunkBits + 2 && areaOf(covered.cells(bits)) > kFewSectors)
        ++bits;
    return bits;
}

} // namespace grassbake
