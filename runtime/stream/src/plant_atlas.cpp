#include "plant_atlas.h"

#include <glm/gtc/bitfield.hpp>

#include <algorithm>
#include <bit>

namespace grassbake {
namespace {

/// One mip of a texture.
struct Texels {
    glm::uvec2 size;
    std::vector<glm::u8vec4> values;

    /// Colours are averaged as squares, which is near enough to linear, and by how much of each shows.
    [[nodiscard]] Texels halved() const {
        Texels half{glm::max(size / 2U, 1U), {}};
        for (uint32_t y = 0; y < half.size.y; ++y) {
            for (uint32_t x = 0; x < half.size.x; ++x) {
                glm::vec4 sum(0);
                for (uint32_t tap = 0; tap < 4; ++tap) {
                    const glm::uvec2 at = glm::min(glm::uvec2(2 * x + tap % 2, 2 * y + tap / 2), size - 1U);
                    const glm::vec4 texel = values[at.y * size.x + at.x];
                    sum += glm::vec4(glm::vec3(texel * texel), 1) * (texel.a + 1);
                }
                half.values.emplace_back(glm::vec4(glm::sqrt(glm::vec3(sum) / sum.a), sum.a / 4 - 1) + 0.5F);
            }
        }
        return half;
    }

    /// The alpha that `share` of the texels reach.
    [[nodiscard]] float alphaReachedBy(double share) const {
        std::array<size_t, 256> counts{};
        for (const glm::u8vec4 texel : values)
            ++counts[texel.a];
        size_t alpha = 255;
        for (size_t above = counts[alpha];
             alpha > 1 && static_cast<double>(above) < share * static_cast<double>(values.size());)
            above += counts[--alpha];
        return static_cast<float>(alpha);
    }
};

/// A texture, and the square of the atlas that it starts in the corner of.
struct Cell {
    size_t plant;
    uint32_t texture;
    uint32_t side;
    glm::uvec2 corner{0};
};

uint32_t pairOf(glm::uvec2 halves) {
    return halves.x | halves.y << 16;
}

/// Squares whose sides are powers of two tile without a gap if they follow the Z-order curve, the largest first.
/// Returns the size that they take.
glm::uvec2 placeCells(std::span<Cell> cells) {
    std::ranges::stable_sort(cells, std::greater(), &Cell::side);
    for (uint32_t largest = kMaxPlantTextureSide;; largest /= 2) {
        uint64_t area = 0;
        for (Cell& cell : cells) {
            cell.side = std::min(cell.side, largest);
            cell.corner = glm::bitfieldDeinterleave(area);
            area += uint64_t{cell.side} * cell.side;
        }
        const auto bits = static_cast<uint32_t>(std::bit_width(std::max<uint64_t>(area, 1) - 1));
        if (area <= uint64_t{PlantAtlas::kMaxSide} * PlantAtlas::kMaxSide)
            return {1U << (bits + 1) / 2, 1U << bits / 2};
    }
}

/// Returns the texture's size there. Each mip's alpha is scaled so that `cutoff` leaves as much of it as of the
/// original, or else leaves would wither with distance.
glm::uvec2 paintCell(PlantAtlas& atlas, const Cell& cell, const PlantTexture& texture, float cutoff) {
    Texels texels{{texture.width, texture.height}, texture.texels()};
    const auto shows = [&](glm::u8vec4 texel) { return static_cast<float>(texel.a) >= 255 * cutoff; };
    const double shown =
        static_cast<double>(std::ranges::count_if(texels.values, shows)) / static_cast<double>(texels.values.size());
    while (std::max(texels.size.x, texels.size.y) > cell.side)
        texels = texels.halved();

    const glm::uvec2 size = texels.size;
    for (uint32_t mip = 0; std::min(size.x, size.y) >> mip > 0; ++mip, texels = texels.halved()) {
        const glm::uvec2 whole = atlas.sizeOfMip(mip);
        if (mip == atlas.mips.size())
            atlas.mips.emplace_back(size_t{whole.x} * whole.y, glm::u8vec4(0));
        const float scale =
            cutoff > 0 && texels.size.x < texture.width ? (255 * cutoff + 1) / texels.alphaReachedBy(shown) : 1;
        for (uint32_t index = 0; const glm::u8vec4 texel : texels.values) {
            const glm::uvec2 at = (cell.corner >> mip) + glm::uvec2(index % texels.size.x, index / texels.size.x);
            atlas.mips[mip][at.y * whole.x + at.x] = {glm::u8vec3(texel),
                                                      std::min(static_cast<float>(texel.a) * scale, 255.0F)};
            ++index;
        }
    }
    return size;
}

/// A material's Wrap on each axis, or Clamp where its UVs stay in the texture. With multisampling, the pixels along an
/// edge read UVs from beyond it, and a repeat would put specks of a card's stems above its top.
glm::uvec2 wrapOf(const Plant& plant, size_t material) {
    constexpr float kSlack = 0.01F;
    glm::uvec2 wrap(Wrap::Clamp, Wrap::Clamp);
    for (const PlantMesh& lod : plant.lods) {
        for (const PackedPlantVertex& vertex : lod.vertices) {
            if (materialOf(vertex) != material)
                continue;
            const glm::vec2 uv = glsl::unpackPlantVertex(vertex, plant.bounds).uv;
            for (int axis = 0; axis < 2; ++axis)
                if (std::abs(uv[axis] - 0.5F) > 0.5F + kSlack)
                    wrap[axis] = static_cast<uint32_t>(plant.materials[material].wrap[static_cast<size_t>(axis)]);
        }
    }
    return wrap;
}

} // namespace

PlantAtlas makeAtlas(std::span<const std::shared_ptr<const Plant>> plants, std::span<glsl::PlantState> states) {
    std::vector<Cell> cells;
    for (size_t plant = 0; plant < plants.size(); ++plant)
        for (uint32_t index = 0; const PlantTexture& texture : plants[plant]->textures)
            cells.push_back({plant, index++, std::max(texture.width, texture.height)});
    PlantAtlas atlas{.size = placeCells(cells)};
    for (const Cell& cell : cells) {
        const std::vector<PlantMaterial>& materials = plants[cell.plant]->materials;
        float cutoff = 0;
        for (const PlantMaterial& material : materials)
            cutoff = material.texture == cell.texture ? std::max(cutoff, material.alphaCutoff) : cutoff;
        const glm::uvec2 size = paintCell(atlas, cell, plants[cell.plant]->textures[cell.texture], cutoff);
        for (size_t index = 0; index < materials.size(); ++index)
            if (const PlantMaterial& material = materials[index]; material.texture == cell.texture)
                states[cell.plant].surfaces[index] = {pairOf(cell.corner), pairOf(size),
                                                      pairOf(wrapOf(*plants[cell.plant], index)), material.alphaCutoff};
    }
    return atlas;
}

} // namespace grassbake
