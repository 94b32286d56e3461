#include "ground_geometry.h"

#include <glm/gtc/matrix_access.hpp>

#include <utility>

namespace grassbake {

bool maybeInPicture(const glm::dmat4& toClip, const WorldBox& box, double reach) {
    const auto row = [&](int index) { return glm::row(toClip, index); };
    const std::array sides{row(3) + row(0), row(3) - row(0), row(3) + row(1), row(3) - row(1)};
    return std::ranges::all_of(sides, [&](glm::dvec4 side) {
        const glm::dvec3 inward(side);
        const glm::dvec3 deepest = glm::mix(box.min, box.max, glm::greaterThan(inward, glm::dvec3(0)));
        return glm::dot(inward, deepest) + side.w >= -reach * glm::length(inward);
    });
}

GroundMesh GroundGeometry::add(const Mesh& mesh, std::span<const Material> materials, std::span<const Image> textures) {
    constexpr double kClusterTriangles = 8192;
    const Material material = mesh.material < materials.size() ? materials[mesh.material] : Material{};
    const bool textured = mesh.material < textures.size() && textures[mesh.material].pixelCount() > 0;
    // Exporters give a mesh without a material a light grey. Such ground is drawn as soil, and such scenery as clay.
    const glm::vec3 color = material.baseColor;
    const bool plain = !textured && mesh.colors.empty() && color == glm::vec3(color.r) && color.r > 0.55F;

    const WorldBox box = boundsOf(mesh);
    GroundMesh placed{(box.min + box.max) / 2.0, static_cast<int32_t>(vertices.size()), mesh.material,
                      plain ? glm::vec4(0.3, 0.28, 0.25, 1) : glm::vec4(color, 0)};
    for (size_t index = 0; index < mesh.positions.size(); ++index) {
        vertices.push_back(
            {mesh.positions[index] - placed.centre, glm::packSnorm4x8(glm::vec4(mesh.normals[index], 0)),
             material.uvTransform * glm::vec3(mesh.uv(material.uvSet, index), 1),
             mesh.colors.empty() ? UINT32_MAX : glm::packUnorm4x8(glm::sqrt(glm::max(mesh.colors[index], 0.0F)))});
    }

    // Triangles are sorted by the cell of their first corner, on a grid of about as many cells as clusters are wanted.
    const glm::dvec3 span = box.max - box.min;
    const double cellsAcross =
        std::clamp(std::sqrt(static_cast<double>(mesh.triangles.size()) / kClusterTriangles), 1.0, 32.0);
    const double cellSize = std::max({span.x, span.y, span.z, 1e-9}) / cellsAcross * 1.001;
    const auto side = static_cast<size_t>(std::ceil(cellsAcross));
    const auto cellOf = [&](const glm::uvec3& triangle) {
        const glm::u64vec3 cell((mesh.positions[triangle.x] - box.min) / cellSize);
        return static_cast<size_t>((cell.y * side + cell.z) * side + cell.x);
    };
    placed.clusters.resize(side * side * side);
    for (const glm::uvec3& triangle : mesh.triangles)
        placed.clusters[cellOf(triangle)].indexCount += 3;
    auto next = static_cast<uint32_t>(3 * triangles.size());
    for (GroundCluster& cluster : placed.clusters)
        cluster.firstIndex = std::exchange(next, next + std::exchange(cluster.indexCount, 0));
    triangles.resize(next / 3);
    for (const glm::uvec3& triangle : mesh.triangles) {
        GroundCluster& cluster = placed.clusters[cellOf(triangle)];
        triangles[(cluster.firstIndex + cluster.indexCount) / 3] = triangle;
        cluster.indexCount += 3;
        for (const uint32_t corner : {triangle.x, triangle.y, triangle.z})
            cluster.bounds.include(mesh.positions[corner] - placed.centre);
    }
    std::erase_if(placed.clusters, [](const GroundCluster& cluster) { return cluster.indexCount == 0; });
    return placed;
}

} // namespace grassbake
