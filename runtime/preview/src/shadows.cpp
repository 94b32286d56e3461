#include "shadows.h"

#include <glm/ext/matrix_transform.hpp>

namespace grassbake {
namespace {

glm::dmat3 sunAxes(glm::dvec3 toSun) {
    return Camera{toSun, {0, 0, 0}}.axes();
}

} // namespace

glm::dmat4 SunView::toClip(glm::dvec3 origin) const {
    const glm::dmat4 squeeze =
        glm::scale(glm::translate(glm::dmat4(1), {0, 0, 0.5}), glm::dvec3(1, 1, -0.5) / halfSize);
    return glm::translate(squeeze * glm::dmat4(glm::transpose(sunAxes(toSun))), origin - centre);
}

SunView sunViewOfBox(glm::dvec3 toSun, const WorldBox& box) {
    SunView view{toSun, (box.min + box.max) / 2.0};
    for (int corner = 0; corner < 8; ++corner)
        view.halfSize =
            glm::max(view.halfSize, 1.01 * glm::abs((boxCorner(box, corner) - view.centre) * sunAxes(toSun)) + 1.0);
    return view;
}

std::optional<SunView> sunViewNearCamera(glm::dvec3 toSun, const Camera& camera, double nearestGrass,
                                         uint32_t mapSize) {
    const glm::dvec3 forward = -camera.axes()[2];
    const double ahead = nearestGrass / std::max(std::abs(forward.y), 0.5);
    const double spread = std::tan(glm::radians(std::min(camera.fieldOfView, 90.0)) / 2);
    const double wanted = 13 + 2 * ahead * spread;
    if (!(wanted < 90))
        return std::nullopt;
    const double radius = std::exp2(std::ceil(3 * std::log2(wanted)) / 3);
    const glm::dvec3 centre = camera.eye + forward * ahead + glm::dvec3(forward.x, 0, forward.z) * (0.45 * radius);
    const glm::dmat3 axes = sunAxes(toSun);
    const double texel = 2 * radius / mapSize;
    return SunView{toSun, axes * (glm::round(centre * axes / texel) * texel), glm::dvec3(radius)};
}

} // namespace grassbake
