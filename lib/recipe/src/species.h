#pragma once

// A species is a layer's keys in a file of their own. Those of the layer that names it are read after them.

#include "form.h"

#include "bake/recipe.h"

namespace grassbake::recipe {

/// The key "species", which is to be read before a layer's others.
[[nodiscard]] Form<LayerRecipe> speciesForm();

/// `layer`, but for a layer with a species it writes only the keys that differ from that.
[[nodiscard]] Form<LayerRecipe> writtenOverSpecies(Form<LayerRecipe> layer);

} // namespace grassbake::recipe
