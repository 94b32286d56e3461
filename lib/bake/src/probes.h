#pragma once

#include "grid.h"
#include "kernels.h"

namespace grassbake {

constexpr int kProbeCellBits = kFewestTileBits; ///< a column is 32 cells across
constexpr size_t kProbeCellsAcross = size_t{1} << kProbeCellBits;

/// Some of a column's cells.
class CellSet {
public:
    [[nodiscard]] static CellSet all() {
        CellSet cells;
        cells.rows_.fill(UINT32_MAX);
        return cells;
    }

    /// These three take a window that lies in the column, or is empty.
    void add(const Window& cells);
    [[nodiscard]] bool hasAny(const Window& cells) const;
    [[nodiscard]] bool hasAll(const Window& cells) const;

    [[nodiscard]] std::span<const uint32_t, 32> rows() const { return rows_; }
    [[nodiscard]] bool empty() const { return rows_ == decltype(rows_){}; }

private:
    std::array<uint32_t, kProbeCellsAcross> rows_{}; ///< a bit for each cell
};

/// The lattice point that places are measured from, for candidates that count from `origin`. It is the same for every
/// chunk size, so that floats round alike.
[[nodiscard]] inline glm::i64vec3 stableOrigin(glm::i64vec3 origin) {
    return origin >> int64_t{kMaxChunkBits} << int64_t{kMaxChunkBits};
}

/// The candidates of a batch that lie near something, sorted into cells so that it can be measured against only a few.
/// Their attributes are the ProbeAttributes, from the stableOrigin(). One for each thread.
class Probes {
public:
    static constexpr float kUnmeasured = 1e30F;

    explicit Probes(const Grid& grid) : grid_(grid) {}

    /// `origin` is the lattice point that candidates count from, at their column's corner.
    void moveTo(glm::i64vec3 origin) { origin_ = origin; }
    [[nodiscard]] glm::i64vec3 origin() const { return stableOrigin(origin_); }
    /// What turns a candidate's X and Z into a probe's.
    [[nodiscard]] glm::vec2 offset() const { return xz(origin_ - origin()); }

    /// The cells of the column that `area` touches.
    [[nodiscard]] Window cellsUnder(const Rect& area) const;

    /// Takes the candidates in `cells`, but for those at a distance of 0 already, and leaves their gaps kUnmeasured.
    void gather(const CellSet& cells, Candidates& candidates, const float* distances);
    /// Lowers those candidates' distances, in metres, to their probes' gaps.
    void scatter(float* distances);

    /// Calls measure(starts, cellCount, rowCount, rowStride, values), as the kernels take a window of cells.
    template <class Measure>
    void measure(const Window& cells, const Measure& measure) {
        const glm::u64vec2 size(cells.max - cells.min + int64_t{1});
        measure(starts_.data() + (cells.min.y << kProbeCellBits | cells.min.x), size.x, size.y, kProbeCellsAcross,
                values);
    }

    /// Whether test(index into `values`) holds for a probe in `cells`.
    template <class Test>
    bool any(const Window& cells, const Test& test) const {
        for (int64_t z = cells.min.y; z <= cells.max.y && cells.min.x <= cells.max.x; ++z) {
            const uint32_t* const row = starts_.data() + (z << kProbeCellBits);
            for (size_t probe = row[cells.min.x], end = row[cells.max.x + 1]; probe < end; ++probe)
                if (test(probe))
                    return true;
        }
        return false;
    }

    /// Calls visit(index into `values`) for each probe in `cells`.
    template <class Visit>
    void forEach(const Window& cells, const Visit& visit) const {
        any(cells, [&](size_t probe) {
            visit(probe);
            return false;
        });
    }

    Candidates values;

private:
    const Grid& grid_;
    glm::i64vec3 origin_{0};
    std::vector<uint32_t> starts_; ///< of each cell's probes, row by row, and then the end
    std::vector<uint32_t> gathered_;
    std::vector<uint32_t> cells_; ///< of each of those
    std::vector<uint32_t> candidateOfProbe_;
};

} // namespace grassbake
