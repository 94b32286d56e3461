#include "corner_values.h"

namespace grassbake {
namespace {

std::array<glm::vec2, 3> mapUvs(const Varying& varying, const GroundTriangles& triangles, size_t at) {
    const MapProjection& project = varying.projection;
    if (!project.fromAbove) {
        const auto [a, b, c] = triangles.surface.uvs(triangles.group.indices[at], project.uvSet);
        return {project(a), project(b), project(c)};
    }
    const CornerVectors<double>& corners = triangles.group.corners;
    const glm::dvec2 a = project(xz(corners[0][at]));
    // Whole repeats are taken off while the numbers are still doubles.
    const glm::dvec2 repeats = varying.repeat ? glm::floor(a) : glm::dvec2(0);
    return {a - repeats, project(xz(corners[1][at])) - repeats, project(xz(corners[2][at])) - repeats};
}

std::array<glm::vec2, 3> textureUvs(const Recipe& recipe, const Surface& surface, uint32_t index) {
    const Material& material = recipe.ground[surface.owner].scene->materials[surface.mesh->material];
    if (!surface.mesh->hasUvs(material.uvSet))
        return {}; // it has no texture either
    std::array<glm::vec2, 3> uvs = surface.uvs(index, material.uvSet);
    for (glm::vec2& uv : uvs)
        uv = material.uvTransform * glm::vec3(uv, 1);
    return uvs;
}

/// The steepest rate, per metre, of the linear function that has `values` at the corners.
float gradientLength(glm::dvec3 values, const TriangleGroup& group, size_t at) {
    const auto [a, b, c] = group.triangle(at);
    const glm::dvec3 turned = (values.y - values.x) * (c - a) - (values.z - values.x) * (b - a);
    return static_cast<float>(std::min(glm::length(turned) / group.faceLength[at], 1e9));
}

void setMapUvs(const MapProjection& map, const GroundTriangles& triangles, Subset wanted, Triples<float>* attribute) {
    triangles.surface.uvs(triangles.group, wanted, map.uvSet, attribute[0], attribute[1]);
    kernels::projectUvs(map, wanted, attribute);
}

/// `attribute` is the varying's first.
void setVarying(const GroundRules& rules, const Varying& varying, const GroundTriangles& triangles, Subset wanted,
                const Pieces& pieces, Triples<float>* attribute) {
    switch (varying.kind) {
    case Varying::Kind::Map:
        if (varying.projection.fromAbove)
            kernels::projectFromAbove(varying.projection, varying.repeat, triangles.group, wanted, attribute);
        else
            setMapUvs(varying.projection, triangles, wanted, attribute);
        break;
    case Varying::Kind::TextureUv:
        for (const size_t at : wanted) {
            const auto [u, v] = cornerUvs(varying, triangles, at);
            attribute[0].set(at, u);
            attribute[1].set(at, v);
        }
        break;
    case Varying::Kind::UvPerMetre:
        for (const size_t at : wanted) {
            for (uint32_t axis = 0; axis < 2; ++axis) {
                const glm::vec3 corners = pieces.varyings[varying.index + axis - kFirstLayerAttribute][at];
                attribute[axis].set(at, glm::vec3(gradientLength(corners, triangles.group, at)));
            }
        }
        break;
    case Varying::Kind::VertexColor:
    case Varying::Kind::VertexTint:
        for (const size_t at : wanted) {
            const auto [a, b, c] = triangles.surface.colors(triangles.group.indices[at], varying.colorSet);
            for (uint32_t each = 0; each < varying.attributeCount(); ++each) {
                const auto channel = static_cast<int>(varying.index + each);
                attribute[each].set(at, glm::clamp(glm::vec3(a[channel], b[channel], c[channel]), 0.0F, 1.0F));
            }
        }
        break;
    case Varying::Kind::Grows: {
        const AvoidedLayer& other = rules.avoided[varying.index];
        const TriangleGroup& group = triangles.group;
        for (const size_t at : wanted) {
            const bool isGentle = group.face[at].y >= other.lowestUp * group.faceLength[at];
            attribute->set(at, glm::vec3(isGentle && (*other.growsOn)[triangles.surface.number] ? 1 : 0));
        }
        break;
    }
    case Varying::Kind::Slope: kernels::findSlopes(pieces.normals, wanted, *attribute); break;
    }
}

} // namespace

std::array<glm::vec3, 2> cornerUvs(const Varying& varying, const GroundTriangles& triangles, size_t at) {
    const auto& [recipe, surface, group] = triangles;
    const auto [a, b, c] = varying.kind == Varying::Kind::Map ? mapUvs(varying, triangles, at)
                                                              : textureUvs(recipe, surface, group.indices[at]);
    return {{{clampedUv(a.x), clampedUv(b.x), clampedUv(c.x)}, {clampedUv(a.y), clampedUv(b.y), clampedUv(c.y)}}};
}

Box<2, double> boundsOfMapUvs(const MapProjection& map, const GroundTriangles& triangles) {
    std::array<Triples<float>, 2> uvs;
    setMapUvs(map, triangles, triangles.group.all(), uvs.data());
    Box<2, float> bounds;
    for (const size_t at : triangles.group.all()) {
        const glm::vec3 u = uvs[0][at];
        const glm::vec3 v = uvs[1][at];
        bounds.include({{std::min({u.x, u.y, u.z}), std::min({v.x, v.y, v.z})},
                        {std::max({u.x, u.y, u.z}), std::max({v.x, v.y, v.z})}});
    }
    return {bounds.min, bounds.max};
}

void setVaryings(const GroundRules& rules, const GroundTriangles& triangles, Subset wanted, Pieces& pieces) {
    pieces.varyings.resize(rules.attributeCount - kFirstLayerAttribute);
    Triples<float>* attribute = pieces.varyings.data();
    for (const Varying& varying : rules.varyings) {
        setVarying(rules, varying, triangles, wanted, pieces, attribute);
        attribute += varying.attributeCount();
    }
}

} // namespace grassbake
