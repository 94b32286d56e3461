#include "import/import.h"

#include "mesh_readers.h"

#include "base/parsing.h"
#include "image/read.h"
#include "scene/lines.h"

namespace grassbake {

using namespace importer;

namespace {

Scene readSceneFile(const std::shared_ptr<const ByteSource>& file, const std::filesystem::path& path, ListedLods lods) {
    const std::string extension = extensionOf(path);
    if (isImagePath(path))
        throw unsupported(*file, "an image as a mesh", "Give a mesh here, or use the image as a heightmap or a map.");
    if (const std::string start = readStart(*file, 2);
        extension != ".dae" && (start == "\xFF\xFE" || start == "\xFE\xFF"))
        throw unsupported(*file, "text in UTF-16", "Save it as UTF-8.");
    if (extension == ".gltf" || extension == ".glb" || extension == ".vrm")
        return readGltf(file, path.parent_path(), lods);
    if (extension == ".fbx")
        return readFbx(*file, path.parent_path());
    if (extension == ".obj")
        return readObj(*file, path.parent_path());
    if (extension == ".ply")
        return readPly(*file, path.parent_path());
    return readWithAssimp(*file, path);
}

} // namespace

Scene importScene(const std::filesystem::path& path, ListedLods lods) {
    const auto file = openInput(path);
    Scene scene = readSceneFile(file, path, lods);
    if (scene.instances.empty())
        throw Error("mesh-empty", file->name() + ": the file places no triangles or lines",
                    "Export it as a mesh with faces, in the file's default scene.");
    return scene;
}

Scene importFaces(const std::filesystem::path& path) {
    return withoutLines(importScene(path), path);
}

} // namespace grassbake
