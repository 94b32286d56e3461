#pragma once

#include "bake/recipe.h"

#include <grassbake/error.h>

namespace grassbake {

/// Decoded files, kept from one call of loadInputs() for the next. It does not notice a file that changes.
class InputCache {
public:
    InputCache();
    ~InputCache();
    InputCache(const InputCache&) = delete;
    InputCache& operator=(const InputCache&) = delete;

    /// Lets go of what has not been asked for since this was last called.
    void forgetUnused();

    struct State;
    const std::unique_ptr<State> state;
};

/// Finds the tiles that patterns stand for. Then fills every member marked "loaded", decoding the files side by side on
/// TBB's threads. Members that ask for the same thing from the same file share it. If several inputs are bad, the Error
/// is always about the same one. A painted page that has its image already keeps it.
void loadInputs(Recipe& recipe, const InputCache& cache = {});

/// The part of loadInputs() that makes the layers' plants, where they are not made yet.
void loadPlants(Recipe& recipe, const InputCache& cache = {});

/// The layers' species files and meshes, and once those are loaded, their side files. Some may be there twice.
[[nodiscard]] std::vector<std::filesystem::path> plantFiles(std::span<const LayerRecipe> layers);

/// The maps that lie on a ground: its own, and those of `layers`. Some may be there twice.
[[nodiscard]] std::vector<std::filesystem::path> mapFiles(const Ground& ground, std::span<const LayerRecipe> layers);

/// The layers' painted pages that bear on roots in `area`, or without one in the recipe's portion or anywhere.
[[nodiscard]] std::vector<std::filesystem::path> paintFiles(const Recipe& recipe, const std::optional<Rect>& area = {});

/// Every file that loadInputs() reads, once each. Tiles, side files and textures are known only once the recipe is
/// loaded.
[[nodiscard]] std::vector<std::filesystem::path> inputFiles(const Recipe& recipe);

} // namespace grassbake
