#pragma once

#include "form.h"

#include <grassbake/preview_settings.h>
#include <grassbake/recipe.h>

namespace grassbake::recipe {

/// A recipe as its file has it.
struct Level {
    std::string schema;
    LayerRecipe defaults;
    Recipe recipe;
    PreviewSettings preview;
};

[[nodiscard]] const Form<Level>& levelForm();
[[nodiscard]] const Form<LayerRecipe>& layerForm();
[[nodiscard]] const Form<MapLookup>& mapForm();
[[nodiscard]] const Form<Look>& lookForm();

} // namespace grassbake::recipe
