#pragma once

#include "heightmap_layout.h"
#include "surface.h"

namespace grassbake {

/// All that any layer of a recipe may grow on. It is slow to make, so recipes with the same ground share it.
class GroundSurfaces {
public:
    /// Returns `previous`, which may be null, if that is of the same loaded files, placed and picked alike.
    [[nodiscard]] static std::shared_ptr<const GroundSurfaces> of(const Recipe& recipe,
                                                                  std::shared_ptr<const GroundSurfaces> previous);

    [[nodiscard]] const Surfaces& all() const { return surfaces_; }
    /// A surface's index in its scene.
    [[nodiscard]] size_t instanceOf(const Surface& surface) const { return instances_[surface.number]; }

private:
    /// `grows` picks instances of the ground's scene.
    void add(uint32_t owner, const std::vector<bool>& grows, bool isReadOften);

    uint64_t digest_ = 0;
    std::vector<Ground> ground_; ///< which the surfaces refer into
    std::vector<std::unique_ptr<HeightmapLayout>> heightmaps_;
    Surfaces surfaces_;
    std::vector<size_t> instances_;
};

} // namespace grassbake
