#pragma once

// Files to scenes and images. Bad input throws Error. Several threads may call any of these at once.

#include <grassbake/image.h>
#include <grassbake/scene.h>

#include <optional>
#include <span>

namespace grassbake {

/// Reads a mesh file, chosen by its extension in any letter case, with its own units and up axis applied.
[[nodiscard]] Scene importScene(const std::filesystem::path& path);

/// True if the extension is that of an image or of raw heights.
[[nodiscard]] bool isImagePath(const std::filesystem::path& path);

/// Reads a PNG, JPEG, TGA, BMP, EXR or TIFF at its full precision.
[[nodiscard]] Image importImage(const std::filesystem::path& path);

/// Decodes a material's texture. `owner` is the mesh file, for messages.
[[nodiscard]] Image importTexture(const TextureSource& texture, const std::filesystem::path& owner);

/// One channel of `image` as a one-channel U8 or U16 image; floats are clamped to 0..1.
/// With no `channel` it takes what varies, and refuses a splat map. `path` is for messages.
[[nodiscard]] Image extractMap(const Image& image, std::optional<Channel> channel, const std::filesystem::path& path);

/// extractMap() of importImage() for each of `channels`. Most PNGs are reduced as they are decoded, and so take only
/// the memory of the maps.
[[nodiscard]] std::vector<Image> importMaps(const std::filesystem::path& path,
                                            std::span<const std::optional<Channel>> channels);

/// What a headerless .r16, .r32 or .raw file cannot say about itself.
struct RawLayout {
    uint32_t width = 0; ///< 0 with `height` 0: the file is square
    uint32_t height = 0;
    std::optional<SampleType> type; ///< by default F32 for .r32, and otherwise U16
    bool bigEndian = false;
};

/// Reads the first channel of an image, or raw heights, as a one-channel image of at least 2 × 2 samples.
/// NaN marks a hole, which is also what a GeoTIFF's no-data value becomes.
[[nodiscard]] Image importHeights(const std::filesystem::path& path, const RawLayout& raw = {});

} // namespace grassbake
