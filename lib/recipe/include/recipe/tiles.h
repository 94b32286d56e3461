#pragma once

// Paths that stand for many files, such as "h_x{x}_y{z}.r16" and "tiles/*.glb". docs/recipe.md#tiles has the rules.

#include "bake/recipe.h"

#include <grassbake/error.h>

namespace grassbake {

/// Whether `path` has a field or a wildcard, and is not itself the name of a file.
[[nodiscard]] bool isTilePattern(const std::filesystem::path& path);

/// Replaces each ground, Blocker and Near whose file is a pattern with one for each file on disk, lists the layers'
/// painted pages, and notes the folders that it looked in. loadInputs() does this first. Throws Error if a pattern
/// matches nothing, or is ambiguous.
void findTiles(Recipe& recipe);

/// The same for scenery, which only previews read.
[[nodiscard]] std::vector<Scenery> findSceneryTiles(const std::vector<Scenery>& scenery);

[[nodiscard]] Error unevenTiles(const std::filesystem::path& one, const std::filesystem::path& other);

/// Throws unevenTiles() if loaded heightmaps in one grid take their sizes from their files, and those differ.
void requireEvenTiles(const Recipe& recipe);

} // namespace grassbake
