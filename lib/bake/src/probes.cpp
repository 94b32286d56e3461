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
    const size_t all = candidates.count;
    const int shift = grid_.chunkBits - kProbeCellBits;
    cells_.resize(std::max(cells_.size(), all));
    for (size_t index = 0; index < all; ++index)
        cells_[index] = static_cast<uint16_t>(static_cast<int>(z[index]) >> shift << kProbeCellBits |
                                              static_cast<int>(x[index]) >> shift);
    gathered_.resize(cells_.size());
    size_t count = 0;
    for (uint32_t index = 0; index < all; ++index) {
        gathered_[count] = index;
        count += (cells.has(cells_[index]) ? 1U : 0U) & (distances[index] > 0 ? 1U : 0U);
    }

    starts_.assign(kProbeCellsAcross * kProbeCellsAcross + 1, 0);
    for (const uint32_t index : std::span(gathered_).first(count))
        ++starts_[cells_[index]];
    std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
    values.reset(count, kProbeAttributeCount);
    candidateOfProbe_.resize(count);
    const glm::vec2 moved = offset();
    for (const uint32_t index : std::span(gathered_).first(count)) {
        const uint32_t probe = --starts_[cells_[index]];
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
