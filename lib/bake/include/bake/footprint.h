#pragma once

// Where a level's inputs lie, seen from above, and how far their effect reaches.

#include "bake/avoidance.h"

namespace grassbake {

/// Of world X and Z, in metres.
using Area = Box<2, double>;

[[nodiscard]] inline double squareMetresOf(const Area& area) {
    return area.empty() ? 0 : (area.max.x - area.min.x) * (area.max.y - area.min.y);
}

/// Metres from a loaded heightmap's first sample to its last.
[[nodiscard]] glm::dvec2 sizeOfHeightmap(const Ground& ground);

/// Whether a heightmap's footprint depends on its heights.
[[nodiscard]] inline bool isTilted(const Placement& placement) {
    const glm::dvec3 up = placement.matrix()[1];
    return up.x != 0 || up.z != 0;
}

/// Of a heightmap of that size. It must be loaded only if it is tilted.
[[nodiscard]] Area footprintOf(const Ground& ground, glm::dvec2 size);
/// Of the `picked` instances of a scene.
[[nodiscard]] Area footprintOf(const Scene& scene, const std::vector<bool>& picked, const Placement& placement);

/// Throws Error if `file` has that footprint, and it is too far from the origin.
void requireWithinWorld(const Area& footprint, const std::filesystem::path& file);

/// How far from its point of the pattern, in metres, displacement and rounding can put a root, and its clearing reach.
[[nodiscard]] double sourceMarginOf(const Ground& ground, const Recipe& recipe);

/// Where roots can lie that grow on a ground with that footprint, and the clearings around them. Ground that ends on a
/// tile's edge does not reach the next tile, unless those, displacement or rounding do.
[[nodiscard]] Area rootAreaOf(const Ground& ground, const Area& footprint, const Recipe& recipe);

/// How far from a rule's shape, in metres, it can change a root of any layer.
[[nodiscard]] double reachOf(const Blocker& blocker, const Recipe& recipe);
[[nodiscard]] double reachOf(const Near& near, const Recipe& recipe);

/// A grid's square, with its upper edges.
[[nodiscard]] inline Area squareOf(glm::ivec2 cell, double side) {
    return {glm::dvec2(cell) * side, (glm::dvec2(cell) + 1.0) * side};
}

} // namespace grassbake
