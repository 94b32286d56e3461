#pragma once

#include "heightmap_layout.h"

namespace grassbake {

/// How high and how steep some of a heightmap is, in metres, leaving out voids.
struct Relief {
    glm::dvec2 heights; ///< the lowest and the highest; 0 if all is void
    glm::dvec2 rises;   ///< the greatest between neighbouring samples, along a row and along a column
};

/// The Relief of each small square of a heightmap, which all layers share.
class ReliefMap {
public:
    static constexpr int kSquareBits = 3;

    explicit ReliefMap(const HeightmapLayout& layout);

    /// Of the squares that hold a window of cells.
    [[nodiscard]] Relief over(const Window& cells) const;

private:
    const HeightmapLayout& layout_;
    Window all_;
    /// Of each square, in widened samples: minus the lowest, the highest, and the two rises. So max() joins two.
    std::vector<glm::vec4> squares_;
};

} // namespace grassbake
