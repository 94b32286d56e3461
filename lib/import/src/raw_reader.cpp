#include "image_readers.h"
#include "input_file.h"
#include "parallel.h"

#include <cmath>

namespace grassbake::importer {
namespace {

/// 0 if `count` is no square.
uint64_t sideOfSquare(uint64_t count) {
    const auto side = static_cast<uint64_t>(std::sqrt(static_cast<double>(count)));
    return side * side == count ? side : 0;
}

} // namespace

void convertFromBigEndian(const Image& image) {
    withSampleType(image.type, [&]<class Sample>(Sample) {
        if constexpr (sizeof(Sample) > 1)
            for (Sample& sample : std::span(image.samples<Sample>(), image.pixelCount() * image.channels))
                sample = loadNumber<Sample>(reinterpret_cast<const std::byte*>(&sample), true);
    });
}

Image readRaw(const ByteSource& file, const RawLayout& layout, SampleType usualType, ImageUse use) {
    const SampleType type = layout.type.value_or(usualType);
    const uint64_t bytes = sampleBytes(type);
    const uint64_t count = file.size() / bytes;
    const bool square = layout.width == 0 && layout.height == 0;
    const uint64_t width = square ? sideOfSquare(count) : layout.width != 0 ? layout.width : count / layout.height;
    const uint64_t height = layout.height != 0 ? layout.height : count / std::max<uint64_t>(width, 1);
    if (width * height != count || count * bytes != file.size())
        throw Error("heights-wrong-size",
                    fmt::format("{}: its {} bytes are not {} of {}-bit samples", file.name(), file.size(),
                                square ? "a square" : fmt::format("{} × {}", width, height), 8 * bytes),
                    "Give the raw file's width, height and sample type in a recipe, and check that it is not cut off.");
    requireImageSize(file, width, height, bytes, use);

    Image image = Image::allocate(static_cast<uint32_t>(width), static_cast<uint32_t>(height), 1, type);
    forEachRange(image.pixelCount(), [&](size_t begin, size_t end) {
        file.read(begin * bytes, {image.pixels.get() + begin * bytes, (end - begin) * bytes});
    });
    if (layout.bigEndian)
        convertFromBigEndian(image);
    return image;
}

} // namespace grassbake::importer
