#pragma once

#include "candidates.h"
#include "grid.h"
#include "surface.h"

namespace grassbake {

/// How far from a blocker, in metres, it still has an effect on a layer whose tufts spread by `tuftRadius`.
[[nodiscard]] inline double blockerReach(const Blocker& blocker, double tuftRadius) {
    return blocker.margin + std::max(blocker.soft, tuftRadius);
}

/// Measures the candidates of one column against the blockers near it. One for each thread.
class BlockerField {
public:
    BlockerField(const Recipe& recipe, const Surfaces& surfaces, const Grid& grid, double tuftRadius)
        : recipe_(recipe), surfaces_(surfaces), grid_(grid), tuftRadius_(tuftRadius) {}

    /// Lowers the candidates' factors and, if it is not null, the `room` for their tufts. `origin` is the lattice
    /// point that their positions count from, at the column's corner.
    void apply(std::span<const Run> runs, glm::i64vec3 origin, Candidates& candidates, float* room);

private:
    /// A candidate as one blocker sees it. Lengths are in lattice steps.
    struct Probe {
        glm::vec3 position;
        uint32_t candidate;
        float gapSquared; ///< across the ground to the blocker's part that is low enough to count; 0 if under it
        int16_t above;    ///< the blocker's faces above it: +1 for each that faces up, -1 for each that faces down
        int16_t below;
    };

    /// Where a blocker counts: from `below` under a candidate to `above` over it, and within `reach` across.
    struct Reach {
        double below;
        double above;
        double across;
    };

    void sortIntoCells(Candidates& candidates);
    void measure(const Surface& surface, uint32_t index, glm::dvec3 origin, const Reach& reach);
    void settle(const Blocker& blocker, const Reach& reach, Candidates& candidates, float* room);

    const Recipe& recipe_;
    const Surfaces& surfaces_;
    const Grid& grid_;
    double tuftRadius_;

    int cellShift_ = 0;
    std::vector<uint32_t> starts_; ///< of each cell's probes, row by row, and then the end
    std::vector<Probe> probes_;
};

} // namespace grassbake
