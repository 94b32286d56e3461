#pragma once

// Where the sun's two shadow maps look.

#include <grassbake/camera.h>

#include <optional>

namespace grassbake {

/// An orthographic view from the sun.
struct SunView {
    glm::dvec3 toSun{0, 1, 0};
    glm::dvec3 centre{0};
    glm::dvec3 halfSize{1}; ///< along the view's own axes

    /// From metres from `origin`, with depth 0 nearest the sun.
    [[nodiscard]] glm::dmat4 toClip(glm::dvec3 origin) const;
    [[nodiscard]] float texelSize(uint32_t mapSize) const {
        return static_cast<float>(2 * std::max(halfSize.x, halfSize.y) / mapSize);
    }
    bool operator==(const SunView&) const = default;
};

[[nodiscard]] SunView sunViewOfBox(glm::dvec3 toSun, const WorldBox& box);

/// Takes in the grass that is nearest in the camera's picture, given about how far that is from the eye. It moves by
/// whole texels, so shadows do not crawl. None if the blades would be too small to cast any.
[[nodiscard]] std::optional<SunView> sunViewNearCamera(glm::dvec3 toSun, const Camera& camera, double nearestGrass,
                                                       uint32_t mapSize);

} // namespace grassbake
