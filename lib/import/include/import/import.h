#pragma once

#include "scene/scene.h"

namespace grassbake {

/// Whether to read the LODs that a glTF file lists outside its scene.
enum class ListedLods { Skip, Read };

/// Reads a mesh file, chosen by its extension in any letter case, with its own units and up axis applied.
/// Bad input throws Error. Several threads may call it at once.
[[nodiscard]] Scene importScene(const std::filesystem::path& path, ListedLods lods = ListedLods::Skip);

/// The same without its lines. A file that has nothing else is an error.
[[nodiscard]] Scene importFaces(const std::filesystem::path& path);

} // namespace grassbake
