#pragma once

// The promises of scene.h, kept in one place for every format.

#include <grassbake/byte_source.h>
#include <grassbake/scene.h>

namespace grassbake::importer {

struct MeshSize {
    uint64_t vertices = 0;
    uint64_t triangles = 0;
};

/// Sums what a file declares, so that a reader is stopped before it allocates anything past the limits.
class MeshBudget {
public:
    explicit MeshBudget(const ByteSource& file) : file_(file) {}

    void spend(MeshSize size);

private:
    const ByteSource& file_;
    MeshSize spent_;
};

/// Appends a node and returns its index. `depth` is 1 for a node without a parent.
uint32_t addNode(Scene& scene, Node node, uint32_t depth, const ByteSource& file);

/// Appends an instance, whose transform must be finite and affine.
void addInstance(Scene& scene, Instance instance, const ByteSource& file);

[[nodiscard]] bool allFinite(std::span<const float> numbers);

/// Refuses numbers that are not finite, then gives every vertex a unit normal. Indices must be in range.
/// `parts` are the meshes of one object: missing normals are smoothed across the seams between them.
void finishMeshes(std::span<Mesh> parts, const ByteSource& file);

/// Drops the vertices that no triangle uses. Indices must be in range.
void dropUnusedVertices(Mesh& mesh);

} // namespace grassbake::importer
