#include "made_images.h"

#include "scene/exact_math.h"

#include <grassbake/glsl/blade.h>

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace grassbake {
namespace {

constexpr uint32_t kNoiseSide = 512;

/// Sums five texels along each row, around the torus, and writes the rows as columns.
std::vector<uint32_t> blurAndTranspose(const std::vector<uint32_t>& texels) {
    std::vector<uint32_t> blurred(texels.size());
    for (uint32_t x = 0; x < kNoiseSide; ++x)
        for (uint32_t y = 0; y < kNoiseSide; ++y)
            for (uint32_t tap = 0; tap < 5; ++tap)
                blurred[x * kNoiseSide + y] += texels[y * kNoiseSide + (x + tap) % kNoiseSide];
    return blurred;
}

Image noiseImage(uint32_t salt) {
    // White noise under three box blurs each way is close to a Gaussian field, which favours no direction.
    std::vector<uint32_t> texels(size_t{kNoiseSide} * kNoiseSide);
    for (uint32_t index = 0; index < texels.size(); ++index)
        texels[index] = glsl::hashPlace({index, 0}, salt) & 63;
    for (int pass = 0; pass < 6; ++pass)
        texels = blurAndTranspose(texels);

    constexpr uint32_t kBinShift = 4; // the sums are below 63 × 5^6, which is under 2^20
    std::vector<uint64_t> below(size_t{1} << 16);
    for (const uint32_t texel : texels)
        ++below[texel >> kBinShift];
    std::exclusive_scan(below.begin(), below.end(), below.begin(), uint64_t{0});
    Image image = Image::allocate(kNoiseSide, kNoiseSide, 1, SampleType::U16);
    for (size_t index = 0; index < texels.size(); ++index)
        image.samples<uint16_t>()[index] =
            static_cast<uint16_t>(below[texels[index] >> kBinShift] * 65535 / texels.size());
    return image;
}

Image srgbImage(const Image& image, glm::vec3 tint) {
    if (!image.pixels) {
        const Image white = Image::allocate(1, 1, 1, SampleType::U8);
        white.samples<uint8_t>()[0] = 255;
        return srgbImage(white, tint);
    }
    if (image.type == SampleType::U8 && image.channels >= 3 && tint == glm::vec3(1))
        return image;

    // Linear values need fine steps near black; sRGB ones end up as 8 bits anyway.
    const bool linear = image.type == SampleType::F32;
    const size_t highest = linear ? 8191 : 255;
    std::vector<glm::u8vec3> table(highest + 1);
    for (size_t step = 0; step <= highest; ++step) {
        const double value = static_cast<double>(step) / static_cast<double>(highest);
        const glm::dvec3 tinted = glm::clamp((linear ? value : srgbToLinear(value)) * glm::dvec3(tint), 0.0, 1.0);
        table[step] = glm::dvec3(linearToSrgb(tinted.r), linearToSrgb(tinted.g), linearToSrgb(tinted.b)) * 255.0 + 0.5;
    }

    Image converted = Image::allocate(image.width, image.height, 3, SampleType::U8);
    tbb::parallel_for(tbb::blocked_range<size_t>(0, image.pixelCount(), 1 << 16), [&](const auto& pixels) {
        for (size_t pixel = pixels.begin(); pixel < pixels.end(); ++pixel) {
            for (size_t channel = 0; channel < 3; ++channel) {
                const double value = image.value(pixel * image.channels + (image.channels >= 3 ? channel : 0));
                const double step = value > 0 ? std::min(value, 1.0) * static_cast<double>(highest) : 0;
                converted.samples<uint8_t>()[pixel * 3 + channel] =
                    table[static_cast<size_t>(std::llrint(step))][static_cast<int>(channel)];
            }
        }
    });
    return converted;
}

Image directionImage(const Image& image) {
    const auto value = [&](size_t pixel, size_t channel) {
        const double stored = image.value(pixel * image.channels + channel);
        return stored > 0 ? std::min(stored, 1.0) : 0;
    };
    bool isGrey = true;
    for (size_t pixel = 0; image.channels >= 3 && isGrey && pixel < image.pixelCount(); ++pixel)
        isGrey = value(pixel, 0) == value(pixel, 1) && value(pixel, 0) == value(pixel, 2);
    if (!isGrey && image.type == SampleType::U8)
        return image;

    Image flow = Image::allocate(image.width, image.height, 3, SampleType::U8);
    tbb::parallel_for(tbb::blocked_range<size_t>(0, image.pixelCount(), 1 << 16), [&](const auto& pixels) {
        for (size_t pixel = pixels.begin(); pixel < pixels.end(); ++pixel) {
            const glm::dvec2 rightAndUp = isGrey ? (cosSinDegrees(90 - 360 * value(pixel, 0)) + 1.0) / 2.0
                                                 : glm::dvec2(value(pixel, 0), value(pixel, 1));
            flow.samples<glm::u8vec3>()[pixel] = glm::dvec3(rightAndUp * 255.0 + 0.5, 0);
        }
    });
    return flow;
}

} // namespace

template <class Make>
Image MadeImages::find(const Key& key, const Image& source, const Make& make) {
    Made& made = made_[key];
    if (!made.image.pixels) {
        const auto earlier = earlier_.find(key);
        made = {source, earlier != earlier_.end() ? earlier->second.image : make()};
    }
    return made.image;
}

Image MadeImages::noise(uint32_t salt) {
    return find({Kind::Noise, nullptr, {static_cast<double>(salt)}}, {}, [&] { return noiseImage(salt); });
}

Image MadeImages::srgb(const Image& image, glm::vec3 tint) {
    return find({Kind::Srgb, image.pixels.get(), {tint.r, tint.g, tint.b}}, image,
                [&] { return srgbImage(image, tint); });
}

Image MadeImages::directions(const Image& image) {
    return find({Kind::Directions, image.pixels.get(), {}}, image, [&] { return directionImage(image); });
}

} // namespace grassbake
