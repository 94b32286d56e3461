#pragma once

#include "form.h"

#include "bake/recipe.h"
#include "recipe/preview_settings.h"

namespace grassbake::recipe {

constexpr size_t kMaxMeshes = 16'384; ///< of ground, and of blockers

/// A recipe as its file has it.
struct Level {
    std::string schema;
    LayerRecipe defaults;
    LayerRecipe defaultsWithoutSpecies;
    Recipe recipe;
    PreviewSettings preview;
};

[[nodiscard]] const Form<Level>& levelForm();
[[nodiscard]] Form<Ground> groundForm();
[[nodiscard]] Form<LayerRecipe> layerForm();
[[nodiscard]] Form<MapLookup> mapForm();

} // namespace grassbake::recipe
