#include "probes.h"

#include <numeric>

namespace grassbake {
namespace {

/// The bits of one row of a window that is not empty.
uint32_t bitsAcross(const Window& cells) {
    return static_cast<uint32_t>((uint64_t{2} << cells.max.x) - (uint64_t{1} << cells.min.x));
}

auto rowsOf(auto& rows, const Window& cells) {
    return cells.empty() ? std::span(rows).subspan(0, 0)
                         : std::span(rows).subspan(static_cast<size_t>(cells.min.y),
                                                   static_cast<size_t>(cells.max.y - cells.min.y + 1));
}

} // namespace

void CellSet::add(const Window& cells) {
    for (uint32_t& row : rowsOf(rows_, cells))
        row |= bitsAcross(cells);
}

bool CellSet::hasAny(const Window& cells) const {
    return std::ranges::any_of(rowsOf(rows_, cells), [&](uint32_t row) { return (row & bitsAcross(cells)) != 0; });
}

bool CellSet::hasAll(const Window& cells) const {
    return std::ranges::all_of(rowsOf(rows_, cells), [&](uint32_t row) { return (~row & bitsAcross(cells)) == 0; });
}

Window Probes::cellsUnder(const Rect& area) const {
    return latticeWindow(area, grid_.step, grid_).from(xz(origin_)).cells(grid_.chunkBits - kProbeCellBits) &
           Window::ofCell({0, 0}, kProbeCellBits);
}

void Probes::gather(const CellSet& cells, Candidates& candidates, const float* distances) {
    const float* const x = candidates[kAttributeX];
    const float* const y = candidates[kAttributeY];
    const float* const z = candidates[kAttributeZ];
    gathered_.resize(std::max(gathered_.size(), candidates.count + kVectorSlack));
    cells_.resize(gathered_.size());
    const size_t count = kernels::selectInCells(cells.rows(), grid_.chunkBits - kProbeCellBits, candidates, distances,
                                                gathered_.data(), cells_.data());

    starts_.assign(kProbeCellsAcross * kProbeCellsAcross + 1, 0);
    for (const uint32_t cell : std::span(cells_).first(count))
        ++starts_[cell];
    std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
    values.reset(count, kProbeAttributeCount);
    candidateOfProbe_.resize(count);
    const glm::vec2 moved = offset();
    for (size_t at = 0; at < count; ++at) {
        const uint32_t index = gathered_[at];
        const uint32_t probe = --starts_[cells_[at]];
        candidateOfProbe_[probe] = index;
        values[kProbeX][probe] = x[index] + moved.x;
        values[kProbeY][probe] = y[index];
        values[kProbeZ][probe] = z[index] + moved.y;
    }
    std::fill_n(values[kProbeGapSquared], count, kUnmeasured);
}

void Probes::scatter(float* distances) {
    const auto step = static_cast<float>(grid_.step);
    float* const gaps = values[kProbeGapSquared];
    for (size_t probe = 0, count = values.count; probe < count; ++probe)
        gaps[probe] = std::sqrt(gaps[probe]) * step;
    for (size_t probe = 0; probe < values.count; ++probe)
        distances[candidateOfProbe_[probe]] = std::min(distances[candidateOfProbe_[probe]], gaps[probe]);
}

} // namespace grassbake
