#pragma once

#include "gltf_document.h"
#include "mesh_checks.h"

namespace grassbake::importer {

/// One primitive's triangles.
struct GltfPrimitive {
    Mesh mesh;                ///< without triangles for points and lines; `material` is not set
    int material = -1;        ///< as the file numbers them
    bool uvsRestored = false; ///< the base-colour texture's transform is already in the mesh's UVs
};

/// Decodes nothing. Vertices that several primitives index count once.
void requireDeclaredSizesWithinLimits(const GltfDocument& document,
                                      std::span<const tinygltf::Primitive* const> primitives);

[[nodiscard]] GltfPrimitive readPrimitive(const GltfDocument& document, const tinygltf::Primitive& primitive,
                                          const std::string& name);

/// The material `index`, or the default one for -1.
[[nodiscard]] Material readMaterial(GltfDocument& document, int index);

} // namespace grassbake::importer
