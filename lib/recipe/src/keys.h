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

// source_keys.cpp
[[nodiscard]] Form<Channel> channel();
[[nodiscard]] Keys<Placement> placementKeys();
[[nodiscard]] Keys<NameFilter> nameKeys();
[[nodiscard]] Keys<Remap> remapKeys();
void checkRemap(const Place& place, const Remap& remap);
/// Of an image that is read with all of its channels.
[[nodiscard]] Keys<MapLookup> imageKeys();
[[nodiscard]] Keys<MapLookup> mapKeys();
void checkMap(const Place& place, const MapLookup& map);
[[nodiscard]] Form<MapLookup> mapForm();

// rule_keys.cpp
/// One for each row of kRules.
[[nodiscard]] Keys<LayerRecipe> ruleKeys();
[[nodiscard]] Form<Blocker> blockerForm();
[[nodiscard]] Form<std::vector<ShapeSource>> namedShapesForm();
[[nodiscard]] Form<std::vector<Noise>> namedNoisesForm();

} // namespace grassbake::recipe
