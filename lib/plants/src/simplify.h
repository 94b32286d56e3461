#pragma once

#include <grassbake/plant.h>

#include <optional>

namespace grassbake::plants {

/// The corners of triangles, three at a time and in order of material.
using PackedCorners = std::vector<PackedPlantVertex>;

/// With each vertex once. Nothing if that leaves more than kMaxPlantVertices.
[[nodiscard]] std::optional<PlantMesh> meshOf(std::span<const PackedPlantVertex> corners);

/// The bits of a packed vertex that hold its position.
inline const PackedPlantVertex kPositionBits(UINT32_MAX, 0xFFFF, 0, 0);

/// Triangles of one material, with no vertices but their own, so that simplifying brings in no others.
class Patch {
public:
    Patch(std::span<const PackedPlantVertex> corners, const glsl::PlantBounds& bounds);

    [[nodiscard]] size_t triangleCount() const { return indices_.size() / 3; }

    /// About so many `triangles`, by collapsing edges.
    [[nodiscard]] PackedCorners collapsed(size_t triangles) const;
    /// The same, by merging the vertices in each cell of a grid, which may join parts that were apart.
    [[nodiscard]] PackedCorners merged(size_t triangles) const;
    /// The parts that touch no other, such as leaves.
    [[nodiscard]] std::vector<PackedCorners> pieces() const;

private:
    [[nodiscard]] bool isCrowded() const;
    [[nodiscard]] PackedCorners cornersOf(std::span<const uint32_t> indices) const;

    std::vector<PackedPlantVertex> vertices_;
    std::vector<glm::vec3> positions_;
    std::vector<uint32_t> indices_;
};

} // namespace grassbake::plants
