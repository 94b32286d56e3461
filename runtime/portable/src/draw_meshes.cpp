#include "draw_meshes.h"

#include <bit>

namespace grassbake {
namespace {

/// An instance costs a software rasteriser as much as dozens of vertices, and Godot keeps a matrix for each.
constexpr uint32_t kInstanceVertices = 1024;

uint32_t bladeVertexBits(uint32_t lod) {
    return static_cast<uint32_t>(std::bit_width(2 * glsl::lodSegments(lod)));
}

std::vector<uint16_t> bladeIndices(uint32_t lod) {
    std::vector<uint16_t> indices;
    for (uint32_t first = 0; first < kInstanceVertices; first += 1U << bladeVertexBits(lod))
        for (uint32_t triangle = 0; triangle < 2 * glsl::lodSegments(lod) - 1; ++triangle)
            for (const uint32_t corner : {triangle + triangle % 2, triangle + 1 - triangle % 2, triangle + 2})
                indices.push_back(static_cast<uint16_t>(first + corner));
    return indices;
}

} // namespace

DrawMesh drawMesh(const PlantPack* plants, uint32_t kind, uint32_t lod) {
    static const std::array<std::vector<uint16_t>, glsl::kLodCount> kBlades{bladeIndices(0), bladeIndices(1),
                                                                            bladeIndices(2), bladeIndices(3)};
    if (kind == 0)
        return {kBlades.at(lod), kInstanceVertices >> bladeVertexBits(lod), bladeVertexBits(lod)};
    const glsl::PlantState& state = plants->states[kind - 1];
    const auto at = static_cast<int>(lod);
    return {
        std::span(plants->indices).subspan(state.firstIndex[at], size_t{3} * state.triangles[at] * state.runPlants[at]),
        state.runPlants[at], state.vertexBits[at], state.firstVertex[at],
        lod != glsl::kSplatLod && !plants->plants[kind - 1]->textures.empty()};
}

std::vector<glm::u8vec4> wholeMipChain(const PlantAtlas& atlas) {
    std::vector<glm::u8vec4> texels;
    for (size_t mip = 0; mip < static_cast<size_t>(std::bit_width(std::max(atlas.size.x, atlas.size.y))); ++mip) {
        const glm::uvec2 size = atlas.sizeOfMip(mip);
        if (mip < atlas.mips.size())
            texels.insert(texels.end(), atlas.mips[mip].begin(), atlas.mips[mip].end());
        else // no shader reads these, but some APIs sample only a texture that has them
            texels.insert(texels.end(), size_t{size.x} * size.y, glm::u8vec4(255));
    }
    return texels;
}

} // namespace grassbake
