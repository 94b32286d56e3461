#pragma once

#include <grassbake/format.h>

namespace grassbake {

/// How much grass is drawn. All of it may change from frame to frame.
struct Detail {
    /// Blades shrink away between these distances from the eye, in metres.
    float fadeStart = 150;
    float fadeEnd = 250;
    /// Where blades would be narrower than this on screen, fewer and wider ones are drawn. 0 draws every blade.
    float bladePixels = 2.5F;
    /// About how long on screen a blade's straight segments are. Less gives smoother blades and more triangles.
    float segmentPixels = 20;
    /// Holds the roots in memory to fewer bytes than the pool has. Grass thins evenly to fit.
    size_t memoryBudget = SIZE_MAX;
    /// Lets a view that has filled its buffer raise bladePixels until the blades fit.
    bool thinsWhenFull = true;
    /// Far blades behind about this many others are left out. With 4, 2% more of the ground may show. 0 keeps them.
    float overlap = 4;
    /// Shadows are cast by blades as few, wide and coarse as those this many times as far away. It is 1 or more.
    float shadowCoarseness = 3;

    /// The distance at which a layer begins to thin, in a picture whose focal length is `focalPixels`.
    [[nodiscard]] float fullDistance(const Look& look, float focalPixels) const {
        // Very slender blades thin later, since widened ones would stand out as sticks.
        return bladePixels > 0 ? std::max(look.width, look.height / 28) * focalPixels / bladePixels : 1e30F;
    }
    bool operator==(const Detail&) const = default;
};

/// The focal length, in pixels, of a picture `height` pixels high with a vertical field of view in radians.
[[nodiscard]] inline float focalPixels(uint32_t height, float fieldOfView) {
    return 0.5F * static_cast<float>(height) / std::tan(0.5F * fieldOfView);
}

} // namespace grassbake
