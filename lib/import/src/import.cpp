#include "image_readers.h"
#include "import_limits.h"
#include "input_file.h"
#include "map_builder.h"
#include "mesh_readers.h"
#include "parallel.h"

#include <grassbake/import.h>
#include <grassbake/platform.h>

#include <cmath>
#include <deque>

namespace grassbake {

using namespace importer;

namespace {

/// Opens a file, and names the two commonest reasons why one holds nothing to read.
std::shared_ptr<const ByteSource> openInput(const std::filesystem::path& path) {
    auto file = openFile(path);
    if (file->size() == 0)
        throw malformed(*file, "the file is empty");
    if (readStart(*file, 64).starts_with("version https://git-lfs"))
        throw Error("input-lfs-pointer", file->name() + ": this is a Git LFS pointer, not the file itself",
                    "Run git lfs pull.");
    return file;
}

bool isRawHeights(const std::filesystem::path& path) {
    const std::string extension = extensionOf(path);
    return extension == ".r16" || extension == ".r32" || extension == ".raw";
}

Image readImageFile(const std::filesystem::path& path, ImageUse use, const RawLayout& raw) {
    const auto file = openInput(path);
    if (isRawHeights(path))
        return readRaw(*file, raw, extensionOf(path) == ".r32" ? SampleType::F32 : SampleType::U16, use);
    return readImage(*file, use);
}

bool isPng(const ByteSource& file) {
    return readStart(file, 4) == "\x89PNG";
}

/// Several maps from one pass over an image.
class MapBuilders final : public RowSink {
public:
    std::deque<MapBuilder> builders;

    void begin(const Image& shape) override {
        for (MapBuilder& builder : builders)
            builder.begin(shape);
    }
    void take(uint32_t top, const Image& rows) override {
        for (MapBuilder& builder : builders)
            builder.take(top, rows);
    }
};

Image firstChannel(const Image& image) {
    if (image.channels == 1)
        return image;
    Image first = Image::allocate(image.width, image.height, 1, image.type);
    withSampleType(image.type, [&]<class Sample>(Sample) {
        forEachRange(image.pixelCount(), [&](size_t begin, size_t end) {
            for (size_t pixel = begin; pixel < end; ++pixel)
                first.samples<Sample>()[pixel] = image.samples<Sample>()[pixel * image.channels];
        });
    });
    return first;
}

Scene readSceneFile(const std::shared_ptr<const ByteSource>& file, const std::filesystem::path& path) {
    const std::string extension = extensionOf(path);
    if (isImagePath(path))
        throw unsupported(*file, "an image as a mesh", "Give a mesh here, or use the image as a heightmap or a map.");
    if (const std::string start = readStart(*file, 2);
        extension != ".dae" && (start == "\xFF\xFE" || start == "\xFE\xFF"))
        throw unsupported(*file, "text in UTF-16", "Save it as UTF-8.");
    if (extension == ".gltf" || extension == ".glb" || extension == ".vrm")
        return readGltf(file, path.parent_path());
    if (extension == ".fbx")
        return readFbx(*file, path.parent_path());
    if (extension == ".obj")
        return readObj(*file, path.parent_path());
    if (extension == ".ply")
        return readPly(*file, path.parent_path());
    return readWithAssimp(*file, path);
}

} // namespace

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
    using namespace std::string_view_literals;
    const std::string magic = readStart(file, 4);
    if (isPng(file))
        return readPng(file, use);
    if (magic == "v/1\x01")
        return readExr(file, use);
    if (magic == "II*\0"sv || magic == "MM\0*"sv || magic == "II+\0"sv || magic == "MM\0+"sv)
        return readTiff(file, use);
    return readWithStb(file, use);
}

Scene importScene(const std::filesystem::path& path) {
    const auto file = openInput(path);
    Scene scene = readSceneFile(file, path);
    if (scene.instances.empty())
        throw Error("mesh-empty", file->name() + ": the file places no triangles",
                    "Export the ground as a mesh with faces, in the file's default scene.");
    return scene;
}

bool isImagePath(const std::filesystem::path& path) {
    constexpr std::array kExtensions{".png", ".jpg", ".jpeg", ".tga", ".bmp", ".exr", ".tif", ".tiff"};
    return isRawHeights(path) || std::count(kExtensions.begin(), kExtensions.end(), extensionOf(path)) != 0;
}

Image importImage(const std::filesystem::path& path) {
    return readImageFile(path, ImageUse::Pixels, {});
}

std::vector<Image> importMaps(const std::filesystem::path& path, std::span<const std::optional<Channel>> channels) {
    MapBuilders sink;
    for (const std::optional<Channel>& channel : channels)
        sink.builders.emplace_back(channel, path);
    const auto file = openInput(path);
    const bool streamed = !isRawHeights(path) && isPng(*file) && streamPng(*file, ImageUse::Pixels, sink);
    const Image whole = streamed ? Image() : importImage(path);
    std::vector<Image> maps(channels.size());
    for (size_t index = 0; index < maps.size(); ++index)
        maps[index] = streamed ? sink.builders[index].finish() : extractMap(whole, channels[index], path);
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

Image importHeights(const std::filesystem::path& path, const RawLayout& raw) {
    Image heights = firstChannel(readImageFile(path, ImageUse::Heights, raw));
    if (heights.width < 2 || heights.height < 2)
        throw Error("heights-too-small",
                    fmt::format("{}: {} × {} heights span no ground", toUtf8(path), heights.width, heights.height),
                    "Use a heightmap of at least 2 × 2 samples.");
    if (heights.type == SampleType::F32)
        forEachRange(heights.pixelCount(), [&](size_t begin, size_t end) {
            for (float& height : std::span(heights.samples<float>() + begin, end - begin))
                height = std::isinf(height) ? std::numeric_limits<float>::quiet_NaN() : height;
        });
    return heights;
}

} // namespace grassbake
