#pragma once

// The reader and the encoder of each format. Readers take a ByteSource, so tests and fuzzers can feed them a
// MemoryFile.

#include "image/read.h"

#include <grassbake/byte_source.h>

namespace grassbake::importer {

/// A heightmap's size limit is lower than other images'. Classes are read from a coloured palette's indices.
enum class ImageUse { Pixels, Heights, Classes };

/// The formats that a file's first bytes identify. TGA and raw files have no signature.
enum class ImageSignature { None, Png, Exr, Tiff, Other };
[[nodiscard]] ImageSignature signatureOf(const ByteSource& file);

/// The input's file, or for an array, no bytes under its name.
[[nodiscard]] std::shared_ptr<const ByteSource> openImage(const ImageInput& input);

/// readImage(), or readRaw() if the file has no signature and the extension of raw samples, or a copy of the array.
[[nodiscard]] Image readImageInput(const ByteSource& file, const ImageInput& input, ImageUse use, RawLayout raw);

/// Reads any supported image, in the format that its first bytes identify.
[[nodiscard]] Image readImage(const ByteSource& file, ImageUse use = ImageUse::Pixels);

[[nodiscard]] Image readExr(const ByteSource& file, ImageUse use);
[[nodiscard]] Image readTiff(const ByteSource& file);
[[nodiscard]] Image readRaw(const ByteSource& file, const RawLayout& layout, ImageUse use);

/// JPEG, TGA and BMP.
[[nodiscard]] Image readWithStb(const ByteSource& file, ImageUse use);

// The encoders behind encodeLike(). Each gives nothing if saving would lose something.

/// Keeps the original's channel names, their half or float types, its compression and its own attributes.
[[nodiscard]] std::optional<std::string> encodeExr(const ByteSource& original, const Image& image);

/// These take a U8 image.
[[nodiscard]] std::optional<std::string> encodeBmp(const Image& image);
[[nodiscard]] std::optional<std::string> encodeTga(const Image& image);

/// Throws if an image is empty or over the limits.
void requireImageSize(const ByteSource& file, uint64_t width, uint64_t height, uint64_t pixelBytes,
                      ImageUse use = ImageUse::Pixels);

template <class Sample>
constexpr SampleType kSampleTypeOf = sizeof(Sample) == 1   ? SampleType::U8
                                     : sizeof(Sample) == 2 ? SampleType::U16
                                                           : SampleType::F32;

} // namespace grassbake::importer
