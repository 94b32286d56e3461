// The common kinds of PNG are inflated by libdeflate straight into the image and unfiltered there. stb_image takes
// twice the time and memory, stops at 1 GiB and checks no CRC, so it gets only the rare kinds.

#include "image_readers.h"
#include "input_file.h"
#include "png_filters.h"

#include <libdeflate.h>

namespace grassbake::importer {
namespace {

struct PngContents {
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t channels = 0; ///< 0 for a palette, a transparent colour, interlacing or samples smaller than a byte
    SampleType type = SampleType::U8;
    std::vector<std::byte> deflated;
};

/// Checks every chunk that the pixels depend on.
PngContents readPngChunks(const ByteSource& file) {
    PngContents png{.deflated = readBytes(file, 0, file.size())};
    std::byte* const bytes = png.deflated.data();
    size_t deflatedSize = 0; // the IDAT chunks are joined over the bytes already passed
    for (size_t at = 8;;) {
        if (at + 12 > file.size())
            throw cutOff(file);
        const size_t size = loadNumber<uint32_t>(bytes + at, true);
        if (size > file.size() - at - 12)
            throw cutOff(file);
        const std::string type(asText({bytes + at + 4, 4}));
        const std::byte* data = bytes + at + 8;
        const bool matters = type == "IHDR" || type == "PLTE" || type == "tRNS" || type == "IDAT";
        if (matters && libdeflate_crc32(0, bytes + at + 4, size + 4) != loadNumber<uint32_t>(data + size, true))
            throw malformed(file, "its {} chunk at byte {} fails its checksum", type, at);

        if (type == "IHDR" && size == 13 && at == 8) {
            constexpr std::array<uint32_t, 7> kChannelsByColorType{1, 0, 3, 0, 2, 0, 4};
            const auto field = [&](size_t offset) { return std::to_integer<size_t>(data[offset]); };
            png.width = loadNumber<uint32_t>(data, true);
            png.height = loadNumber<uint32_t>(data + 4, true);
            png.type = field(8) == 16 ? SampleType::U16 : SampleType::U8;
            if ((field(8) == 8 || field(8) == 16) && field(9) < kChannelsByColorType.size() && field(12) == 0)
                png.channels = kChannelsByColorType[field(9)];
        } else if (type == "tRNS") {
            png.channels = 0;
        } else if (type == "IDAT") {
            std::memmove(bytes + deflatedSize, data, size);
            deflatedSize += size;
        } else if (type == "IEND") {
            png.deflated.resize(deflatedSize);
            return png;
        }
        at += size + 12;
    }
}

} // namespace

Image readPng(const ByteSource& file, ImageUse use) {
    PngContents png = readPngChunks(file);
    if (png.channels == 0) {
        png = {};
        return readWithStb(file, use);
    }
    requireImageSize(file, png.width, png.height, png.channels * sampleBytes(png.type), use);
    Image image{png.width, png.height, png.channels, png.type};
    const size_t filteredSize = image.byteSize() + image.height;
    const auto wrongSize = [&] {
        return malformed(file, "its data does not inflate to {} × {} pixels", image.width, image.height);
    };
    constexpr size_t kBestRatio = 1032; // two bits for a match of 258 bytes
    if (filteredSize > png.deflated.size() * kBestRatio)
        throw wrongSize();
    image.pixels.reset(new std::byte[filteredSize + Image::kPadding]);

    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater)
        throw std::bad_alloc();
    if (libdeflate_zlib_decompress(inflater.get(), png.deflated.data(), png.deflated.size(), image.pixels.get(),
                                   filteredSize, nullptr) != LIBDEFLATE_SUCCESS)
        throw wrongSize();
    unfilterPng(image, file);
    convertFromBigEndian(image);
    return image;
}

} // namespace grassbake::importer
