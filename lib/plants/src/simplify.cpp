#include "simplify.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>

namespace grassbake::plants {
namespace {

/// Collapsing edges takes time with the square of the triangles around a vertex, so it is not tried past this mean.
constexpr size_t kMostTrianglesAround = 100;

/// A number for each vertex, in the order of first use. Those that are the same in the bits of `mask` share one.
std::vector<uint32_t> numberVertices(std::span<const PackedPlantVertex> vertices, PackedPlantVertex mask) {
    std::vector<PackedPlantVertex> keys(vertices.size());
    std::ranges::transform(vertices, keys.begin(), [&](PackedPlantVertex vertex) { return vertex & mask; });
    std::vector<uint32_t> numbers(keys.size());
    meshopt_generateVertexRemap(numbers.data(), nullptr, keys.size(), keys.data(), keys.size(), sizeof(keys[0]));
    return numbers;
}

std::vector<PackedPlantVertex> firstOfEach(std::span<const PackedPlantVertex> vertices,
                                           std::span<const uint32_t> numbers) {
    std::vector<PackedPlantVertex> distinct;
    for (size_t index = 0; index < vertices.size(); ++index)
        if (numbers[index] == distinct.size())
            distinct.push_back(vertices[index]);
    return distinct;
}

} // namespace

std::optional<PlantMesh> meshOf(std::span<const PackedPlantVertex> corners) {
    if (corners.empty())
        return PlantMesh();
    const std::vector<uint32_t> numbers = numberVertices(corners, PackedPlantVertex(UINT32_MAX));
    PlantMesh mesh{.vertices = firstOfEach(corners, numbers)};
    if (mesh.vertices.size() > kMaxPlantVertices)
        return std::nullopt;
    for (size_t corner = 0; corner < corners.size(); corner += 3)
        mesh.triangles.emplace_back(numbers[corner], numbers[corner + 1], numbers[corner + 2]);
    return mesh;
}

// Normals do not tell vertices apart, or hard edges would count as seams, which are never collapsed across.
Patch::Patch(std::span<const PackedPlantVertex> corners, const glsl::PlantBounds& bounds)
    : indices_(numberVertices(corners, kPositionBits | PackedPlantVertex(0, 0, UINT32_MAX, UINT32_MAX))) {
    vertices_ = firstOfEach(corners, indices_);
    for (const PackedPlantVertex vertex : vertices_)
        positions_.push_back(glsl::unpackPlantVertex(vertex, bounds).position);
}

PackedCorners Patch::cornersOf(std::span<const uint32_t> indices) const {
    PackedCorners corners(indices.size());
    std::ranges::transform(indices, corners.begin(), [&](uint32_t index) { return vertices_[index]; });
    return corners;
}

bool Patch::isCrowded() const {
    const std::vector<uint32_t> places = numberVertices(vertices_, kPositionBits);
    std::vector<uint64_t> around(places.size());
    for (const uint32_t index : indices_)
        ++around[places[index]];
    return std::inner_product(around.begin(), around.end(), around.begin(), uint64_t{0}) >
           kMostTrianglesAround * indices_.size();
}

PackedCorners Patch::collapsed(size_t triangles) const {
    if (isCrowded())
        return merged(triangles);
    std::vector<uint32_t> kept(indices_.size());
    kept.resize(meshopt_simplify(kept.data(), indices_.data(), indices_.size(), &positions_[0].x, positions_.size(),
                                 sizeof(glm::vec3), std::min(3 * triangles, indices_.size()), 1, 0, nullptr));
    return cornersOf(kept);
}

PackedCorners Patch::merged(size_t triangles) const {
    std::vector<uint32_t> kept(indices_.size());
    kept.resize(meshopt_simplifySloppy(kept.data(), indices_.data(), indices_.size(), &positions_[0].x,
                                       positions_.size(), sizeof(glm::vec3), std::min(3 * triangles, indices_.size()),
                                       1, nullptr));
    return cornersOf(kept);
}

std::vector<PackedCorners> Patch::pieces() const {
    // Union-find over positions.
    const std::vector<uint32_t> places = numberVertices(vertices_, kPositionBits);
    std::vector<uint32_t> parents(places.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto rootOf = [&](size_t corner) {
        uint32_t place = places[indices_[corner]];
        while (parents[place] != place)
            place = parents[place] = parents[parents[place]];
        return place;
    };
    for (size_t corner = 0; corner < indices_.size(); ++corner) {
        const uint32_t first = rootOf(corner - corner % 3);
        parents[rootOf(corner)] = first;
    }
    std::vector<PackedCorners> pieces(places.size());
    for (size_t corner = 0; corner < indices_.size(); ++corner)
        pieces[rootOf(corner)].push_back(vertices_[indices_[corner]]);
    std::erase(pieces, PackedCorners());
    return pieces;
}

} // namespace grassbake::plants
