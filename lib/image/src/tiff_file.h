#pragma once

#include "scene/heights.h"

#include <grassbake/byte_source.h>

#include <tiffio.h>

#include <optional>
#include <span>

namespace grassbake::importer {

// What GDAL adds to a TIFF's name for the files that it keeps beside it.
constexpr std::string_view kMaskSuffix = ".msk";
constexpr std::string_view kMetadataSuffix = ".aux.xml";

/// GDAL stores its numbers as text.
[[nodiscard]] std::optional<double> leadingNumber(std::string_view text);

/// An open TIFF, at its first image until seekMask() moves on.
class TiffFile {
public:
    /// Given a `sink`, it starts a new TIFF there, which `file` must read back.
    explicit TiffFile(const ByteSource& file, ByteSink* sink = nullptr);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    [[nodiscard]] TIFF* get() const { return tiff_.get(); }
    [[nodiscard]] const ByteSource& source() const { return file_; }

    /// Throws unless `success`. libtiff passes over tags that it cannot reach, so running out of file fails too.
    void require(bool success) const;

    template <class Value>
    [[nodiscard]] Value tag(uint32_t id, Value fallback) const {
        TIFFGetField(get(), id, &fallback);
        return fallback;
    }

    // The values of a tag that libtiff has no code for. They are empty if it is missing or of another type.
    [[nodiscard]] std::span<const double> doubles(uint32_t id) const { return values<double>(id, TIFF_DOUBLE); }
    [[nodiscard]] std::span<const uint16_t> shorts(uint32_t id) const { return values<uint16_t>(id, TIFF_SHORT); }
    [[nodiscard]] std::string_view text(uint32_t id) const;

    /// GDAL's mark for a sample that was not measured.
    [[nodiscard]] std::optional<double> noData() const;

    /// Moves to the image that masks the first at full size, and says whether there is one.
    [[nodiscard]] bool seekMask();

private:
    template <class Value>
    [[nodiscard]] std::span<const Value> values(uint32_t id, TIFFDataType type) const {
        const TIFFField* field = TIFFFindField(get(), id, type);
        const Value* first = nullptr;
        uint32_t count = 0;
        if (field != nullptr && TIFFFieldReadCount(field) == TIFF_VARIABLE2)
            TIFFGetField(get(), id, &count, &first);
        return {first, count};
    }

    static TiffFile& of(thandle_t handle) { return *static_cast<TiffFile*>(handle); }
    static tmsize_t read(thandle_t handle, void* out, tmsize_t wanted);
    static tmsize_t write(thandle_t handle, void* bytes, tmsize_t size);
    static toff_t seek(thandle_t handle, toff_t offset, int origin);

    const ByteSource& file_;
    ByteSink* sink_;
    uint64_t position_ = 0;
    bool ranOut_ = false;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

/// A TIFF's pixels with the values that it stores.
struct StoredPixels {
    Image image;                  ///< U8 or U16 for unsigned samples that fit, and otherwise F32
    double white = 1;             ///< the greatest unsigned sample; 1 for floats and signed integers
    std::optional<double> noData; ///< as it appears in `image`
};

/// A palette becomes RGBA, unless `keepsIndices`.
[[nodiscard]] StoredPixels readStoredPixels(const TiffFile& tiff, bool keepsIndices = false);

struct GeoTags {
    HeightsHeader header;         ///< `white` is left unset
    std::optional<double> noData; ///< from beside the file; TiffFile has the one within it
};

/// What the tags of OGC GeoTIFF and of GDAL, and GDAL's `path`.aux.xml, say about the heights in `band`.
[[nodiscard]] GeoTags readGeoTags(const TiffFile& tiff, const std::filesystem::path& path, uint32_t band);

} // namespace grassbake::importer
