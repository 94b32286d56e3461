#pragma once

#include <grassbake/plant.h>

namespace grassbake::test {

/// A plant of two upright cards at right angles, each with all of the texture, and one splat that covers as much.
inline Plant crossedCards(uint64_t digest, glm::vec3 color, float height = 0.5F, float width = 0.1F) {
    Plant plant{.digest = digest,
                .bounds = {.uvBox = {0, 0, 1, 1}, .height = height, .radius = width / 2},
                .materials = {{.color = color}},
                .lods = {{.triangles = {{0, 1, 2}, {2, 1, 3}, {4, 5, 6}, {6, 5, 7}}}},
                .splatError = height / 2};
    for (const glm::vec3 across : {glm::vec3(1, 0, 0), glm::vec3(0, 0, 1)})
        for (const glm::vec2 uv : {glm::vec2(0, 1), {1, 1}, {0, 0}, {1, 0}})
            plant.lods[0].vertices.push_back(
                packPlantVertex({across * (uv.x - 0.5F) * width + glm::vec3(0, (1 - uv.y) * height, 0),
                                 {across.z, 0, across.x},
                                 uv,
                                 glm::vec3(1),
                                 0},
                                plant.bounds));
    plant.splats[0] = {.centre = {0, height / 3, 0}, .halfWidth = 0.9F * width, .color = color, .height = height};
    return plant;
}

/// One colour, as RGB 565, that is opaque in the top half and clear in the bottom.
inline PlantTexture halfClearTexture(uint32_t side, uint16_t color) {
    PlantTexture texture{side, side};
    for (uint32_t block = 0; block < side * side / 16; ++block) {
        const auto alpha = static_cast<uint8_t>(block < side * side / 32 ? 255 : 0);
        texture.blocks.push_back(
            {alpha, alpha, 0, 0, 0, 0, 0, 0, static_cast<uint8_t>(color), static_cast<uint8_t>(color >> 8)});
    }
    return texture;
}

/// A layer's list of `plants`, each as common as the next.
inline std::vector<LayerPlant> evenMix(const std::vector<Plant>& plants) {
    std::vector<LayerPlant> mix;
    mix.reserve(plants.size());
    for (const Plant& plant : plants)
        mix.push_back(
            {plant.digest,
             glm::uvec2(mix.size(), mix.size() + 1) * glsl::kPlantPicks / static_cast<uint32_t>(plants.size()),
             std::make_shared<Plant>(plant)});
    return mix;
}

} // namespace grassbake::test
