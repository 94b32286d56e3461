#pragma once

// The cull done the slow way, on the CPU, in doubles: every blade of every chunk whose cell is in range, with no use
// of the tree, the chunks' bounds or what is resident.

#include "preview/camera.h"
#include "preview/culled_blades.h"

namespace grassbake {

struct ReferenceView {
    Camera camera;
    VkExtent2D size;
    Detail detail; ///< with the draw distance that was in force
    float densityScale;
};

struct CullDifferences {
    uint64_t missing = 0;   ///< should be drawn, and are not
    uint64_t extra = 0;     ///< are drawn twice, or should not be
    uint64_t misplaced = 0; ///< are drawn somewhere else than they grow, or as another plant
};

/// Blades within a guard band of a limit may go either way: 2 mm + 0.01% of their distance from a plane or from the
/// draw distance, or 0.1% of the thinning threshold.
[[nodiscard]] CullDifferences compareWithReference(const Reader& file, const ReferenceView& view,
                                                   std::vector<CulledBlade> drawn);

} // namespace grassbake
