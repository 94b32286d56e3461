#pragma once

// Changes to a recipe's text that leave the rest as the artist typed it: comments, order, indentation, line ends.
// `path` is the recipe's, as for parseRecipe(). Each returns the new text, or throws Error if that would not parse.

#include "bake/recipe.h"

#include <grassbake/error.h>

#include <string_view>
#include <variant>

namespace grassbake {

/// Keys and list indices from the top of a recipe, as in {"layers", 2U, "look", "height"}.
using KeyPath = std::vector<std::variant<std::string, size_t>>;

/// Puts `json` at `keys`. Missing keys are added and short forms expanded on the way, and an index one past a list's
/// end appends. To change part of a setting that a layer takes from "defaults", the layer gets its own copy.
[[nodiscard]] std::string setRecipeValue(std::string_view text, const std::filesystem::path& path, const KeyPath& keys,
                                         std::string_view json);

/// Gives a layer `field` of `look`, such that it reads back exactly.
[[nodiscard]] std::string setLookField(std::string_view text, const std::filesystem::path& path, size_t layer,
                                       const LookField& field, const Look& look);

/// Appends `map` to the visibility maps of one of the recipe's layers.
[[nodiscard]] std::string addVisibilityMap(std::string_view text, const std::filesystem::path& path, size_t layer,
                                           const MapLookup& map);

/// A ground in a recipe's notation.
[[nodiscard]] std::string groundText(const Ground& ground, const std::filesystem::path& path);

/// A map in a recipe's notation, as short as it can be.
[[nodiscard]] std::string mapText(const MapLookup& map, const std::filesystem::path& path);

/// `file` as the recipe at `path` would name it: relative to its folder, and in quotes.
[[nodiscard]] std::string fileText(const std::filesystem::path& file, const std::filesystem::path& path);

} // namespace grassbake
