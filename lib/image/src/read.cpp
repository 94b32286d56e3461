// Chooses the reader for an image, by its signature if it has one, and otherwise by its extension.

#include "codecs.h"
#include "map_builder.h"
#include "png.h"

#include "base/parsing.h"

#include <grassbake/file.h>

namespace grassbake {

using namespace importer;

namespace {

// docs/limits.md lists the same numbers.
constexpr uint64_t kMaxImageSide = 65'537;
constexpr uint64_t kMaxDecodedBytes = uint64_t{9} << 29; ///< 4.5 GiB holds the largest heightmap as floats

bool hasAnyExtension(const std::filesystem::path& path, std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, extensionOf(path)) != 0;
}

bool isOtherGisFormat(const std::filesystem::path& path) {
    return hasAnyExtension(path,
                           {".adf", ".asc",  ".bil", ".bip", ".bsq", ".bt",  ".dem", ".dt0", ".dt1",  ".dt2", ".ers",
                            ".flt", ".gpkg", ".grd", ".hdf", ".hgt", ".img", ".jp2", ".nc",  ".sdat", ".vrt", ".xyz"});
}

/// Reduces a PNG to maps while it is decoded, so that it is never whole in memory.
std::vector<Image> readPngMaps(const ByteSource& file, std::span<const std::optional<Channel>> channels,
                               const std::filesystem::path& path) {
    constexpr uint32_t kPixelsPerBand = 1 << 16;
    PngDecoder png(file, ImageUse::Pixels);
    std::vector<MapBuilder> builders;
    for (const std::optional<Channel>& channel : channels)
        builders.emplace_back(png.shape(), channel, path);
    while (!png.atEnd()) {
        const Image rows = png.nextRows(kPixelsPerBand / png.shape().width + 1);
        for (MapBuilder& builder : builders)
            builder.append(rows);
    }
    std::vector<Image> maps(builders.size());
    std::ranges::transform(builders, maps.begin(), &MapBuilder::finish);
    return maps;
}

Image copyOf(const ImageArray& array, const ByteSource& source, ImageUse use) {
    requireImageSize(source, array.width, array.height, array.channels * sampleBytes(array.type), use);
    Image image = Image::allocate(array.width, array.height, array.channels, array.type);
    std::copy_n(array.pixels, image.byteSize(), image.pixels.get());
    return image;
}

} // namespace

ImageSignature importer::signatureOf(const ByteSource& file) {
    using namespace std::string_view_literals;
    const std::string start = readStart(file, 11);
    const auto startsWith = [&](std::string_view magic) { return start.starts_with(magic); };
    if (startsWith("\x89PNG"))
        return ImageSignature::Png;
    if (startsWith("v/1\x01"))
        return ImageSignature::Exr;
    if (std::ranges::any_of(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, startsWith))
        return ImageSignature::Tiff;
    // The first bytes of these two could be raw heights, so fields after them are checked too.
    const bool isJpeg = startsWith("\xFF\xD8\xFF") && (start.ends_with("JFIF\0"sv) || start.ends_with("Exif\0"sv));
    const bool isBmp = startsWith("BM") && start.size() > 6 &&
                       loadNumber<uint32_t>(reinterpret_cast<const std::byte*>(&start[2])) == file.size();
    return isJpeg || isBmp ? ImageSignature::Other : ImageSignature::None;
}

void importer::requireImageSize(const ByteSource& file, uint64_t width, uint64_t height, uint64_t pixelBytes,
                                ImageUse use) {
    if (width == 0 || height == 0)
        throw malformed(file, "the image has no pixels");
    if (use == ImageUse::Heights)
        requireWithinLimit(file, std::max(width, height), kMaxHeightmapSide, "heights a side");
    requireWithinLimit(file, std::max(width, height), kMaxImageSide, "pixels a side");
    requireWithinLimit(file, width * height * pixelBytes, kMaxDecodedBytes, "bytes of pixels");
}

Image importer::readImage(const ByteSource& file, ImageUse use) {
    switch (signatureOf(file)) {
    case ImageSignature::Png: return PngDecoder(file, use).nextRows(UINT32_MAX);
    case ImageSignature::Exr: return readExr(file, use);
    case ImageSignature::Tiff: return readTiff(file);
    default: return readWithStb(file, use);
    }
}

std::shared_ptr<const ByteSource> importer::openImage(const ImageInput& input) {
    if (input.array == nullptr)
        return openInput(input.path);
    return std::make_shared<BorrowedBytes>(std::span<const std::byte>(), toUtf8(input.path));
}

Image importer::readImageInput(const ByteSource& file, const ImageInput& input, ImageUse use, RawLayout raw) {
    const std::filesystem::path& path = input.path;
    if (input.array != nullptr)
        return copyOf(*input.array, file, use);
    if (signatureOf(file) != ImageSignature::None)
        return readImage(file, use);
    if (isOtherGisFormat(path))
        throw unsupported(file, "this GIS format",
                          fmt::format("Convert it to GeoTIFF with GDAL: gdal_translate \"{}\" \"{}.tif\"",
                                      toUtf8(path.filename()), toUtf8(path.stem())));
    if (!isRawPath(path))
        return readImage(file, use);
    if (const std::string extension = extensionOf(path); !raw.type && extension != ".raw")
        raw.type = extension == ".r8" ? SampleType::U8 : extension == ".r16" ? SampleType::U16 : SampleType::F32;
    return readRaw(file, raw, use);
}

bool isRawPath(const std::filesystem::path& path) {
    return hasAnyExtension(path, {".r8", ".r16", ".r32", ".raw"});
}

bool isImagePath(const std::filesystem::path& path) {
    if (isRawPath(path) || isOtherGisFormat(path) ||
        hasAnyExtension(path, {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".exr", ".tif", ".tiff"}))
        return true;
    try {
        return signatureOf(*openFile(path)) != ImageSignature::None;
    } catch (const Error&) { // whoever reads the file reports it
        return false;
    }
}

void checkSize(const ImageArray& array, const std::filesystem::path& name) {
    const auto source = openImage({name, &array});
    if (array.channels < 1 || array.channels > 4)
        throw unsupported(*source, fmt::format("an image of {} channels", array.channels),
                          "Give grey, grey and alpha, RGB or RGBA.");
    requireImageSize(*source, array.width, array.height, array.channels * sampleBytes(array.type));
}

Image importImage(const ImageInput& input) {
    return readImageInput(*openImage(input), input, ImageUse::Pixels, {});
}

Image extractMap(const Image& image, std::optional<Channel> channel, const std::filesystem::path& path) {
    if (image.channels == 1 && image.type != SampleType::F32 && channel != Channel::Alpha)
        return image;
    MapBuilder builder(image, channel, path);
    builder.append(image);
    return builder.finish();
}

std::vector<Image> importMaps(const ImageInput& input, std::span<const std::optional<Channel>> channels,
                              const RawLayout& raw) {
    const auto file = openImage(input);
    if (signatureOf(*file) == ImageSignature::Png)
        return readPngMaps(*file, channels, input.path);
    const Image whole = readImageInput(*file, input, ImageUse::Pixels, raw);
    std::vector<Image> maps;
    for (const std::optional<Channel>& channel : channels)
        maps.push_back(extractMap(whole, channel, input.path));
    return maps;
}

Image importTexture(const TextureSource& texture, const std::filesystem::path& owner) {
    if (texture.embedded)
        return readImage(BorrowedBytes(*texture.embedded, toUtf8(owner) + " (an embedded texture)"));
    try {
        return importImage(texture.file);
    } catch (const Error& error) {
        throw Error(error.id(), fmt::format("{}: its texture {}", toUtf8(owner), error.what()), error.remedy());
    }
}

} // namespace grassbake
