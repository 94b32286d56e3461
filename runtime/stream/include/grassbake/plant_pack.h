#pragma once

#include <grassbake/glsl/state.h>
#include <grassbake/plant.h>

namespace grassbake {

/// The textures of plants, side by side in one image.
struct PlantAtlas {
    /// The largest that every Vulkan device has. Textures that would not fit are reduced, the largest first.
    static constexpr uint32_t kMaxSide = 4096;

    glm::uvec2 size{1};
    /// From the largest: sRGB colour and linear alpha, row by row. A texture is in each until its shorter side is 1.
    std::vector<std::vector<glm::u8vec4>> mips;

    [[nodiscard]] glm::uvec2 sizeOfMip(size_t mip) const { return glm::max(size >> static_cast<uint32_t>(mip), 1U); }
};

/// The plants of all the open tiles, each once, laid out as glsl/plants.glsl reads them.
struct PlantPack {
    /// There are at most glsl::kMaxResidentPlants, with different digests.
    explicit PlantPack(std::vector<std::shared_ptr<const Plant>> distinct);

    std::vector<std::shared_ptr<const Plant>> plants;
    std::vector<glsl::PlantState> states;
    std::vector<PackedPlantVertex> vertices; ///< with their materials' colours multiplied in
    std::vector<uint16_t> indices;
    PlantAtlas atlas;

    /// LayerState::kind of the plant with `digest`, or 0 if it is not here.
    [[nodiscard]] uint32_t kindOf(uint64_t digest) const;
};

} // namespace grassbake
