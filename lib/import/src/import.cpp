#include "image_readers.h"
#include "import_limits.h"
#include "input_file.h"
#include "mesh_readers.h"

#include <grassbake/import.h>
#include <grassbake/platform.h>

namespace grassbake {

using namespace importer;

namespace {

/// Bytes inside a mesh file, which messages call by that file's name.
class EmbeddedTexture final : public ByteSource {
public:
    EmbeddedTexture(std::span<const std::byte> bytes, const std::filesystem::path& owner)
        : bytes_(bytes), name_(toUtf8(owner) + " (an embedded texture)") {}

    [[nodiscard]] std::string name() const override { return name_; }
    [[nodiscard]] uint64_t size() const override { return bytes_.size(); }
    void read(uint64_t offset, std::span<std::byte> out) const override {
        std::copy_n(bytes_.subspan(offset).begin(), out.size(), out.begin());
    }

private:
    std::span<const std::byte> bytes_;
    std::string name_;
};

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

} // namespace

void importer::requireImageSize(const ByteSource& file, uint64_t width, uint64_t height, uint64_t pixelBytes) {
    if (width == 0 || height == 0)
        throw malformed(file, "the image has no pixels");
    requireWithinLimit(file, std::max(width, height), kMaxImageSide, "pixels a side");
    requireWithinLimit(file, width * height * pixelBytes, kMaxDecodedBytes, "bytes of pixels");
}

Image importer::readImage(const ByteSource& file) {
    return readWithStb(file);
}

Scene importScene(const std::filesystem::path& path) {
    const auto file = openInput(path);
    Scene scene = readGltf(file, path.parent_path());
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
    return readImage(*openInput(path));
}

Image importTexture(const TextureSource& texture, const std::filesystem::path& owner) {
    if (texture.embedded)
        return readImage(EmbeddedTexture(*texture.embedded, owner));
    try {
        return importImage(texture.file);
    } catch (const Error& error) {
        throw Error(error.id(), fmt::format("{}: its texture {}", toUtf8(owner), error.what()), error.remedy());
    }
}

Image importHeights(const std::filesystem::path& path, const RawLayout&) {
    return selectChannel(importImage(path), 0);
}

} // namespace grassbake
