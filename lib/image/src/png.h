#pragma once

#include "codecs.h"

#include <spng.h>

#include <exception>

namespace grassbake::importer {

using PngContext = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

/// Decodes a PNG from the top down. Palettes become RGB but for classes, a tRNS chunk becomes alpha, and samples of
/// under 8 bits are scaled to 8.
class PngDecoder {
public:
    PngDecoder(const ByteSource& file, ImageUse use);
    PngDecoder(const PngDecoder&) = delete;
    PngDecoder& operator=(const PngDecoder&) = delete;

    /// The image without its pixels.
    [[nodiscard]] const Image& shape() const { return shape_; }
    [[nodiscard]] bool atEnd() const { return rowsDone_ == shape_.height; }

    /// The next `count` rows, or all that are left. An interlaced image comes whole.
    [[nodiscard]] Image nextRows(uint32_t count);

private:
    static int read(spng_ctx* context, void* self, void* out, size_t size);
    /// Throws for any of libspng's errors.
    void require(int status) const;
    [[nodiscard]] size_t rowBytes() const { return shape_.byteSize() / shape_.height; }

    const ByteSource& file_;
    uint64_t position_ = 0;
    bool metTransparency_ = false; ///< libspng has read the 8-byte header of a tRNS chunk
    bool keepsIndices_ = false;
    std::exception_ptr readFailure_;
    PngContext context_{spng_ctx_new(0), spng_ctx_free};
    spng_ihdr header_{};
    Image shape_;
    uint32_t rowsDone_ = 0;
};

} // namespace grassbake::importer
