#pragma once

#include "preview/camera.h"
#include "preview/device.h"

#include <grassbake/frame.h>

#include <functional>
#include <optional>

namespace grassbake {

/// An orthographic view from the sun.
struct SunView {
    glm::dvec3 toSun{0, 1, 0};
    glm::dvec3 centre{0};
    glm::dvec3 halfSize{1}; ///< along the view's own axes

    /// From metres from `origin`, with depth 0 nearest the sun.
    [[nodiscard]] glm::dmat4 toClip(glm::dvec3 origin) const;
    bool operator==(const SunView&) const = default;
};

/// The sun's two maps: a wide one of all the ground, and a near one for the grass. Each is made when first needed.
class ShadowMaps {
public:
    static inline const RenderTarget kTarget{.depthFormat = VK_FORMAT_D16_UNORM};

    /// `size` is that of the near map, if the device has room for a wide one of twice that.
    ShadowMaps(const Device& device, uint32_t size)
        : gpu_(device.gpu()), size_(std::min(size, device.largestTarget() / 2)) {}

    /// Gives `frame` the maps that it calls for. `nearestGrass` is about how far that is from the eye.
    void aim(Frame& frame, const Camera& camera, const WorldBox& ground, double nearestGrass);
    /// Calls `drawGround` with the map's matrix, unless the map is good as it is: it lasts until the sun moves.
    void drawWide(VkCommandBuffer commands, const Frame& frame,
                  const std::function<void(const glm::dmat4&)>& drawGround);
    void drawNear(VkCommandBuffer commands, const std::function<void()>& drawGrass) const {
        draw(commands, near_, drawGrass);
    }
    [[nodiscard]] uint32_t nearSize() const { return size_; }
    void groundChanged() { drawnWideView_.reset(); }

private:
    ShadowMap shadowOf(gpu::Texture& map, uint32_t size, const SunView& view, glm::dvec3 eye, float biasTexels) const;
    void draw(VkCommandBuffer commands, const gpu::Texture& map, const std::function<void()>& casters) const;

    const gpu::Context& gpu_;
    uint32_t size_;
    gpu::Texture near_, wide_;
    SunView wideView_;
    std::optional<SunView> drawnWideView_;
};

} // namespace grassbake
