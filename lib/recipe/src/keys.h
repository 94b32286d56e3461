#pragma once

#include "form.h"

#include <grassbake/recipe.h>

namespace grassbake::recipe {

/// A recipe as its file has it.
struct Level {
    std::string schema;
    LayerRecipe defaults;
    Recipe recipe;
};

[[nodiscard]] const Form<Level>& levelForm();
[[nodiscard]] const Form<LayerRecipe>& layerForm();
[[nodiscard]] const Form<MapLookup>& mapForm();
[[nodiscard]] const Form<Look>& lookForm();

} // namespace grassbake::recipe
