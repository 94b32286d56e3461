#include "corner_values.h"

#include "scene/exact_math.h"

namespace grassbake {
namespace {

/// Calls use(project), with a function from a place to the map's coordinates that has no branch, for loops to inline.
template <class Use>
auto withProjection(const MapProjection& map, const Use& use) {
    if (map.isTurned())
        return use([map](glm::dvec2 place) { return map.turned(place); });
    if (map.size != glm::dvec2(1) || map.min != glm::dvec2(0))
        return use([map](glm::dvec2 place) { return map.straight(place); });
    return use(std::identity()); // as on any mesh
}

std::array<glm::vec2, 3> mapUvs(const Varying& varying, const GroundTriangles& triangles, size_t at) {
    return withProjection(varying.projection, [&](const auto& project) -> std::array<glm::vec2, 3> {
        if (!varying.projection.fromAbove) {
            const auto [a, b, c] = triangles.surface.uvs(triangles.group.indices[at], varying.projection.uvSet);
            return {project(glm::dvec2(a)), project(glm::dvec2(b)), project(glm::dvec2(c))};
        }
        const CornerVectors<double>& corners = triangles.group.corners;
        const glm::dvec2 a = project(xz(corners[0][at]));
        // Whole repeats are taken off while the numbers are still doubles.
        const glm::dvec2 repeats = varying.repeat ? glm::floor(a) : glm::dvec2(0);
        return {a - repeats, project(xz(corners[1][at])) - repeats, project(xz(corners[2][at])) - repeats};
    });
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

/// What cornerUvs() gives for a map that follows a UV set, a group at a time. It is by far the commonest varying.
void setMapUvs(const MapProjection& map, const GroundTriangles& triangles, Subset wanted, Triples<float>* attribute) {
    triangles.surface.uvs(triangles.group, wanted, map.uvSet, attribute[0], attribute[1]);
    withProjection(map, [&](const auto project) {
        for (size_t corner = 0; corner < 3; ++corner) {
            Row<float>& u = attribute[0].rows[corner];
            Row<float>& v = attribute[1].rows[corner];
            for (size_t at = *wanted, end = wanted.limit(); at < end; ++at) {
                const glm::dvec2 uv = project(glm::dvec2(u[at], v[at]));
                u[at] = clampedUv(static_cast<float>(uv.x));
                v[at] = clampedUv(static_cast<float>(uv.y));
            }
        }
    });
}

/// `attribute` is the varying's first.
void setVarying(const GroundRules& rules, const Varying& varying, const GroundTriangles& triangles, size_t at,
                const Pieces& pieces, Triples<float>* attribute) {
    switch (varying.kind) {
    case Varying::Kind::Map:
    case Varying::Kind::TextureUv: {
        const auto [u, v] = cornerUvs(varying, triangles, at);
        attribute[0].set(at, u);
        attribute[1].set(at, v);
        break;
    }
    case Varying::Kind::UvPerMetre:
        for (uint32_t axis = 0; axis < 2; ++axis) {
            const glm::vec3 corners = pieces.varyings[varying.index + axis - kFirstLayerAttribute][at];
            attribute[axis].set(at, glm::vec3(gradientLength(corners, triangles.group, at)));
        }
        break;
    case Varying::Kind::VertexColor:
    case Varying::Kind::VertexTint: {
        const auto [a, b, c] = triangles.surface.colors(triangles.group.indices[at], varying.colorSet);
        for (uint32_t each = 0; each < varying.attributeCount(); ++each) {
            const auto channel = static_cast<int>(varying.index + each);
            attribute[each].set(at, glm::clamp(glm::vec3(a[channel], b[channel], c[channel]), 0.0F, 1.0F));
        }
        break;
    }
    case Varying::Kind::Grows: {
        const AvoidedLayer& other = rules.avoided[varying.index];
        const TriangleGroup& group = triangles.group;
        const bool isGentle = group.face[at].y >= other.lowestUp * group.faceLength[at];
        attribute->set(at, glm::vec3(isGentle && (*other.growsOn)[triangles.surface.number] ? 1 : 0));
        break;
    }
    case Varying::Kind::Slope: {
        const auto& [a, b, c] = pieces.normals;
        attribute->set(at, {acosDegrees(a[at].y), acosDegrees(b[at].y), acosDegrees(c[at].y)});
        break;
    }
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
        if (varying.kind == Varying::Kind::Map && !varying.projection.fromAbove)
            setMapUvs(varying.projection, triangles, wanted, attribute);
        else
            for (const size_t at : wanted)
                setVarying(rules, varying, triangles, at, pieces, attribute);
        attribute += varying.attributeCount();
    }
}

} // namespace grassbake
