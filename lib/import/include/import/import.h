#pragma once

#include "scene/arrays.h"

namespace grassbake {

/// Whether to read the LODs that a glTF file lists outside its scene.
enum class ListedLods { Skip, Read };

/// Reads a mesh file, chosen by its extension in any letter case, with its own units and up axis applied.
/// Bad input throws Error. Several threads may call it at once.
[[nodiscard]] Scene importScene(const std::filesystem::path& path, ListedLods lods = ListedLods::Skip);

/// Copies a caller's mesh, and checks it as a file's is. `name` is for messages.
[[nodiscard]] Scene importScene(const MeshArrays& arrays, const std::filesystem::path& name);

/// A mesh file without its lines. A file that has nothing else is an error.
[[nodiscard]] Scene importFaces(const std::filesystem::path& path);

} // namespace grassbake
