#include "codecs.h"

#include "base/parallel.h"
#include "base/parsing.h"

#include <bit>
#include <cmath>
#include <numeric>

namespace grassbake::importer {
namespace {

/// 0 if `count` is no square.
uint64_t sideOfSquare(uint64_t count) {
    const auto side = static_cast<uint64_t>(std::sqrt(static_cast<double>(count)));
    return side * side == count ? side : 0;
}

/// Whether the bytes in the middle of a file are parts of wider samples: then each is more like the one four bytes on
/// than like the next.
bool looksInterleaved(const ByteSource& file) {
    const uint64_t count = std::min<uint64_t>(file.size(), 1 << 20);
    const std::vector<std::byte> bytes = readBytes(file, (file.size() - count) / 2, count);
    const auto unlikeness = [&](size_t stride) {
        int64_t sum = 0;
        for (size_t at = 0; at + 4 < bytes.size(); ++at)
            sum += std::abs(std::to_integer<int>(bytes[at]) - std::to_integer<int>(bytes[at + stride]));
        return sum;
    };
    return 4 * unlikeness(1) > 5 * unlikeness(4);
}

/// A .raw file may hold any type. No square of bytes is as long as a square of 16-bit samples, so its size tells.
SampleType typeBySize(const ByteSource& file, glm::u64vec2 size) {
    if (size.x != 0 && size.y != 0)
        for (const SampleType type : {SampleType::U8, SampleType::U16, SampleType::F32})
            if (file.size() == size.x * size.y * sampleBytes(type))
                return type;
    return sideOfSquare(file.size()) != 0 && !looksInterleaved(file) ? SampleType::U8 : SampleType::U16;
}

/// How much some rows bend from sample to sample.
struct Roughness {
    double relative =
        0;           ///< the mean bend over the mean distance from the mean: about 2 for noise, far less for terrain
    double bits = 0; ///< the sum of the bends' logarithms, which a few spikes on gentle ground hardly raise
};

Roughness roughness(const Image& image, bool swapped) {
    std::vector<double> values;
    double bends = 0;
    double bits = 0;
    for (size_t row = 0; row < image.height; row += image.height / 64 + 1) {
        for (size_t column = 0; column < image.width; ++column) {
            values.push_back(loadNumber<uint16_t>(image.pixels.get() + 2 * (row * image.width + column), swapped));
            const double bend = column < 2 ? 0 : std::abs(values.end()[-1] - 2 * values.end()[-2] + values.end()[-3]);
            bends += bend;
            bits += std::bit_width(static_cast<uint32_t>(bend));
        }
    }
    const double mean = std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
    double spread = 1;
    for (const double value : values)
        spread += std::abs(value - mean);
    return {bends / spread, bits};
}

/// The share of some floats that are far too large or too small to be heights.
double implausibleShare(const Image& image, bool swapped) {
    const size_t stride = image.pixelCount() / 4096 | 1;
    size_t implausible = 0;
    for (size_t pixel = 0; pixel < image.pixelCount(); pixel += stride) {
        const float size = std::abs(loadNumber<float>(image.pixels.get() + 4 * pixel, swapped));
        if ((size > 0 && size < 1e-20F) || (size > 1e9F && size < 1e38F)) // beyond that are marks for no data
            implausible += stride;
    }
    return static_cast<double>(implausible) / static_cast<double>(image.pixelCount());
}

bool isInWrongByteOrder(const Image& image) {
    constexpr uint32_t kFewestAcross = 8; // with fewer, noise can look smooth by chance
    if (image.type == SampleType::F32)
        return implausibleShare(image, false) > implausibleShare(image, true) + 0.1;
    if (image.type == SampleType::U8 || image.width < kFewestAcross || image.height < kFewestAcross / 2)
        return false;
    const Roughness asRead = roughness(image, false);
    const Roughness swapped = roughness(image, true);
    return asRead.relative > 3 * swapped.relative + 0.001 && asRead.bits > swapped.bits;
}

Error wrongByteOrder(const ByteSource& file, bool bigEndian, ImageUse use) {
    return {"raw-byte-order",
            fmt::format("{}: read as {}-endian its samples are noise, and in the other byte order they are smooth",
                        file.name(), bigEndian ? "big" : "little"),
            bigEndian                 ? "Leave out --raw-big-endian (\"raw_big_endian\" in a recipe)."
            : use == ImageUse::Pixels ? "Save the map little-endian, or as a PNG."
                                      : "Pass --raw-big-endian (\"raw_big_endian\": true in a recipe)."};
}

void convertFromBigEndian(const Image& image) {
    withSampleType(image.type, [&]<class Sample>(Sample) {
        if constexpr (sizeof(Sample) > 1)
            for (Sample& sample : std::span(image.samples<Sample>(), image.pixelCount() * image.channels))
                sample = loadNumber<Sample>(reinterpret_cast<const std::byte*>(&sample), true);
    });
}

} // namespace

Image readRaw(const ByteSource& file, const RawLayout& layout, ImageUse use) {
    const glm::u64vec2 stated(layout.width, layout.height);
    const SampleType type = layout.type ? *layout.type : typeBySize(file, stated);
    const uint64_t bytes = sampleBytes(type);
    const uint64_t count = file.size() / bytes;
    const bool square = stated.x == 0 || (layout.orSquare && count != stated.x * stated.y);
    const glm::u64vec2 size = square ? glm::u64vec2(sideOfSquare(count)) : stated;
    if (size.x * size.y * bytes != file.size())
        throw Error(
            "heights-wrong-size",
            fmt::format("{}: its {} bytes are not {} of {}-bit samples", file.name(), file.size(),
                        square ? "a square" : fmt::format("{} × {}", size.x, size.y), 8 * bytes),
            use == ImageUse::Heights
                ? "Give \"raw_size\" and \"raw_type\" in a recipe, and check that it is not cut off."
                : "A raw map is square, or the size of its heightmap. Name it .r8, .r16 or .r32 by its samples.");
    requireImageSize(file, size.x, size.y, bytes, use);

    Image image = Image::allocate(static_cast<uint32_t>(size.x), static_cast<uint32_t>(size.y), 1, type);
    forEachRange(image.pixelCount(), [&](size_t begin, size_t end) {
        file.read(begin * bytes, {image.pixels.get() + begin * bytes, (end - begin) * bytes});
    });
    if (layout.bigEndian)
        convertFromBigEndian(image);
    if (isInWrongByteOrder(image))
        throw wrongByteOrder(file, layout.bigEndian, use);
    const auto rowAt = [&](size_t row) { return image.pixels.get() + row * size.x * bytes; };
    for (size_t row = 0; layout.bottomUp && row < size.y / 2; ++row)
        std::swap_ranges(rowAt(row), rowAt(row + 1), rowAt(size.y - 1 - row));
    return image;
}

} // namespace grassbake::importer
