#pragma once

// Files to images, maps and heights. Bad input throws Error. Several threads may call any of these at once.

#include "scene/arrays.h"
#include "scene/heights.h"

#include <optional>
#include <span>

namespace grassbake {

/// True for the extension of a file of raw samples.
[[nodiscard]] bool isRawPath(const std::filesystem::path& path);

/// True for the extension of an image, of raw samples or of GIS heights, and for an image under any other name.
[[nodiscard]] bool isImagePath(const std::filesystem::path& path);

/// An image file, or a caller's pixels that have passed checkSize().
struct ImageInput {
    ImageInput(std::filesystem::path file, const ImageArray* pixels = nullptr) : path(std::move(file)), array(pixels) {}

    std::filesystem::path path; ///< beside an array, it is only for messages
    const ImageArray* array;
};

/// Throws if `array` is not of a size and a kind that a file may have. It reads no pixels.
void checkSize(const ImageArray& array, const std::filesystem::path& name);

/// Reads a PNG, JPEG, TGA, BMP, EXR or TIFF at its full precision.
[[nodiscard]] Image importImage(const ImageInput& input);

/// Decodes a material's texture. `owner` is the mesh file, for messages.
[[nodiscard]] Image importTexture(const TextureSource& texture, const std::filesystem::path& owner);

/// One channel of `image` as a one-channel U8 or U16 image; floats are clamped to 0..1.
/// With no `channel` it takes the one that varies, and refuses a splat map. `path` is for messages.
[[nodiscard]] Image extractMap(const Image& image, std::optional<Channel> channel, const std::filesystem::path& path);

/// What a headerless .r8, .r16, .r32 or .raw file cannot say about itself.
struct RawLayout {
    uint32_t width = 0; ///< 0 with `height` 0: the file is square
    uint32_t height = 0;
    std::optional<SampleType> type; ///< by default from the extension, or for .raw from the file's length
    bool bigEndian = false;
    bool bottomUp = false; ///< the file starts with the image's last row
    bool orSquare = false; ///< a file that does not have that size is square

    auto operator<=>(const RawLayout&) const = default; // NOLINT(modernize-use-nullptr): misreads <=>
};

/// extractMap() of the file for each of `channels`. A PNG that is not interlaced is reduced as it is decoded, and so
/// takes only the memory of the maps.
[[nodiscard]] std::vector<Image> importMaps(const ImageInput& input, std::span<const std::optional<Channel>> channels,
                                            const RawLayout& raw = {});

/// A U8 map that is white where the file holds one of `classes`, which are below 65,536, and black elsewhere. A pixel
/// holds its stored value, rounded if that is a float, or its index in a palette that is not all grey.
[[nodiscard]] Image importClassMap(const ImageInput& input, std::span<const uint32_t> classes,
                                   std::optional<Channel> channel = {}, const RawLayout& raw = {});

struct HeightsOptions {
    RawLayout raw;
    std::optional<Channel> channel; ///< by default the one that varies, as in a map
    std::optional<double> noData;   ///< a stored value that marks voids, besides those that the file marks

    auto operator<=>(const HeightsOptions&) const = default; // NOLINT(modernize-use-nullptr): misreads <=>
};

/// The files beside `path` that importHeights() reads too, if they are there.
[[nodiscard]] std::vector<std::filesystem::path> possibleSideFiles(const std::filesystem::path& path);

/// Reads an image or raw samples as at least 2 × 2 heights.
[[nodiscard]] Heights importHeights(const ImageInput& input, const HeightsOptions& options = {});

} // namespace grassbake
