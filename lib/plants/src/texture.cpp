#include "texture.h"

#include "base/parsing.h"
#include "base/paths.h"
#include "image/read.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <bit>
#include <cstring>

#define STB_DXT_IMPLEMENTATION
#define STB_DXT_STATIC
#include <stb_dxt.h>

namespace grassbake::plants {
namespace {

/// A block holds only two colours and their blends. So an image of this few pixels, which is most likely a palette,
/// gets a block for each of them.
constexpr uint32_t kLargestPalette = 64 * 64;

glm::uvec2 textureSize(glm::uvec2 pixels) {
    const bool isPalette = pixels.x * pixels.y <= kLargestPalette;
    const auto sideOf = [&](uint32_t side) {
        const uint32_t forPalette = (std::has_single_bit(side) ? 4 : 8) * side; // others do not line up with blocks
        return std::clamp(std::bit_ceil(isPalette ? forPalette : side - side / 4), 4U, kMaxPlantTextureSide);
    };
    return {sideOf(pixels.x), sideOf(pixels.y)};
}

/// What its header says if it is a PNG, of which a small file can take gigabytes to decode. Otherwise 0.
glm::uvec2 pngSizeOf(const TextureSource& texture) {
    constexpr size_t kSizeAt = 16;
    std::string start;
    if (texture.embedded)
        start = readStart(BorrowedBytes(*texture.embedded, ""), kSizeAt + 8);
    else if (isFile(texture.file))
        start = readStart(*openInput(texture.file), kSizeAt + 8);
    glm::uvec2 size(0);
    for (size_t at = kSizeAt; at < start.size() && start.starts_with("\x89PNG"); ++at) {
        uint32_t& side = at < kSizeAt + 4 ? size.x : size.y;
        side = side << 8 | static_cast<uint8_t>(start[at]);
    }
    return size;
}

bool hasAlpha(const Image& image) {
    return image.pixels && image.channels % 2 == 0;
}

/// The colour is squared unless it is linear already, which is near enough to linear for averaging.
glm::vec4 pixelAt(const Image& image, size_t pixel) {
    const auto sample = [&](uint32_t channel) {
        const double value = image.value(pixel * image.channels + channel);
        return value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0.0F;
    };
    const glm::vec3 color = image.channels < 3 ? glm::vec3(sample(0)) : glm::vec3(sample(0), sample(1), sample(2));
    return {image.type == SampleType::F32 ? color : color * color, hasAlpha(image) ? sample(image.channels - 1) : 1};
}

/// The mean of `valueOf` over the pixels of `image` under one texel of a texture of `size`.
glm::vec4 meanUnder(const Image& image, glm::uvec2 texel, glm::uvec2 size, const auto& valueOf) {
    if (!image.pixels)
        return glm::vec4(1);
    const glm::u64vec2 pixels(image.width, image.height);
    const glm::u64vec2 first = glm::u64vec2(texel) * pixels / glm::u64vec2(size);
    const glm::u64vec2 last = (glm::u64vec2(texel + 1U) * pixels - uint64_t{1}) / glm::u64vec2(size);
    glm::vec4 sum(0);
    for (uint64_t y = first.y; y <= last.y; ++y)
        for (uint64_t x = first.x; x <= last.x; ++x)
            sum += valueOf(pixelAt(image, y * image.width + x));
    return sum / static_cast<float>((last.x - first.x + 1) * (last.y - first.y + 1));
}

bool alphaVaries(const Image& image) {
    for (size_t pixel = 0; hasAlpha(image) && pixel < image.pixelCount(); ++pixel)
        if (pixelAt(image, pixel).a < 1)
            return true;
    return false;
}

/// Squared colours, multiplied by alpha.
std::vector<glm::vec4> resize(const Image& color, const Image& opacity, bool cutsOut, glm::uvec2 size) {
    const bool usesOwnAlpha = cutsOut && !opacity.pixels;
    const bool opacityIsAlpha = alphaVaries(opacity);
    const auto colorOf = [&](glm::vec4 pixel) { return glm::vec4(glm::vec3(pixel), 1) * (usesOwnAlpha ? pixel.a : 1); };
    const auto opacityOf = [&](glm::vec4 pixel) { return glm::vec4(opacityIsAlpha ? pixel.a : std::sqrt(pixel.g)); };
    std::vector<glm::vec4> texels(size_t{size.x} * size.y);
    tbb::parallel_for(0U, size.y, [&](uint32_t y) {
        for (uint32_t x = 0; x < size.x; ++x)
            texels[size_t{y} * size.x + x] =
                meanUnder(color, {x, y}, size, colorOf) * meanUnder(opacity, {x, y}, size, opacityOf);
    });
    return texels;
}

glm::vec4 sumOf(std::span<const glm::vec4> texels) {
    glm::vec4 sum(0);
    for (const glm::vec4 texel : texels)
        sum += texel;
    return sum;
}

/// What is cut out takes the colour around it, or else `usual`, since filtering blends it into the edge.
PlantTexture::Block compress(const std::array<glm::vec4, 16>& texels, glm::vec4 usual) {
    const glm::vec4 around = sumOf(texels) + 1e-2F * usual;
    std::array<glm::u8vec4, 16> bytes{};
    std::ranges::transform(texels, bytes.begin(), [&](glm::vec4 texel) {
        const glm::vec4 shown = texel.a < 0.1F ? around : texel;
        return glm::u8vec4(glm::vec4(glm::min(glm::sqrt(glm::vec3(shown) / shown.a), 1.0F), texel.a) * 255.0F + 0.5F);
    });
    PlantTexture::Block block{};
    stb_compress_dxt_block(block.data(), &bytes[0].x, 1, STB_DXT_HIGHQUAL);
    return block;
}

} // namespace

Image readTexture(const TextureSource& texture, const std::filesystem::path& owner) {
    if (texture.empty())
        return {};
    const auto requireSmall = [&](glm::uvec2 size) {
        if (std::max(size.x, size.y) > kMaxPlantImageSide)
            throw Error("plant-too-large",
                        fmt::format("{}: its {} is {} × {} pixels, and the limit for a plant is {} a side",
                                    toUtf8(owner),
                                    texture.embedded ? "embedded texture" : "texture " + toUtf8(texture.file), size.x,
                                    size.y, fmt::group_digits(kMaxPlantImageSide)),
                        fmt::format("Scale it down. The bake keeps no more than {} pixels a side.",
                                    fmt::group_digits(kMaxPlantTextureSide)));
    };
    requireSmall(pngSizeOf(texture));
    Image image = importTexture(texture, owner);
    requireSmall({image.width, image.height});
    return image;
}

PlantTexture makeTexture(const Image& color, const Image& opacity, bool cutsOut) {
    const glm::uvec2 size = textureSize({std::max(color.width, opacity.width), std::max(color.height, opacity.height)});
    const std::vector<glm::vec4> texels = resize(color, opacity, cutsOut, size);
    const glm::vec4 sum = sumOf(texels) + 1e-6F;

    PlantTexture texture{size.x, size.y, std::vector<PlantTexture::Block>(texels.size() / 16)};
    tbb::parallel_for(size_t{0}, texture.blocks.size(), [&](size_t index) {
        const size_t corner = 4 * (index / (size.x / 4) * size.x + index % (size.x / 4));
        std::array<glm::vec4, 16> block{};
        for (size_t row = 0; row < 4; ++row)
            std::copy_n(&texels[corner + row * size.x], 4, &block[4 * row]);
        texture.blocks[index] = compress(block, sum / sum.a);
    });
    return texture;
}

} // namespace grassbake::plants
