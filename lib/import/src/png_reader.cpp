// The common kinds of PNG are inflated by libdeflate straight into the image and unfiltered there. stb_image takes
// twice the time and memory, stops at 1 GiB and checks no CRC, so it gets only the rare kinds.

#include "image_readers.h"
#include "input_file.h"

#include <libdeflate.h>
#include <tbb/parallel_for.h>

#include <cstdlib>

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

enum PngFilter : uint8_t { kNoFilter, kSubFilter, kUpFilter, kAverageFilter, kPaethFilter };

/// The neighbour nearest to left + up - corner.
int paethPrediction(int left, int up, int corner) {
    const int toLeft = std::abs(up - corner);
    const int toUp = std::abs(left - corner);
    const int toCorner = std::abs(left + up - 2 * corner);
    const int upper = toUp <= toCorner ? up : corner;
    return toLeft <= std::min(toUp, toCorner) ? left : upper;
}

template <size_t PixelBytes, class Predict>
void addPredictions(std::span<uint8_t> row, const uint8_t* above, const Predict& predict) {
    std::array<uint8_t, PixelBytes> left{};
    std::array<uint8_t, PixelBytes> corner{};
    for (size_t at = 0; at < row.size(); at += PixelBytes)
        for (size_t part = 0; part < PixelBytes; ++part) {
            const uint8_t up = above[at + part];
            left[part] = static_cast<uint8_t>(row[at + part] + predict(left[part], up, corner[part]));
            row[at + part] = left[part];
            corner[part] = up;
        }
}

template <size_t PixelBytes>
void unfilterRow(uint8_t filter, std::span<uint8_t> row, const uint8_t* above) {
    if (filter == kSubFilter)
        addPredictions<PixelBytes>(row, above, [](int left, int, int) { return left; });
    else if (filter == kUpFilter)
        addPredictions<1>(row, above, [](int, int up, int) { return up; });
    else if (filter == kAverageFilter)
        addPredictions<PixelBytes>(row, above, [](int left, int up, int) { return (left + up) / 2; });
    else if (filter == kPaethFilter)
        addPredictions<PixelBytes>(row, above,
                                   [](int left, int up, int corner) { return paethPrediction(left, up, corner); });
}

/// Turns rows that each follow their filter's byte into packed pixels.
void unfilterInPlace(const Image& image, const ByteSource& file) {
    constexpr std::array kByPixelBytes{unfilterRow<1>, unfilterRow<1>, unfilterRow<2>, unfilterRow<3>, unfilterRow<4>,
                                       unfilterRow<1>, unfilterRow<6>, unfilterRow<1>, unfilterRow<8>};
    const auto unfilter = kByPixelBytes[image.channels * sampleBytes(image.type)];
    const size_t rowBytes = image.byteSize() / image.height;
    const auto filteredRow = [&](size_t y) { return image.samples<uint8_t>() + y * (rowBytes + 1) + 1; };

    // A band starts at each row that does not look upward.
    std::vector<size_t> bandStarts;
    for (size_t y = 0; y < image.height; ++y) {
        const uint8_t filter = filteredRow(y)[-1];
        if (filter > kPaethFilter)
            throw malformed(file, "row {} has an unknown filter", y);
        if (y == 0 || filter <= kSubFilter)
            bandStarts.push_back(y);
    }
    bandStarts.push_back(image.height);
    const std::vector<uint8_t> zeros(rowBytes);
    tbb::parallel_for(size_t{1}, bandStarts.size(), [&](size_t band) {
        const uint8_t* above = zeros.data();
        for (size_t y = bandStarts[band - 1]; y < bandStarts[band]; above = filteredRow(y++))
            unfilter(filteredRow(y)[-1], {filteredRow(y), rowBytes}, above);
    });
    for (size_t y = 0; y < image.height; ++y)
        std::memmove(image.samples<uint8_t>() + y * rowBytes, filteredRow(y), rowBytes);
}

} // namespace

Image readPng(const ByteSource& file) {
    PngContents png = readPngChunks(file);
    if (png.channels == 0) {
        png = {};
        return readWithStb(file);
    }
    requireImageSize(file, png.width, png.height, png.channels * sampleBytes(png.type));
    Image image{png.width, png.height, png.channels, png.type};
    const size_t filteredSize = image.byteSize() + image.height;
    image.pixels.reset(new std::byte[filteredSize + Image::kPadding]);

    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater)
        throw std::bad_alloc();
    if (libdeflate_zlib_decompress(inflater.get(), png.deflated.data(), png.deflated.size(), image.pixels.get(),
                                   filteredSize, nullptr) != LIBDEFLATE_SUCCESS)
        throw malformed(file, "its data does not inflate to {} × {} pixels", image.width, image.height);
    unfilterInPlace(image, file);
    convertFromBigEndian(image);
    return image;
}

} // namespace grassbake::importer
