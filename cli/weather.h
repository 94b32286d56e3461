#pragma once

// Wind, sun and haze as `render` and grassview both set them, so that they draw the same picture.

#include <grassbake/frame.h>

namespace grassbake::cli {

/// 0° is toward -Z, the top of a view from above, and 90° toward +X.
[[nodiscard]] inline glm::dvec2 bearing(double degrees) {
    return {std::sin(glm::radians(degrees)), -std::cos(glm::radians(degrees))};
}

/// `height` is in degrees above the horizon.
[[nodiscard]] inline glm::dvec3 directionAt(double bearingDegrees, double height) {
    const glm::dvec2 level = bearing(bearingDegrees) * std::cos(glm::radians(height));
    return {level.x, std::sin(glm::radians(height)), level.y};
}

/// A camera that stands `standoff` metres back from the grass should not see mostly haze.
[[nodiscard]] inline float hazeFrom(double standoff) {
    return Light().hazeDensity / static_cast<float>(1 + standoff / 50);
}

} // namespace grassbake::cli
