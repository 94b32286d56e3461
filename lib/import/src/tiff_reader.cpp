#include "image_readers.h"
#include "import_limits.h"
#include "input_file.h"
#include "text_cursor.h"

#include <glm/gtc/packing.hpp>
#include <tiffio.h>

#include <cstdio>
#include <mutex>

namespace grassbake::importer {
namespace {

thread_local std::array<char, 200> lastTiffError;

/// An open TIFF's first image.
class TiffFile {
public:
    explicit TiffFile(const ByteSource& file) : file_(file) {
        // Before release 4.5 libtiff has only handlers for the whole process, and they print.
        static std::once_flag silenced;
        std::call_once(silenced, [] {
            TIFFSetWarningHandler(nullptr);
            TIFFSetErrorHandler([](const char*, const char* format, va_list arguments) {
                std::vsnprintf(lastTiffError.data(), lastTiffError.size(), format, arguments);
            });
        });
        lastTiffError = {};
        tiff_.reset(TIFFClientOpen(
            "TIFF", "rm", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, seek,
            [](thandle_t) { return 0; }, [](thandle_t self) { return toff_t{of(self).file_.size()}; }, nullptr,
            nullptr));
        require(tiff_ != nullptr);
    }
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile() = default;

    [[nodiscard]] TIFF* get() const { return tiff_.get(); }

    /// libtiff passes over tags that it cannot reach, so running out of file is a failure by itself.
    void require(bool success) const {
        if (ranOut_)
            throw cutOff(file_);
        if (!success)
            throw malformed(file_, "the TIFF cannot be decoded: {}", lastTiffError.data());
    }

    template <class Value>
    [[nodiscard]] Value tag(uint32_t id, Value fallback) const {
        TIFFGetField(get(), id, &fallback);
        return fallback;
    }

    /// GDAL's mark for a sample that was not measured.
    [[nodiscard]] std::optional<double> noData() const {
        const TIFFField* field = TIFFFindField(get(), TIFFTAG_GDAL_NODATA, TIFF_ASCII);
        const char* text = nullptr;
        uint32_t size = 0;
        if (field != nullptr && TIFFFieldPassCount(field) != 0) // as for any tag that this libtiff does not know
            TIFFGetField(get(), TIFFTAG_GDAL_NODATA, &size, &text);
        else if (field != nullptr && TIFFGetField(get(), TIFFTAG_GDAL_NODATA, &text) != 0 && text != nullptr)
            size = static_cast<uint32_t>(std::strlen(text));
        TextCursor cursor({text, size});
        return cursor.findWord() ? cursor.leadingNumber<double>() : std::nullopt;
    }

private:
    static TiffFile& of(thandle_t handle) { return *static_cast<TiffFile*>(handle); }

    static tmsize_t read(thandle_t handle, void* out, tmsize_t wanted) {
        TiffFile& self = of(handle);
        const auto size = static_cast<size_t>(wanted);
        self.ranOut_ |= self.position_ > self.file_.size() || size > self.file_.size() - self.position_;
        if (self.ranOut_)
            return 0;
        try {
            self.file_.read(self.position_, {static_cast<std::byte*>(out), size});
        } catch (const Error&) { // must not unwind through C; libtiff reports the short read
            return 0;
        }
        self.position_ += size;
        return wanted;
    }

    static toff_t seek(thandle_t handle, toff_t offset, int origin) {
        TiffFile& self = of(handle);
        return self.position_ = offset + (origin == SEEK_CUR   ? self.position_
                                          : origin == SEEK_END ? self.file_.size()
                                                               : 0);
    }

    const ByteSource& file_;
    uint64_t position_ = 0;
    bool ranOut_ = false;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

/// Reads strips or tiles of `Stored` samples, interleaved or in planes, through `convert`.
template <class Stored, class Convert>
Image readTiffBlocks(const TiffFile& tiff, const ByteSource& file, SampleType type, const Convert& convert) {
    const auto width = tiff.tag<uint32_t>(TIFFTAG_IMAGEWIDTH, 0);
    const auto height = tiff.tag<uint32_t>(TIFFTAG_IMAGELENGTH, 0);
    const uint32_t bands = tiff.tag<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
    const bool planar = tiff.tag<uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    const bool tiled = TIFFIsTiled(tiff.get()) != 0;
    const uint32_t blockWidth = tiled ? tiff.tag<uint32_t>(TIFFTAG_TILEWIDTH, 0) : width;
    const uint32_t blockHeight =
        tiled ? tiff.tag<uint32_t>(TIFFTAG_TILELENGTH, 0) : std::min(tiff.tag(TIFFTAG_ROWSPERSTRIP, height), height);
    const size_t blockBands = planar ? 1 : bands;
    const uint32_t channels = std::min(bands, 4u);
    requireImageSize(file, width, height, channels * sampleBytes(type));
    requireImageSize(file, blockWidth, blockHeight, blockBands * sizeof(Stored));

    const auto orientation = tiff.tag<uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    const bool fromRight = orientation == ORIENTATION_TOPRIGHT || orientation == ORIENTATION_BOTRIGHT;
    const bool fromBottom = orientation == ORIENTATION_BOTLEFT || orientation == ORIENTATION_BOTRIGHT;

    Image image = Image::allocate(width, height, channels, type);
    const std::unique_ptr<Stored[]> block(new Stored[blockBands * blockWidth * blockHeight]);
    const auto readBlock = [&](uint32_t left, uint32_t top, uint16_t plane) {
        const uint32_t rows = std::min(blockHeight, height - top);
        const auto size =
            static_cast<tmsize_t>(blockBands * blockWidth * (tiled ? blockHeight : rows) * sizeof(Stored));
        TIFF* handle = tiff.get();
        tiff.require(size ==
                     (tiled
                          ? TIFFReadEncodedTile(handle, TIFFComputeTile(handle, left, top, 0, plane), block.get(), size)
                          : TIFFReadEncodedStrip(handle, TIFFComputeStrip(handle, top, plane), block.get(), size)));
        for (size_t y = top; y < top + rows; ++y) {
            auto* out =
                image.samples<decltype(convert(Stored{}, 0))>() + (fromBottom ? height - 1 - y : y) * width * channels;
            const Stored* in = &block[(y - top) * blockWidth * blockBands];
            for (size_t x = left, end = std::min(left + blockWidth, width); x < end; ++x, in += blockBands)
                for (size_t band = 0; band < std::min<size_t>(blockBands, channels); ++band)
                    out[(fromRight ? width - 1 - x : x) * channels + plane + band] = convert(in[band], plane + band);
        }
    };
    for (uint32_t plane = 0; plane < (planar ? channels : 1); ++plane)
        for (uint32_t top = 0; top < height; top += blockHeight)
            for (uint32_t left = 0; left < width; left += blockWidth)
                readBlock(left, top, static_cast<uint16_t>(plane));
    return image;
}

constexpr float kHole = std::numeric_limits<float>::quiet_NaN();

/// Unsigned samples count from 0 to 1.
template <class Stored>
Image readUnsignedTiff(const TiffFile& tiff, const ByteSource& file, std::optional<double> hole) {
    constexpr Stored kWhite = std::numeric_limits<Stored>::max();
    const bool inverted = tiff.tag<uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) == PHOTOMETRIC_MINISWHITE;
    const auto level = [=](Stored sample, size_t band) {
        return static_cast<Stored>(inverted && band == 0 ? kWhite - sample : sample);
    };
    if constexpr (sizeof(Stored) <= 2)
        if (!hole)
            return readTiffBlocks<Stored>(tiff, file, sizeof(Stored) == 1 ? SampleType::U8 : SampleType::U16, level);
    return readTiffBlocks<Stored>(tiff, file, SampleType::F32, [=](Stored sample, size_t band) {
        return hole == sample ? kHole : static_cast<float>(level(sample, band) / double{kWhite});
    });
}

/// Floats and signed integers are measurements, such as metres, and keep their values.
template <class Stored, class ToFloat>
Image readMeasuredTiff(const TiffFile& tiff, const ByteSource& file, const ToFloat& toFloat) {
    // The lowest float is the usual mark, and is often written with too few digits to match.
    constexpr float kAbsurd = 1e38f;
    const float hole = static_cast<float>(std::clamp<double>(tiff.noData().value_or(kHole), -kAbsurd, kAbsurd));
    return readTiffBlocks<Stored>(tiff, file, SampleType::F32, [&](Stored sample, size_t) {
        const float value = toFloat(sample);
        return value == hole || std::abs(value) >= kAbsurd ? kHole : value;
    });
}

/// Palettes, samples smaller than a byte, YCbCr and CMYK, which libtiff turns into RGBA.
Image readTiffAsRgba(const TiffFile& tiff, const ByteSource& file) {
    const auto width = tiff.tag<uint32_t>(TIFFTAG_IMAGEWIDTH, 0);
    const auto height = tiff.tag<uint32_t>(TIFFTAG_IMAGELENGTH, 0);
    requireImageSize(file, width, height, 4);
    Image image = Image::allocate(width, height, 4, SampleType::U8);
    tiff.require(
        TIFFReadRGBAImageOriented(tiff.get(), width, height, image.samples<uint32_t>(), ORIENTATION_TOPLEFT, 1) != 0);
    return image;
}

} // namespace

Image readTiff(const ByteSource& file, ImageUse use) {
    const TiffFile tiff(file);
    requireImageSize(file, tiff.tag<uint32_t>(TIFFTAG_IMAGEWIDTH, 0), tiff.tag<uint32_t>(TIFFTAG_IMAGELENGTH, 0), 1,
                     use);
    if (tiff.tag<uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT) > ORIENTATION_BOTLEFT)
        throw unsupported(file, "a TIFF that is stored on its side", "Save it with the rotation applied.");
    const auto bits = tiff.tag<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
    if (bits < 8 || tiff.tag<uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) > PHOTOMETRIC_RGB)
        return readTiffAsRgba(tiff, file);

    const auto format = tiff.tag<uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const auto is = [&](int wantedFormat, int wantedBits) { return format == wantedFormat && bits == wantedBits; };
    const std::optional<double> hole = use == ImageUse::Heights ? tiff.noData() : std::nullopt;
    const auto cast = [](auto sample) { return static_cast<float>(sample); };
    if (is(SAMPLEFORMAT_UINT, 8))
        return readUnsignedTiff<uint8_t>(tiff, file, hole);
    if (is(SAMPLEFORMAT_UINT, 16))
        return readUnsignedTiff<uint16_t>(tiff, file, hole);
    if (is(SAMPLEFORMAT_UINT, 32))
        return readUnsignedTiff<uint32_t>(tiff, file, hole);
    if (is(SAMPLEFORMAT_INT, 16))
        return readMeasuredTiff<int16_t>(tiff, file, cast);
    if (is(SAMPLEFORMAT_INT, 32))
        return readMeasuredTiff<int32_t>(tiff, file, cast);
    if (is(SAMPLEFORMAT_IEEEFP, 16))
        return readMeasuredTiff<uint16_t>(tiff, file, glm::unpackHalf1x16);
    if (is(SAMPLEFORMAT_IEEEFP, 32))
        return readMeasuredTiff<float>(tiff, file, cast);
    if (is(SAMPLEFORMAT_IEEEFP, 64))
        return readMeasuredTiff<double>(tiff, file, cast);
    throw unsupported(file, fmt::format("a TIFF of {}-bit samples in format {}", bits, format),
                      "Save it with 8-bit or 16-bit integers, or 32-bit floats.");
}

} // namespace grassbake::importer
