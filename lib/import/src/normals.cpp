#include "normals.h"

#include "parallel.h"

#include <glm/geometric.hpp>

#include <bit>
#include <cmath>
#include <optional>

namespace grassbake::importer {
namespace {

std::optional<glm::vec3> directionOf(const glm::dvec3& vector) {
    const double squared = glm::dot(vector, vector);
    if (!std::isnormal(squared))
        return std::nullopt;
    return glm::vec3(vector / std::sqrt(squared));
}

uint64_t hashPosition(const glm::dvec3& position) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
        hash ^= std::bit_cast<uint64_t>(position[axis] + 0.0); // -0 becomes +0
        hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15;
    }
    return hash ^ hash >> 32;
}

/// The distinct positions of some meshes, numbered in order of appearance.
struct Welding {
    std::vector<std::vector<uint32_t>> placeOf; ///< by mesh, then by vertex
    size_t placeCount = 0;
};

Welding weldByPosition(std::span<const Mesh> parts) {
    size_t vertexCount = 0;
    for (const Mesh& mesh : parts)
        vertexCount += mesh.positions.size();
    constexpr uint32_t kFree = UINT32_MAX;
    std::vector<uint32_t> table(std::bit_ceil(2 * vertexCount), kFree);
    const size_t mask = table.size() - 1;
    std::vector<const glm::dvec3*> places;

    Welding welding;
    for (const Mesh& mesh : parts) {
        std::vector<uint32_t>& placeOf = welding.placeOf.emplace_back();
        placeOf.reserve(mesh.positions.size());
        for (const glm::dvec3& position : mesh.positions) {
            size_t slot = hashPosition(position) & mask;
            while (table[slot] != kFree && *places[table[slot]] != position)
                slot = (slot + 1) & mask;
            if (table[slot] == kFree) {
                table[slot] = static_cast<uint32_t>(places.size());
                places.push_back(&position);
            }
            placeOf.push_back(table[slot]);
        }
    }
    welding.placeCount = places.size();
    return welding;
}

/// As long as twice the triangle's area.
glm::dvec3 areaNormal(const Mesh& mesh, const glm::uvec3& triangle) {
    const glm::dvec3& origin = mesh.positions[triangle.x];
    return glm::cross(mesh.positions[triangle.y] - origin, mesh.positions[triangle.z] - origin);
}

/// For vertices whose faces cancel, as on a two-sided sheet, and those that no face uses.
void fillFromFirstFace(Mesh& mesh) {
    for (const glm::uvec3& triangle : mesh.triangles)
        for (int corner = 0; corner < 3; ++corner)
            if (glm::vec3& normal = mesh.normals[triangle[corner]]; normal == glm::vec3(0))
                normal = directionOf(areaNormal(mesh, triangle)).value_or(normal);
    for (glm::vec3& normal : mesh.normals)
        if (normal == glm::vec3(0))
            normal = {0, 1, 0};
}

} // namespace

bool normaliseNormals(Mesh& mesh) {
    if (mesh.normals.empty()) {
        mesh.normals.resize(mesh.positions.size(), glm::vec3(0));
        return mesh.positions.empty();
    }
    return allRanges(mesh.normals.size(), [&](size_t begin, size_t end) {
        bool complete = true;
        for (glm::vec3& normal : std::span(mesh.normals).subspan(begin, end - begin)) {
            if (std::abs(glm::dot(normal, normal) - 1) < 1e-5f)
                continue;
            const auto direction = directionOf(normal);
            normal = direction.value_or(glm::vec3(0));
            complete &= direction.has_value();
        }
        return complete;
    });
}

void smoothMissingNormals(std::span<Mesh> parts) {
    const Welding welding = weldByPosition(parts);
    std::vector<glm::dvec3> sums(welding.placeCount, glm::dvec3(0));
    for (size_t part = 0; part < parts.size(); ++part)
        for (const glm::uvec3& triangle : parts[part].triangles) {
            const glm::dvec3 normal = areaNormal(parts[part], triangle);
            for (int corner = 0; corner < 3; ++corner)
                sums[welding.placeOf[part][triangle[corner]]] += normal;
        }

    for (size_t part = 0; part < parts.size(); ++part) {
        bool complete = true;
        for (size_t vertex = 0; vertex < parts[part].normals.size(); ++vertex)
            if (glm::vec3& normal = parts[part].normals[vertex]; normal == glm::vec3(0)) {
                const auto direction = directionOf(sums[welding.placeOf[part][vertex]]);
                normal = direction.value_or(normal);
                complete &= direction.has_value();
            }
        if (!complete)
            fillFromFirstFace(parts[part]);
    }
}

} // namespace grassbake::importer
