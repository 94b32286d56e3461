#include "plant_atlas.h"

#include <algorithm>
#include <bit>

namespace grassbake {
namespace {

/// A run has about this many vertices, unless one plant has more. Fewer leave a GPU's lanes idle, and more waste work
/// on the spare plants of the last run.
constexpr uint32_t kRunVertices = 256;

PackedPlantVertex withColor(PackedPlantVertex vertex, glm::vec3 factor) {
    const glm::vec4 stored = glm::unpackUnorm4x8(vertex.w);
    vertex.w = glm::packUnorm4x8(stored * glm::vec4(glm::sqrt(factor), 1));
    return vertex;
}

PlantMesh splatMesh(const Plant& plant) {
    PlantMesh mesh;
    for (uint32_t splat = 0; splat < glsl::kPlantSplats; ++splat)
        if (splat == 0 || plant.splats[splat].halfWidth > 0)
            mesh.triangles.emplace_back(3 * splat, 3 * splat + 1, 3 * splat + 2);
    return mesh;
}

/// Adds a run of `mesh`, whose vertices are numbered below `vertexCount`, as a LOD of `state`.
void addLod(PlantPack& pack, const Plant& plant, const PlantMesh& mesh, size_t vertexCount, int lod,
            glsl::PlantState& state) {
    state.firstVertex[lod] = static_cast<uint32_t>(pack.vertices.size());
    state.vertexBits[lod] = static_cast<uint32_t>(std::bit_width(vertexCount - 1));
    state.runPlants[lod] = std::max(kRunVertices >> state.vertexBits[lod], 1U);
    state.firstIndex[lod] = static_cast<uint32_t>(pack.indices.size());
    state.triangles[lod] = static_cast<uint32_t>(mesh.triangles.size());
    for (const PackedPlantVertex vertex : mesh.vertices)
        pack.vertices.push_back(withColor(vertex, plant.materials[materialOf(vertex)].color));
    for (uint32_t inRun = 0; inRun < state.runPlants[lod]; ++inRun)
        for (const glm::u16vec3 corners : mesh.triangles)
            for (const uint32_t vertex : {corners.x, corners.y, corners.z})
                pack.indices.push_back(static_cast<uint16_t>(inRun << state.vertexBits[lod] | vertex));
}

} // namespace

PlantPack::PlantPack(std::vector<std::shared_ptr<const Plant>> distinct) : plants(std::move(distinct)) {
    for (const std::shared_ptr<const Plant>& plant : plants) {
        glsl::PlantState& state = states.emplace_back(glsl::PlantState{.bounds = plant->bounds});
        std::ranges::copy(plant->splats, state.splats);
        for (size_t lod = 0; lod < glsl::kPlantMeshLods; ++lod) {
            const PlantMesh& mesh = plant->lods[std::min(lod, plant->lods.size() - 1)];
            addLod(*this, *plant, mesh, mesh.vertices.size(), static_cast<int>(lod), state);
        }
        addLod(*this, *plant, splatMesh(*plant), size_t{3} * glsl::kPlantSplats, glsl::kSplatLod, state);
    }
    atlas = makeAtlas(plants, states);
}

uint32_t PlantPack::kindOf(uint64_t digest) const {
    const auto found = std::ranges::find(plants, digest, &Plant::digest);
    return found == plants.end() ? 0 : 1 + static_cast<uint32_t>(found - plants.begin());
}

} // namespace grassbake
