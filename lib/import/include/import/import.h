#pragma once

#include "scene/arrays.h"

namespace grassbake {

/// Whether to read the LODs that a glTF file lists outside its scene.
enum class ListedLods { Skip, Read };

/// Reads a mesh file, chosen by its extension in any letter case, with its own units and up axis applied.
/// Bad input throws Error. Several threads may call it at once.
[[nodiscard]] Scene importScene(const std::filesystem::path& path, ListedLods lods = ListedLods::Skip);

/// Throws if a caller's mesh is empty, or larger than a file's may be. It reads no numbers.
void checkSize(const MeshArrays& arrays, const std::filesystem::path& name);

/// Copies a mesh that has passed that, and checks it as a file's is. `name` is for messages.
[[nodiscard]] Scene importScene(const MeshArrays& arrays, const std::filesystem::path& name);

/// A mesh file without its lines. A file that has nothing else is an error.
[[nodiscard]] Scene importFaces(const std::filesystem::path& path);

} // namespace grassbake
