#include "corner_values.h"

#include "scene/exact_math.h"

namespace grassbake {
namespace {

std::array<glm::vec2, 3> mapUvs(const Varying& varying, const GroundTriangles& triangles, size_t at) {
    const MapProjection& project = varying.projection;
    if (!project.fromAbove) {
        const auto uvs = triangles.surface.uvs(triangles.group.indices[at], project.uvSet);
        if (project.size == glm::dvec2(1) && !project.isTurned()) // as on any mesh, and much the quicker
            return uvs;
        return {project({}, uvs[0]), project({}, uvs[1]), project({}, uvs[2])};
    }
    const auto [a, b, c] = triangles.group.triangle(at);
    // Whole repeats are taken off while the numbers are still doubles.
    const glm::dvec2 repeats = varying.repeat ? glm::floor(project(a, {})) : glm::dvec2(0);
    return {project(a, {}) - repeats, project(b, {}) - repeats, project(c, {}) - repeats};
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
void setMapUvs(const MapProjection& project, const GroundTriangles& triangles, Subset wanted,
               Triples<float>* attribute) {
    triangles.surface.uvs(triangles.group, wanted, project.uvSet, attribute[0], attribute[1]);
    const size_t count = triangles.group.count;
    for (int axis = 0; axis < 2; ++axis) {
        for (Row<float>& corner : attribute[axis].rows) {
            for (size_t at = 0; project.size != glm::dvec2(1) && at < count; ++at)
                corner[at] = static_cast<float>((corner[at] - project.min[axis]) / project.size[axis]);
            for (size_t at = 0; at < count; ++at)
                corner[at] = clampedUv(corner[at]);
        }
    }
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

void setVaryings(const GroundRules& rules, const GroundTriangles& triangles, Subset wanted, Pieces& pieces) {
    pieces.varyings.resize(rules.attributeCount - kFirstLayerAttribute);
    Triples<float>* attribute = pieces.varyings.data();
    for (const Varying& varying : rules.varyings) {
        if (varying.kind == Varying::Kind::Map && !varying.projection.fromAbove && !varying.projection.isTurned())
            setMapUvs(varying.projection, triangles, wanted, attribute);
        else
            for (const size_t at : wanted)
                setVarying(rules, varying, triangles, at, pieces, attribute);
        attribute += varying.attributeCount();
    }
}

} // namespace grassbake
