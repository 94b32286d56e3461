#pragma once

#include "layer_rules.h"

namespace grassbake {

/// A group of triangles, and where it came from.
struct GroundTriangles {
    const Recipe& recipe;
    const Surface& surface;
    const TriangleGroup& group;
};

/// The u at each corner of triangle `at`, and then the v. The varying is of kind Map or TextureUv.
[[nodiscard]] std::array<glm::vec3, 2> cornerUvs(const Varying& varying, const GroundTriangles& triangles, size_t at);

/// Around the cornerUvs() of all the triangles, for a map that follows a UV set.
[[nodiscard]] Box<2, double> boundsOfMapUvs(const MapProjection& map, const GroundTriangles& triangles);

/// Sets the varyings of the `wanted` pieces, whose normals are already set.
void setVaryings(const GroundRules& rules, const GroundTriangles& triangles, Subset wanted, Pieces& pieces);

} // namespace grassbake
