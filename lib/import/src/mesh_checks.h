#pragma once

// The promises of scene.h, kept in one place for every format.

#include <grassbake/byte_source.h>
#include <grassbake/scene.h>

#include <atomic>

namespace grassbake::importer {

/// Counts what a file asks for, so that a reader is stopped before it allocates past the limits.
class MeshBudget {
public:
    explicit MeshBudget(const ByteSource& file) : file_(file) {}

    /// Several threads may call this at once.
    void spend(uint64_t vertices, uint64_t triangles);

private:
    const ByteSource& file_;
    std::atomic<uint64_t> vertices_ = 0;
    std::atomic<uint64_t> triangles_ = 0;
};

/// Appends a node and returns its index. `depth` is 1 for a node without a parent.
uint32_t addNode(Scene& scene, Node node, uint32_t depth, const ByteSource& file);

/// Appends an instance, whose transform must be finite and affine.
void addInstance(Scene& scene, Instance instance, const ByteSource& file);

[[nodiscard]] bool allFinite(std::span<const float> numbers);

/// Refuses indices out of range and numbers that are not finite, then gives every vertex a unit normal.
/// `parts` are the meshes of one object: missing normals are smoothed across the seams between them.
void finishMeshes(std::span<Mesh> parts, const ByteSource& file);

/// Drops the vertices that no triangle uses. Indices must be in range.
void dropUnusedVertices(Mesh& mesh);

} // namespace grassbake::importer
