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

/// Spends what a primitive's accessors declare, and reads nothing. The vertices that indices reach are not known yet.
void spendDeclaredSize(const GltfDocument& document, const tinygltf::Primitive& primitive, MeshBudget& budget);

[[nodiscard]] GltfPrimitive readPrimitive(const GltfDocument& document, const tinygltf::Primitive& primitive,
                                          const std::string& name, MeshBudget& budget);

/// The material `index`, or the default one for -1.
[[nodiscard]] Material readMaterial(GltfDocument& document, int index);

} // namespace grassbake::importer
