#pragma once

#include "gltf_document.h"

#include <optional>

namespace grassbake::importer {

/// One primitive's triangles or lines.
struct GltfPrimitive {
    Mesh mesh;                                ///< `material` is not set
    int material = -1;                        ///< as the file numbers them
    std::optional<glm::mat3x2> uvsRestoredBy; ///< the transform that is already in the base colour's UVs
};

/// Those that have faces, or else those that have lines. Beside faces, lines are a mesh's loose edges.
[[nodiscard]] std::vector<const tinygltf::Primitive*> primitivesToRead(const GltfDocument& document,
                                                                       const tinygltf::Mesh& mesh);

/// Decodes nothing. Vertices that several primitives index count once.
void requireDeclaredSizesWithinLimits(const GltfDocument& document,
                                      std::span<const tinygltf::Primitive* const> primitives);

/// `weights` are those of its morph targets.
[[nodiscard]] GltfPrimitive readPrimitive(const GltfDocument& document, const tinygltf::Primitive& primitive,
                                          const std::string& name, std::span<const double> weights);

} // namespace grassbake::importer
