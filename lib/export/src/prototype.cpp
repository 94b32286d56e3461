#include "prototype.h"

#include <fmt/core.h>

namespace grassbake::exporting {
namespace {

constexpr double kMinMeshHeight = 1e-6;
constexpr double kMaxMeshMetres = 1e9;
constexpr uint64_t kMaxMeshElements = 1U << 22;

Prototype usersMesh(const Scene& scene, const std::string& file, const Space& space) {
    uint64_t elements = 0;
    for (const Instance& instance : scene.instances) {
        const Mesh& mesh = scene.meshes[instance.mesh];
        elements += std::max(mesh.positions.size(), mesh.triangles.size());
    }
    if (elements > kMaxMeshElements)
        throw Error("export-mesh", file + ": the mesh has over four million vertices or triangles",
                    "It is repeated for every blade, so give one of a single plant.");
    WorldBox box;
    for (const Part& part : meshParts(scene, scene.instances, spaceOf(ExportPreset::Gltf)))
        box.include(part.bounds());
    if (!(box.max.y >= kMinMeshHeight && glm::length(glm::max(-box.min, box.max)) < kMaxMeshMetres))
        throw Error("export-mesh", file + ": the mesh does not stand on its origin and rise from it along +Y",
                    "Put its base at the origin, and export it with Y up.");

    std::vector<Part> parts = meshParts(scene, scene.instances, space);
    for (Part& part : parts)
        if (part.material.alphaCutoff == 0) // its alpha cuts it out even if its file calls it opaque
            part.material.alphaCutoff = Material().alphaCutoff;
    return {Prototype::Kind::UsersMesh, toUtf8(pathFromUtf8(file).filename()), std::move(parts),
            static_cast<float>(box.max.y)};
}

} // namespace

Prototypes::Prototypes(const Selection& selection, const ExportOptions& options, const Space& space) {
    if (options.mesh != nullptr) {
        all_.push_back(usersMesh(*options.mesh, options.meshName, space));
        for (const Layer* layer : selection.layers())
            ofLayers_.emplace_back(std::max<size_t>(layer->plants.size(), 1), 0);
        return;
    }
    PngTextures textures;
    std::map<uint64_t, size_t> byDigest;
    for (const Layer* layer : selection.layers()) {
        std::vector<size_t>& own = ofLayers_.emplace_back();
        if (layer->plants.empty()) {
            own.push_back(all_.size());
            all_.push_back({Prototype::Kind::Blade, layer->name, {bladePart(layer->look, space)}});
        }
        for (const LayerPlant& grown : layer->plants) {
            const auto [known, isNew] = byDigest.try_emplace(grown.digest, all_.size());
            if (isNew)
                all_.push_back({Prototype::Kind::Plant,
                                layer->plants.size() == 1 ? layer->name : fmt::format("{} {}", layer->name, own.size()),
                                plantParts(*grown.plant, textures, space), grown.plant->bounds.height});
            own.push_back(known->second);
        }
    }
}

} // namespace grassbake::exporting
