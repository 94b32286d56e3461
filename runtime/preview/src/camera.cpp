#include <grassbake/blade.h>
#include <grassbake/camera.h>
#include <grassbake/detail.h>
#include <grassbake/tree.h>

#include <glm/ext/matrix_transform.hpp>

namespace grassbake {
namespace {

double halfHeight(double fieldOfView) {
    return std::tan(glm::radians(fieldOfView) / 2);
}

} // namespace

glm::dmat3 Camera::axes() const {
    const glm::dvec3 backward = eye == target ? glm::dvec3(0, 0, 1) : glm::normalize(eye - target);
    const glm::dvec3 level(backward.z, 0, -backward.x);
    const glm::dvec3 right = glm::length(level) > 1e-9 ? glm::normalize(level) : glm::dvec3(1, 0, 0);
    return {right, glm::cross(backward, right), backward};
}

glm::dmat4 Camera::toClip(double aspect, glm::dvec3 origin) const {
    glm::dmat4 projection(0);
    projection[0][0] = 1 / (halfHeight(fieldOfView) * aspect);
    projection[1][1] = -1 / halfHeight(fieldOfView);
    projection[2][3] = -1;
    projection[3][2] = kNearPlane;
    return glm::translate(projection * glm::dmat4(glm::transpose(axes())), origin - eye);
}

float Camera::focalPixels(uint32_t height) const {
    return grassbake::focalPixels(height, static_cast<float>(glm::radians(fieldOfView)));
}

glm::dvec3 Camera::rayThrough(glm::dvec2 point, double aspect) const {
    const glm::dvec2 onPlane = (2.0 * point - 1.0) * glm::dvec2(aspect, -1) * halfHeight(fieldOfView);
    return axes() * glm::normalize(glm::dvec3(onPlane, -1));
}

Camera frameBox(const WorldBox& box, glm::dvec3 direction, double aspect, double fieldOfView) {
    const glm::dvec3 centre = box.empty() ? glm::dvec3(0) : (box.min + box.max) / 2.0;
    const glm::dmat3 axes = Camera{{0, 0, 0}, direction}.axes();
    double distance = 1;
    for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
        const glm::dvec3 local = (boxCorner(box, corner) - centre) * axes;
        distance = std::max(distance, local.z + std::max(std::abs(local.x) / aspect, std::abs(local.y)) /
                                                    halfHeight(fieldOfView));
    }
    return {centre + axes[2] * distance, centre, fieldOfView};
}

double grassHeightAt(std::span<const Reader> files, glm::dvec2 place) {
    const auto rangeOf = [&](const WorldBox& box) { return distanceTo(box, {place.x, box.min.y, place.y}); };
    std::optional<double> height;
    ChunkData data;
    for (int doublings = 0; !height && doublings < 64; ++doublings) {
        double nearest = std::ldexp(0.5, doublings);
        for (const Reader& file : files) {
            for (const Layer& layer : file.layers()) {
                const auto search = [&](uint32_t chunk) {
                    const BladeDecoder decode(layer, layer.chunks[chunk]);
                    file.read(layer, layer.chunks[chunk], data);
                    for (const PackedRoot root : data.roots) {
                        const glm::dvec3 point = glm::dvec3(decode.latticePoint(root)) * layer.latticeStep();
                        if (const double range = rangeOf({point, point}); range < nearest) {
                            nearest = range;
                            height = point.y;
                        }
                    }
                };
                queryTree(
                    layer, [&](const WorldBox& box, uint32_t) { return rangeOf(box) < nearest; }, search);
            }
        }
    }
    return height.value_or(0);
}

} // namespace grassbake
