#pragma once

#include "base/huge_pages.h"

#include <cstddef>
#include <cstdint>
#include <memory>

namespace grassbake {

/// In samples. The baker numbers a heightmap's triangles in 32 bits.
constexpr uint32_t kMaxHeightmapSide = (1U << 15) + 1;

enum class SampleType { U8, U16, F32 };
enum class Channel { Red, Green, Blue, Alpha };

[[nodiscard]] constexpr size_t sampleBytes(SampleType type) {
    return type == SampleType::U8 ? 1 : type == SampleType::U16 ? 2 : 4;
}

/// The sample that counts as 1.
[[nodiscard]] constexpr double whiteOf(SampleType type) {
    return type == SampleType::U8 ? 255 : type == SampleType::U16 ? 65535 : 1;
}

/// Calls `action` with a value of the type that stores a sample.
template <class Action>
auto withSampleType(SampleType type, const Action& action) {
    return type == SampleType::U8 ? action(uint8_t{}) : type == SampleType::U16 ? action(uint16_t{}) : action(float{});
}

/// Pixels as their file stores them: interleaved, the top row first, with no gamma applied. Copies share the pixels.
struct Image {
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t channels = 1; ///< 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA
    SampleType type = SampleType::U8;
    std::shared_ptr<std::byte[]> pixels;

    /// Bytes past the last pixel that may be read, so that vector code can fetch whole words.
    static constexpr size_t kPadding = 4;

    /// An image with unspecified pixels.
    [[nodiscard]] static Image allocate(uint32_t width, uint32_t height, uint32_t channels, SampleType type) {
        Image image{width, height, channels, type, nullptr};
        image.pixels.reset(new std::byte[image.byteSize() + kPadding]);
        preferHugePages(image.pixels.get(), image.byteSize());
        return image;
    }

    [[nodiscard]] size_t pixelCount() const { return size_t{width} * height; }
    [[nodiscard]] size_t byteSize() const { return pixelCount() * channels * sampleBytes(type); }

    template <class Sample>
    [[nodiscard]] Sample* samples() const {
        return reinterpret_cast<Sample*>(pixels.get());
    }

    /// Sample `index` (pixel × channels + channel): integers scaled to 0..1, floats as stored.
    [[nodiscard]] double value(size_t index) const {
        return withSampleType(type, [&]<class Sample>(Sample) { return samples<Sample>()[index] / whiteOf(type); });
    }
};

} // namespace grassbake
