#include "crossed_cards.h"

#include <grassbake/plant_pack.h>

#include <gtest/gtest.h>

namespace grassbake::test {
namespace {

std::shared_ptr<const Plant> withTexture(uint64_t digest, PlantTexture texture) {
    Plant plant = crossedCards(digest, glm::vec3(1));
    plant.textures = {std::move(texture)};
    plant.materials[0].texture = 0;
    plant.materials[0].alphaCutoff = 0.5F;
    return std::make_shared<Plant>(plant);
}

glm::uvec2 halvesOf(uint32_t word) {
    return {word & 0xFFFF, word >> 16};
}

TEST(PlantPack, EveryTextureHasAPlaceOfItsOwnInEachOfItsMips) {
    std::vector<std::shared_ptr<const Plant>> plants;
    for (const uint32_t side : {8U, 128U, 32U, 128U, 16U, 64U})
        plants.push_back(withTexture(plants.size(), halfClearTexture(side, static_cast<uint16_t>(plants.size() * 5))));
    const PlantPack pack(plants);
    EXPECT_EQ(pack.atlas.size, glm::uvec2(256, 256));
    for (size_t index = 0; index < plants.size(); ++index) {
        const glsl::PlantSurface& surface = pack.states[index].surfaces[0];
        const glm::u8vec4 expected = plants[index]->textures[0].texels().front();
        for (uint32_t mip = 0; halvesOf(surface.size).x >> mip > 1; ++mip) {
            const glm::uvec2 corner = halvesOf(surface.corner) >> mip;
            const glm::uvec2 last = corner + (halvesOf(surface.size) >> mip) - 1U;
            const uint32_t width = pack.atlas.sizeOfMip(mip).x;
            EXPECT_EQ(pack.atlas.mips[mip][corner.y * width + last.x].b, expected.b) << index << " " << mip;
            EXPECT_EQ(pack.atlas.mips[mip][last.y * width + corner.x].a, 0) << index << " " << mip;
        }
    }
}

TEST(PlantPack, ThinLeavesDoNotWitherInTheSmallerMips) {
    // Stems four texels wide, at uneven steps, over a fifth of the texture.
    PlantTexture stems{256, 256};
    for (uint32_t block = 0; block < 64 * 64; ++block) {
        const auto alpha = static_cast<uint8_t>(glsl::scramble(block % 64 + block / 256 * 64) % 5 == 0 ? 255 : 0);
        stems.blocks.push_back({alpha, alpha});
    }
    const PlantPack pack({withTexture(1, stems)});
    for (const size_t mip : {0U, 4U, 5U}) {
        const std::vector<glm::u8vec4>& texels = pack.atlas.mips[mip];
        const auto shown = std::ranges::count_if(texels, [](glm::u8vec4 texel) { return texel.a >= 128; });
        EXPECT_GT(static_cast<double>(shown) / static_cast<double>(texels.size()), 0.17) << mip;
        EXPECT_LT(static_cast<double>(shown) / static_cast<double>(texels.size()), 0.6) << mip;
    }
}

TEST(PlantPack, TexturesThatWouldNotFitAreReducedTheLargestFirst) {
    std::vector<std::shared_ptr<const Plant>> plants{withTexture(0, halfClearTexture(64, 0))};
    while (plants.size() <= 16)
        plants.push_back(withTexture(plants.size(), halfClearTexture(kMaxPlantTextureSide, 0)));
    const PlantPack pack(plants);
    EXPECT_LE(pack.atlas.size.x, PlantAtlas::kMaxSide);
    EXPECT_EQ(halvesOf(pack.states[0].surfaces[0].size), glm::uvec2(64));
    EXPECT_EQ(halvesOf(pack.states[1].surfaces[0].size), glm::uvec2(kMaxPlantTextureSide / 2));
}

} // namespace
} // namespace grassbake::test
