#include "codecs.h"
#include "tiff_file.h"

#include "base/parsing.h"

#include <glm/gtc/packing.hpp>

namespace grassbake::importer {
namespace {

/// The lowest float is the usual mark for no data, and is often written with too few digits to match.
constexpr double kAbsurd = 1e38;

/// Reads TIFF strips or tiles, which libtiff calls striles, interleaved or in planes. `sampleAt(row, index)` decodes
/// one sample of a strile's row, and `fill` stands for those of a strile that the file leaves out.
template <class Sample, class SampleAt>
Image readStriles(const TiffFile& tiff, Sample fill, const SampleAt& sampleAt) {
    const auto width = tiff.tag<uint32_t>(TIFFTAG_IMAGEWIDTH, 0);
    const auto height = tiff.tag<uint32_t>(TIFFTAG_IMAGELENGTH, 0);
    const uint32_t bands = tiff.tag<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
    const size_t bits = tiff.tag<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
    const bool planar = tiff.tag<uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    const bool tiled = TIFFIsTiled(tiff.get()) != 0;
    const uint32_t strileWidth = tiled ? tiff.tag<uint32_t>(TIFFTAG_TILEWIDTH, 0) : width;
    const uint32_t strileHeight =
        tiled ? tiff.tag<uint32_t>(TIFFTAG_TILELENGTH, 0) : std::min(tiff.tag(TIFFTAG_ROWSPERSTRIP, height), height);
    const size_t strileBands = planar ? 1 : bands;
    const uint32_t channels = std::min(bands, 4u);
    requireImageSize(tiff.source(), width, height, channels * sizeof(Sample));
    requireImageSize(tiff.source(), strileWidth, strileHeight, (strileBands * bits + 7) / 8);

    const auto orientation = tiff.tag<uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    const bool fromRight = orientation == ORIENTATION_TOPRIGHT || orientation == ORIENTATION_BOTRIGHT;
    const bool fromBottom = orientation == ORIENTATION_BOTLEFT || orientation == ORIENTATION_BOTRIGHT;

    Image image = Image::allocate(width, height, channels, kSampleTypeOf<Sample>);
    const size_t rowBytes = (strileBands * strileWidth * bits + 7) / 8;
    const auto strile = std::make_unique_for_overwrite<std::byte[]>(rowBytes * strileHeight);
    const auto readStrile = [&](uint32_t left, uint32_t top, uint16_t plane) {
        TIFF* handle = tiff.get();
        const uint32_t rows = std::min(strileHeight, height - top);
        const auto size = static_cast<tmsize_t>(rowBytes * (tiled ? strileHeight : rows));
        const uint32_t number =
            tiled ? TIFFComputeTile(handle, left, top, 0, plane) : TIFFComputeStrip(handle, top, plane);
        int failed = 0;
        const bool leftOut = TIFFGetStrileByteCountWithErr(handle, number, &failed) == 0 && failed == 0 &&
                             TIFFGetStrileOffset(handle, number) == 0;
        tiff.require(leftOut ||
                     size == (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(handle, number, strile.get(), size));
        for (size_t y = top; y < top + rows; ++y) {
            Sample* out = image.samples<Sample>() + (fromBottom ? height - 1 - y : y) * width * channels + plane;
            const std::byte* row = &strile[(y - top) * rowBytes];
            for (size_t x = left, end = std::min(left + strileWidth, width); x < end; ++x)
                for (size_t band = 0; band < std::min<size_t>(strileBands, channels); ++band)
                    out[(fromRight ? width - 1 - x : x) * channels + band] =
                        leftOut ? fill : static_cast<Sample>(sampleAt(row, (x - left) * strileBands + band));
        }
    };
    for (uint32_t plane = 0; plane < (planar ? channels : 1); ++plane)
        for (uint32_t top = 0; top < height; top += strileHeight)
            for (uint32_t left = 0; left < width; left += strileWidth)
                readStrile(left, top, static_cast<uint16_t>(plane));
    return image;
}

template <class Stored>
Stored wordAt(const std::byte* row, size_t index) {
    return loadNumber<Stored>(row + index * sizeof(Stored));
}

/// libtiff puts samples of 2, 4 and 8 bytes in the machine's order. Others are packed, the highest bit first. Writers
/// differ over 24 bits, and this is how GDAL has them.
uint64_t integerAt(const std::byte* row, size_t index, size_t bits) {
    switch (bits) {
    case 8: return wordAt<uint8_t>(row, index);
    case 16: return wordAt<uint16_t>(row, index);
    case 32: return wordAt<uint32_t>(row, index);
    case 64: return wordAt<uint64_t>(row, index);
    default: break;
    }
    const size_t end = (index + 1) * bits;
    uint64_t window = 0;
    for (size_t byte = index * bits / 8; byte * 8 < end; ++byte)
        window = window << 8 | wordAt<uint8_t>(row, byte);
    return window >> (-end % 8) & ((uint64_t{1} << bits) - 1);
}

StoredPixels readUnsigned(const TiffFile& tiff, size_t bits) {
    StoredPixels stored{.white = static_cast<double>(UINT64_MAX >> (64 - bits)), .noData = tiff.noData()};
    if (stored.noData && !(*stored.noData >= 0 && *stored.noData <= stored.white))
        stored.noData.reset();
    const bool inverted = tiff.tag<uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) == PHOTOMETRIC_MINISWHITE;
    const SampleType type = bits <= 8 ? SampleType::U8 : bits <= 16 ? SampleType::U16 : SampleType::F32;
    withSampleType(type, [&]<class Sample>(Sample) {
        stored.image = readStriles(tiff, static_cast<Sample>(stored.noData.value_or(0)),
                                   [bits](const std::byte* row, size_t index) { return integerAt(row, index, bits); });
        if (!inverted)
            return;
        for (size_t pixel = 0; pixel < stored.image.pixelCount(); ++pixel) {
            Sample& grey = stored.image.samples<Sample>()[pixel * stored.image.channels];
            grey = static_cast<Sample>(stored.white - grey);
        }
    });
    if (inverted && stored.noData)
        stored.noData = stored.white - *stored.noData;
    return stored;
}

/// Floats and signed integers are measurements, such as metres. No data becomes NaN.
template <class SampleAt>
StoredPixels readMeasured(const TiffFile& tiff, const SampleAt& sampleAt) {
    const std::optional<double> noData = tiff.noData();
    const auto mark = static_cast<float>(std::clamp<double>(noData.value_or(NAN), -kAbsurd, kAbsurd));
    return {readStriles(tiff, noData ? NAN : 0.0F, [&](const std::byte* row, size_t index) {
        const auto value = static_cast<double>(sampleAt(row, index));
        return std::abs(value) >= kAbsurd || static_cast<float>(value) == mark ? NAN : value;
    })};
}

/// Palettes, YCbCr and CMYK, which libtiff turns into RGBA.
StoredPixels readAsRgba(const TiffFile& tiff) {
    const auto width = tiff.tag<uint32_t>(TIFFTAG_IMAGEWIDTH, 0);
    const auto height = tiff.tag<uint32_t>(TIFFTAG_IMAGELENGTH, 0);
    requireImageSize(tiff.source(), width, height, 4);
    const Image image = Image::allocate(width, height, 4, SampleType::U8);
    tiff.require(
        TIFFReadRGBAImageOriented(tiff.get(), width, height, image.samples<uint32_t>(), ORIENTATION_TOPLEFT, 1) != 0);
    return {image, 255};
}

} // namespace

StoredPixels readStoredPixels(const TiffFile& tiff, bool keepsIndices) {
    if (tiff.tag<uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT) > ORIENTATION_BOTLEFT)
        throw unsupported(tiff.source(), "a TIFF that is stored on its side", "Save it with the rotation applied.");
    const auto photometric = tiff.tag<uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (photometric > PHOTOMETRIC_RGB && photometric != PHOTOMETRIC_MASK &&
        !(keepsIndices && photometric == PHOTOMETRIC_PALETTE))
        return readAsRgba(tiff);

    const size_t bits = tiff.tag<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
    const auto format = tiff.tag<uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const bool integerWidth = (bits >= 1 && bits <= 32) || bits == 64;
    if (format == SAMPLEFORMAT_UINT && integerWidth)
        return readUnsigned(tiff, bits);
    if (format == SAMPLEFORMAT_INT && integerWidth)
        return readMeasured(tiff, [bits](const std::byte* row, size_t index) {
            return static_cast<int64_t>(integerAt(row, index, bits) << (64 - bits)) >> (64 - bits);
        });
    if (format == SAMPLEFORMAT_IEEEFP && bits == 16)
        return readMeasured(
            tiff, [](const std::byte* row, size_t index) { return glm::unpackHalf1x16(wordAt<uint16_t>(row, index)); });
    if (format == SAMPLEFORMAT_IEEEFP && bits == 32)
        return readMeasured(tiff, wordAt<float>);
    if (format == SAMPLEFORMAT_IEEEFP && bits == 64)
        return readMeasured(tiff, wordAt<double>);
    throw unsupported(tiff.source(), fmt::format("a TIFF of {}-bit samples in format {}", bits, format),
                      "Save it with 8-bit or 16-bit integers, or 32-bit floats.");
}

Image readTiff(const ByteSource& file) {
    const StoredPixels stored = readStoredPixels(TiffFile(file));
    const Image& image = stored.image;
    const double white = whiteOf(image.type);
    if (stored.white != white)
        withSampleType(image.type, [&]<class Sample>(Sample) {
            for (Sample& sample : std::span(image.samples<Sample>(), image.pixelCount() * image.channels))
                sample = static_cast<Sample>(sample / stored.white * white + (std::is_integral_v<Sample> ? 0.5 : 0));
        });
    return image;
}

} // namespace grassbake::importer
