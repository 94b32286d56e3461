#include <grassbake/plant.h>

#include <algorithm>
#include <cstring>

namespace grassbake {
namespace {

/// A BC3 block: two alphas and a 3-bit choice a texel, then two RGB 565 colours and a 2-bit choice a texel.
std::array<glm::u8vec4, 16> decodeBlock(const PlantTexture::Block& block) {
    std::array<uint64_t, 2> halves{};
    std::memcpy(halves.data(), block.data(), block.size());

    std::array<uint32_t, 8> alphas{block[0], block[1], 0, 0, 0, 0, 0, 255};
    const uint32_t steps = alphas[0] > alphas[1] ? 7 : 5;
    for (uint32_t step = 1; step < steps; ++step)
        alphas[1 + step] = (alphas[0] * (steps - step) + alphas[1] * step) / steps;

    const auto colorOf = [](uint64_t bits) {
        const glm::uvec3 code(bits >> 11 & 31, bits >> 5 & 63, bits & 31);
        return code << glm::uvec3(3, 2, 3) | code >> glm::uvec3(2, 4, 2);
    };
    const glm::uvec3 first = colorOf(halves[1]);
    const glm::uvec3 second = colorOf(halves[1] >> 16);
    const std::array colors{first, second, (2U * first + second) / 3U, (first + 2U * second) / 3U};

    std::array<glm::u8vec4, 16> texels{};
    for (size_t texel = 0; texel < texels.size(); ++texel)
        texels[texel] = {colors[halves[1] >> (32 + 2 * texel) & 3], alphas[halves[0] >> (16 + 3 * texel) & 7]};
    return texels;
}

} // namespace

std::vector<glm::u8vec4> PlantTexture::texels() const {
    std::vector<glm::u8vec4> all(size_t{width} * height);
    for (size_t block = 0; block < blocks.size(); ++block) {
        const std::array<glm::u8vec4, 16> decoded = decodeBlock(blocks[block]);
        const size_t corner = 4 * (block / (width / 4) * width + block % (width / 4));
        for (size_t row = 0; row < 4; ++row)
            std::copy_n(&decoded[4 * row], 4, &all[corner + row * width]);
    }
    return all;
}

PackedPlantVertex packPlantVertex(const glsl::PlantVertex& vertex, const glsl::PlantBounds& bounds) {
    const glm::vec3 position = vertex.position / glsl::plantExtent(bounds);
    const glm::vec2 uvSize = glm::max(glm::vec2(bounds.uvBox.z, bounds.uvBox.w), 1e-20F);
    return {glm::packSnorm2x16(position), glm::packSnorm2x16({position.z, 0}) | glsl::normalBits(vertex.normal),
            glm::packUnorm2x16((vertex.uv - glm::vec2(bounds.uvBox)) / uvSize),
            glm::packUnorm4x8({glm::sqrt(vertex.color), 0}) | vertex.material << 24};
}

float Plant::reach() const {
    // Bending keeps the length of the centre line, and a flutter moves a leaf by less than a fifth of its own.
    float furthest = std::max(bounds.height, bounds.depth) + 1.2F * bounds.radius;
    for (const glsl::Splat& splat : splats)
        furthest = std::max(furthest, std::abs(splat.centre.y) +
                                          1.2F * glm::length(glm::vec2(splat.centre.x, splat.centre.z)) +
                                          1.1F * std::max(splat.height, splat.breadth));
    return furthest / bounds.height;
}

float tallestHeight(std::span<const LayerPlant> plants) {
    float tallest = 0;
    for (const LayerPlant& each : plants)
        tallest = std::max(tallest, each.plant->bounds.height);
    return tallest;
}

Look lookOfPlant(Look look, std::span<const LayerPlant> plants, size_t index) {
    const Plant& plant = *plants[index].plant;
    const float tallest = tallestHeight(plants);
    look.width = 2 * std::ranges::max(plant.splats, {}, &glsl::Splat::halfWidth).halfWidth * look.height / tallest;
    look.widthVariation = look.heightVariation;
    look.height *= plant.bounds.height / tallest;
    look.forward = 0;
    return look;
}

} // namespace grassbake
