#include "export/lod_file.h"

#include "glb_meshes.h"

namespace grassbake {

std::string encodeLodGlb(const Scene& scene, std::span<const std::vector<Instance>> lods, std::string_view name) {
    std::vector<exporting::Prototype> nodes;
    for (const std::vector<Instance>& instances : lods)
        nodes.push_back({.name = fmt::format("{}_LOD{}", name, nodes.size()),
                         .parts = exporting::meshParts(scene, instances, exporting::spaceOf(ExportPreset::Gltf))});
    // The file is a source, so it must not pass for an earlier export, which a later one may replace.
    return exporting::plainGlb(nodes, "grassbake species");
}

} // namespace grassbake
