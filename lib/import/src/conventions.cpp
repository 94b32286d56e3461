#include "conventions.h"

#include "mesh_checks.h"

#include <algorithm>
#include <cmath>

namespace grassbake::importer {
namespace {

double linearFromSrgb(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

} // namespace

glm::vec4 colorFromSrgb(const glm::dvec4& color) {
    // Rounding to float hides the last bit, in which maths libraries differ.
    return {linearFromSrgb(color.r), linearFromSrgb(color.g), linearFromSrgb(color.b), color.a};
}

void setTexture(Material& material, TextureSource texture, glm::vec2 scale, glm::vec2 offset) {
    material.baseColor = glm::vec3(1);
    material.baseColorTexture = std::move(texture);
    if (const glm::mat3x2 transform(scale.x, 0, 0, scale.y, offset.x, 1 - scale.y - offset.y);
        allFinite({&transform[0][0], 6}))
        material.uvTransform = transform;
}

glm::vec3 clampedColor(glm::vec3 color) {
    for (int channel = 0; channel < 3; ++channel)
        color[channel] = color[channel] > 0 ? std::min(color[channel], 1.0f) : 0;
    return color;
}

} // namespace grassbake::importer
