#include "image/write.h"

#include "codecs.h"
#include "tiff_file.h"

#include "base/parsing.h"

#include <glm/gtc/packing.hpp>

namespace grassbake {

using namespace importer;

namespace {

/// Whether it has further pages, Photoshop's layers, or a GeoTIFF's georeferencing.
bool holdsMoreThanPixels(TIFF* tiff) {
    constexpr std::array<uint32_t, 4> kTags{37724, 33550, 33922, 34735};
    for (int index = 0; index < TIFFGetTagListCount(tiff); ++index)
        if (std::ranges::count(kTags, TIFFGetTagListEntry(tiff, index)) != 0)
            return true;
    return TIFFLastDirectory(tiff) == 0;
}

std::optional<std::string> encodeTiff(const ByteSource& original, const Image& image) {
    const TiffFile source(original);
    if (holdsMoreThanPixels(source.get()))
        return std::nullopt;
    const auto tag = [&](uint32_t id) {
        uint16_t value = 0;
        TIFFGetFieldDefaulted(source.get(), id, &value);
        return value;
    };
    const uint16_t bits = tag(TIFFTAG_BITSPERSAMPLE);
    const bool isFloat = tag(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP;
    const bool isHalf = isFloat && bits == 16;
    if (tag(TIFFTAG_SAMPLESPERPIXEL) != image.channels || isFloat != (image.type == SampleType::F32) ||
        (bits != 8 * sampleBytes(image.type) && !isHalf) || tag(TIFFTAG_PHOTOMETRIC) > PHOTOMETRIC_RGB)
        return std::nullopt;

    MemoryFile out;
    const TiffFile tiff(out, &out);
    const auto set = [&](uint32_t id, auto... values) { TIFFSetField(tiff.get(), id, values...); };
    set(TIFFTAG_IMAGEWIDTH, image.width);
    set(TIFFTAG_IMAGELENGTH, image.height);
    set(TIFFTAG_SAMPLESPERPIXEL, image.channels);
    set(TIFFTAG_BITSPERSAMPLE, bits);
    set(TIFFTAG_SAMPLEFORMAT, isFloat ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_PHOTOMETRIC, tag(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    set(TIFFTAG_COMPRESSION, tag(TIFFTAG_COMPRESSION) == COMPRESSION_NONE ? COMPRESSION_NONE : COMPRESSION_LZW);
    set(TIFFTAG_ROWSPERSTRIP, 64);
    uint16_t extraCount = 0;
    uint16_t* extras = nullptr;
    if (TIFFGetField(source.get(), TIFFTAG_EXTRASAMPLES, &extraCount, &extras) != 0)
        set(TIFFTAG_EXTRASAMPLES, extraCount, extras);

    const size_t rowSamples = size_t{image.width} * image.channels;
    std::vector<uint16_t> halves(rowSamples);
    for (uint32_t y = 0; y < image.height; ++y) {
        void* row = image.pixels.get() + y * rowSamples * sampleBytes(image.type);
        if (isHalf)
            std::ranges::transform(std::span(static_cast<float*>(row), rowSamples), halves.begin(), glm::packHalf1x16);
        if (TIFFWriteScanline(tiff.get(), isHalf ? halves.data() : row, y, 0) != 1)
            return std::nullopt;
    }
    tiff.require(TIFFWriteDirectory(tiff.get()) != 0);
    return std::string(asText(out.bytes));
}

} // namespace

std::optional<std::string> encodeLike(const std::string& original, std::string_view extension, const Image& image) {
    const BorrowedBytes file(std::as_bytes(std::span(original)));
    switch (signatureOf(file)) {
    case ImageSignature::Png: return encodePng(image);
    case ImageSignature::Exr: return encodeExr(file, image);
    case ImageSignature::Tiff: return encodeTiff(file, image);
    default: break;
    }
    // stb reads BMPs and JPEGs that signatureOf() leaves open, and TGA has no signature.
    if (original.starts_with("BM"))
        return encodeBmp(image);
    if (extension == ".tga" && image.type == SampleType::U8 && !original.starts_with("\xFF\xD8"))
        return encodeTga(image);
    return std::nullopt;
}

OutputKind pictureOutput() {
    return {"a picture", [](const ByteSource& file) {
                const std::string start = readStart(file, 4);
                return start == "\x89PNG" || start.starts_with("\xFF\xD8\xFF");
            }};
}

} // namespace grassbake
