#pragma once

#include "kernels.h"

#include "bake/map_projection.h"

namespace grassbake {

/// A map as it lies on one ground, and what becomes of its values.
struct PlacedMap {
    MapProjection projection;
    Sampler sampler;
    Ramp ramp;
};

[[nodiscard]] PlacedMap placeMap(const MapLookup& map, const Image& image, const Ground& ground);

/// The holes of a heightmap that has them, as a map that is 1 on ground and 0 in a hole.
[[nodiscard]] PlacedMap placeHoles(const Ground& ground);

/// Around where a map is read over `area`, which is of world X and Z or of UVs, as the projection takes.
[[nodiscard]] inline Box<2, double> projected(const MapProjection& projection, const Box<2, double>& area) {
    Box<2, double> uvs;
    for (const glm::dvec2 corner : area.corners())
        uvs.include(glm::clamp(projection(corner), -1e7, 1e7));
    return uvs;
}

/// The sampler needs finite coordinates. This clamps far beyond any real use, and also replaces a NaN.
[[nodiscard]] inline float clampedUv(float coordinate) {
    return std::max(-1e7F, std::min(coordinate, 1e7F));
}

} // namespace grassbake
