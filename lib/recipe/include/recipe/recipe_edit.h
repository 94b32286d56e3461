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

/// `keys`, and then one more.
[[nodiscard]] inline KeyPath operator/(KeyPath keys, KeyPath::value_type step) {
    keys.push_back(std::move(step));
    return keys;
}

/// Puts `json` at `keys`, or without it removes the key or the list's item that is there, if one is.
///
/// Missing keys are added and short forms expanded on the way, and an index one past a list's end appends. To change
/// part of a setting that a layer takes from "defaults" or its species, the layer gets its own copy.
struct ValueEdit {
    KeyPath keys;
    std::optional<std::string> json;
};

/// Makes the edits in order. Only the last result has to parse.
[[nodiscard]] std::string editRecipe(std::string_view text, const std::filesystem::path& path,
                                     std::span<const ValueEdit> edits);

[[nodiscard]] std::string setRecipeValue(std::string_view text, const std::filesystem::path& path, const KeyPath& keys,
                                         std::string_view json);

/// Appends a layer that starts from `species`, unless that is empty, and is named after it.
[[nodiscard]] std::string addRecipeLayer(std::string_view text, const std::filesystem::path& path,
                                         std::string_view species);

/// Appends a copy of a layer, whose name has a number added.
[[nodiscard]] std::string duplicateRecipeLayer(std::string_view text, const std::filesystem::path& path, size_t layer);

/// The lists whose entries rules know by name.
enum class NamedList { Layers, Shapes, Noises };

/// Renames an entry, or without a `name` removes it. The rules that name it follow, or are removed too.
/// A shape or a noise that a species file names has to stay, since that file would no longer read.
[[nodiscard]] std::string renameRecipeEntry(std::string_view text, const std::filesystem::path& path, NamedList list,
                                            size_t entry, std::optional<std::string_view> name);

/// `theirs`, with the values changed that differ between `base` and `mine`. Where both changed one, `mine` wins.
/// Layers, shapes and noises go by name, and changes to one that `theirs` has removed are dropped. The result is JSON,
/// but is not checked to be a recipe.
[[nodiscard]] std::string mergeRecipes(std::string_view base, std::string_view mine, std::string_view theirs,
                                       const std::filesystem::path& path);

/// A ground in a recipe's notation.
[[nodiscard]] std::string groundText(const Ground& ground, const std::filesystem::path& path);

/// `file` as the recipe at `path` would name it: relative to its folder, and in quotes.
[[nodiscard]] std::string fileText(const std::filesystem::path& file, const std::filesystem::path& path);

} // namespace grassbake
