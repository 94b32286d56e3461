#include "png.h"

#include "base/parsing.h"
#include "image/write.h"

#include <cstdlib>

namespace grassbake::importer {
namespace {

/// By the number of channels, less one.
constexpr std::array<uint8_t, 4> kPngColorTypes{SPNG_COLOR_TYPE_GRAYSCALE, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA,
                                                SPNG_COLOR_TYPE_TRUECOLOR, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};

struct PngOutput {
    spng_format format;
    uint32_t channels;
};

/// The smallest of libspng's formats that keeps every value. `transparent` says that there is a tRNS chunk.
PngOutput pngOutputFor(const spng_ihdr& header, bool transparent) {
    const bool wide = header.bit_depth == 16;
    switch (header.color_type) {
    case SPNG_COLOR_TYPE_GRAYSCALE:
        if (transparent)
            return {wide ? SPNG_FMT_GA16 : SPNG_FMT_GA8, 2};
        return {wide ? SPNG_FMT_PNG : SPNG_FMT_G8, 1};
    case SPNG_COLOR_TYPE_GRAYSCALE_ALPHA: return {SPNG_FMT_PNG, 2};
    case SPNG_COLOR_TYPE_TRUECOLOR_ALPHA: return {SPNG_FMT_PNG, 4};
    default:
        if (transparent)
            return {wide ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, 4};
        return {wide ? SPNG_FMT_PNG : SPNG_FMT_RGB8, 3};
    }
}

/// Optimisers turn a grey image into a palette of greys, whose indices then mean nothing.
bool hasColoredPalette(spng_ctx* png, const spng_ihdr& header) {
    spng_plte palette{};
    return header.color_type == SPNG_COLOR_TYPE_INDEXED && spng_get_plte(png, &palette) == SPNG_OK &&
           std::any_of(palette.entries, palette.entries + palette.n_entries, [](const spng_plte_entry& entry) {
               return entry.red != entry.green || entry.red != entry.blue;
           });
}

/// Spreads the indices at the start of each row, of `bits` each, to a byte each.
void unpackIndices(const Image& rows, uint32_t bits) {
    for (uint8_t* row = rows.samples<uint8_t>(); row < rows.samples<uint8_t>() + rows.pixelCount(); row += rows.width)
        for (uint32_t x = rows.width; x-- > 0;)
            row[x] = static_cast<uint8_t>(row[x * bits / 8] >> (8 - bits - x * bits % 8) & ((1 << bits) - 1));
}

} // namespace

PngDecoder::PngDecoder(const ByteSource& file, ImageUse use) : file_(file) {
    constexpr size_t kMostMetadataBytes = 1 << 28; // libspng inflates text and colour profiles, and keeps them
    spng_ctx* png = context_.get();
    require(spng_set_png_stream(png, read, this));
    require(spng_set_chunk_limits(png, kMostMetadataBytes, kMostMetadataBytes));
    require(spng_get_ihdr(png, &header_));
    spng_trns transparency{};
    const int lookup = spng_get_trns(png, &transparency);
    if (lookup != SPNG_ECHUNKAVAIL)
        require(lookup);
    else if (metTransparency_ && header_.color_type < SPNG_COLOR_TYPE_GRAYSCALE_ALPHA) // libspng drops a bad one
        throw malformed(file, "its tRNS chunk, which holds its transparency, is damaged");

    keepsIndices_ = use == ImageUse::Classes && hasColoredPalette(png, header_);
    const auto [format, channels] =
        keepsIndices_ ? PngOutput{SPNG_FMT_PNG, 1} : pngOutputFor(header_, lookup == SPNG_OK);
    shape_ = {header_.width, header_.height, channels, header_.bit_depth == 16 ? SampleType::U16 : SampleType::U8};
    requireImageSize(file, shape_.width, shape_.height, channels * sampleBytes(shape_.type), use);
    require(spng_decode_image(png, nullptr, 0, format, SPNG_DECODE_PROGRESSIVE | SPNG_DECODE_TRNS));

    // A file that is too short for its pixels is decoded into one row until it fails, so that no image is allocated.
    size_t storedBytes = 0;
    require(spng_decoded_image_size(png, SPNG_FMT_PNG, &storedBytes));
    if (storedBytes > file.size() * kBestDeflateRatio)
        for (std::vector<std::byte> row(rowBytes());;)
            require(spng_decode_scanline(png, row.data(), row.size()));
}

Image PngDecoder::nextRows(uint32_t count) {
    const uint32_t top = rowsDone_;
    rowsDone_ = header_.interlace_method != 0 ? shape_.height : top + std::min(count, shape_.height - top);
    Image rows = Image::allocate(shape_.width, rowsDone_ - top, shape_.channels, shape_.type);
    if (keepsIndices_) // libspng adds each interlaced pass to the bits that are there
        std::fill_n(rows.pixels.get(), rows.byteSize(), std::byte{0});
    spng_ctx* png = context_.get();
    for (spng_row_info next{}; spng_get_row_info(png, &next) == SPNG_OK && next.row_num < rowsDone_;) {
        const int status = spng_decode_row(png, rows.pixels.get() + (next.row_num - top) * rowBytes(), rowBytes());
        if (status != SPNG_EOI)
            require(status);
    }
    if (keepsIndices_)
        unpackIndices(rows, header_.bit_depth);
    if (atEnd())
        require(spng_decode_chunks(png)); // checks the last CRC, and that the file is whole
    return rows;
}

int PngDecoder::read(spng_ctx* /*context*/, void* self, void* out, size_t size) {
    auto& decoder = *static_cast<PngDecoder*>(self);
    try {
        if (size > decoder.file_.size() - decoder.position_)
            throw cutOff(decoder.file_); // libspng would overlook SPNG_IO_EOF in the last CRC
        decoder.file_.read(decoder.position_, {static_cast<std::byte*>(out), size});
    } catch (...) { // must not unwind through C
        decoder.readFailure_ = std::current_exception();
        return SPNG_IO_ERROR;
    }
    decoder.position_ += size;
    decoder.metTransparency_ |= size == 8 && std::string_view(static_cast<char*>(out), size).ends_with("tRNS");
    return SPNG_OK;
}

void PngDecoder::require(int status) const {
    switch (status) {
    case SPNG_OK: return;
    case SPNG_IO_ERROR: std::rethrow_exception(readFailure_);
    case SPNG_EMEM: throw std::bad_alloc();
    case SPNG_EFILTER:
    case SPNG_EIDAT_STREAM:
    case SPNG_EIDAT_TOO_SHORT:
        throw malformed(file_, "its data does not inflate to {} × {} pixels", shape_.width, shape_.height);
    default: throw malformed(file_, "the PNG cannot be decoded: {}", spng_strerror(status));
    }
}

} // namespace grassbake::importer

namespace grassbake {

std::string encodePng(const Image& image) {
    const importer::PngContext png(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    spng_ihdr header{image.width, image.height, static_cast<uint8_t>(8 * sampleBytes(image.type)),
                     importer::kPngColorTypes[image.channels - 1]};
    spng_set_option(png.get(), SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_option(png.get(), SPNG_IMG_COMPRESSION_LEVEL, 3);
    spng_set_ihdr(png.get(), &header);
    int error = spng_encode_image(png.get(), image.pixels.get(), image.byteSize(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    size_t size = 0;
    const std::unique_ptr<void, void (*)(void*)> bytes(
        error == 0 ? spng_get_png_buffer(png.get(), &size, &error) : nullptr, std::free);
    if (!bytes)
        throw std::bad_alloc();
    return {static_cast<char*>(bytes.get()), size};
}

} // namespace grassbake
