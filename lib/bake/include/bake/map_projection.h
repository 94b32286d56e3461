#pragma once

#include "bake/recipe.h"

namespace grassbake {

/// Where a map lies: takes a point of the ground to the map's own coordinates, which run from 0 to 1 across its image.
struct MapProjection {
    bool fromAbove = false; ///< it follows world X and Z, and not a UV set
    uint32_t uvSet = 0;
    glm::dvec2 min{0};     ///< the X and Z, or the UV, of the image's top left corner
    glm::dvec2 size{1};    ///< negative along an axis that is mirrored
    glm::dvec2 turn{1, 0}; ///< the cosine and sine of MapLookup::rotate

    [[nodiscard]] bool isTurned() const { return turn != glm::dvec2(1, 0); }
    /// `place` is an X and Z, or a UV.
    [[nodiscard]] glm::dvec2 operator()(glm::dvec2 place) const { return isTurned() ? turned(place) : straight(place); }
    [[nodiscard]] glm::dvec2 straight(glm::dvec2 place) const { return (place - min) / size; }
    [[nodiscard]] glm::dvec2 turned(glm::dvec2 place) const {
        const double x = place.x - min.x - size.x / 2;
        const double y = place.y - min.y - size.y / 2;
        return {(x * turn.x - y * turn.y) / size.x + 0.5, (x * turn.y + y * turn.x) / size.y + 0.5};
    }
    [[nodiscard]] glm::dvec2 operator()(glm::dvec3 position, glm::dvec2 uv) const {
        return (*this)(fromAbove ? glm::dvec2(position.x, position.z) : uv);
    }
    bool operator==(const MapProjection&) const = default;
};

/// For `image`, which `map` stands for on the loaded `ground`.
[[nodiscard]] MapProjection projectionOf(const MapLookup& map, const Image& image, const Ground& ground);

} // namespace grassbake
