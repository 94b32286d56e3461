#pragma once

#include "bake/recipe.h"

#include <grassbake/error.h>

namespace grassbake {

/// Finds the tiles that patterns stand for. Then fills every member marked "loaded", decoding the files side by side on
/// TBB's threads. Members that ask for the same thing from the same file share it. If several inputs are bad, the Error
/// is always about the same one.
void loadInputs(Recipe& recipe);

/// Every file that loadInputs() reads, once each. Tiles, side files and textures are known only once the recipe is
/// loaded.
[[nodiscard]] std::vector<std::filesystem::path> inputFiles(const Recipe& recipe);

} // namespace grassbake
