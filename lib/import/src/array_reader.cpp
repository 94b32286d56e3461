#include "scene_building.h"

#include "base/parsing.h"
#include "import/import.h"

namespace grassbake {
namespace {

template <class Value>
Array<Value> copyOf(std::span<const Value> values) {
    return importer::tabulate(values.size(), [&](size_t index) { return values[index]; });
}

} // namespace

void checkSize(const MeshArrays& arrays, const std::filesystem::path& name) {
    const BorrowedBytes source({}, toUtf8(name));
    importer::MeshBudget(source).spend({arrays.positions.size(), arrays.triangles.size()});
    if (arrays.triangles.empty())
        throw Error("mesh-empty", source.name() + ": the mesh has no triangles", "Give three indices for each.");
}

Scene importScene(const MeshArrays& arrays, const std::filesystem::path& name) {
    const BorrowedBytes source({}, toUtf8(name));
    Scene scene{.materials = {Material()}, .nodes = {Node()}, .instances = {Instance()}, .knowsUpAxis = false};
    Mesh& mesh = scene.meshes.emplace_back(Mesh{.name = toUtf8(name.filename()),
                                                .positions = copyOf(arrays.positions),
                                                .normals = copyOf(arrays.normals),
                                                .colors = copyOf(arrays.colors),
                                                .triangles = copyOf(arrays.triangles)});
    if (!arrays.uvs.empty())
        mesh.uvSets.push_back(copyOf(arrays.uvs));
    for (const glm::uvec3 corners : mesh.triangles)
        if (const uint32_t last = std::max({corners.x, corners.y, corners.z}); last >= mesh.positions.size())
            throw Error("input-malformed",
                        fmt::format("{}: a triangle uses vertex index {}, but there are {} vertices", source.name(),
                                    last, mesh.positions.size()),
                        "Count the vertices from 0.");
    importer::finishMeshes(scene.meshes, source);
    return scene;
}

} // namespace grassbake
