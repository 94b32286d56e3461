#pragma once

// Which probes lie under a mesh, or inside it. Each triangle over or under the column updates the probes in the cells
// that it covers.
//
// The inside test is by winding number along a vertical line: faces above and below the probe are summed by which way
// they face, and opposite sums mean inside. It runs for each shell, then each object, then the whole shape, so that
// neither a sheet of water under a rock nor a roof that is a mesh of its own misleads it.

#include "gap_tree.h"
#include "probes.h"

namespace grassbake {

/// One for each thread.
class MeshCover {
public:
    MeshCover(const Surfaces& surfaces, const Grid& grid, Probes& probes)
        : surfaces_(surfaces), grid_(grid), probes_(probes) {}

    /// Closes the gap of each probe that is inside the triangles of `runs`, or has one at the right height over or
    /// under it. A gap that is within the margin already may be closed or not.
    void measure(std::span<const Run> runs, const GapSettings& settings);

private:
    /// Whether a probe whose gap is wider than `margin` may lie over or under an object.
    [[nodiscard]] bool hasOpenProbe(std::span<const Run> runs, float margin);
    /// `shared` holds what all of the shape's triangles have in common.
    void measureObject(std::span<const Run> runs, const BlockerTriangle& shared);
    /// Returns a window around the cells that it touched.
    Window measureShell(std::span<const Run> runs, const BlockerTriangle& shared);
    void measureTriangle(const Triangle& corners, const Window& cells, BlockerTriangle triangle);
    /// Closes the gap of the probes that are inside by the winding numbers in `from`, and moves those on to `to`.
    void testInside(const Window& cells, ProbeAttribute from, ProbeAttribute to);
    /// The inside test for a shell whose winding cannot be trusted: by the number of faces above and below.
    void testInsideByCount(const Window& cells, Winding winding);

    TriangleGroup group_;
    const Surfaces& surfaces_;
    const Grid& grid_;
    Probes& probes_;
    std::vector<Run> shellRuns_;
};

} // namespace grassbake
