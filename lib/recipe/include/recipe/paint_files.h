#pragma once

// The files in a layer's folder of paint, such as density_x3_z-2.png.

#include "bake/rule_settings.h"

#include <set>

namespace grassbake {

[[nodiscard]] std::filesystem::path paintPageFile(const std::filesystem::path& folder, Paint::Place place);

/// Adds the pages that are on disk and not among `paint.pages` yet, without reading them, and adds the folder to
/// `searchedFolders`. Throws Error if the folder is missing, unless there are pages already.
void listPaintPages(Paint& paint, std::set<std::filesystem::path>& searchedFolders);

/// In the form that Paint describes, however a paint program has saved it. Throws Error if its size is wrong.
[[nodiscard]] Image readPaintPage(const std::filesystem::path& file, PaintKind kind);

} // namespace grassbake
