#pragma once

// Recipe files, which docs/recipe.md describes. A fault in one is an Error that gives its line, column and key.

#include "bake/recipe.h"

#include <grassbake/error.h>

#include <string_view>

namespace grassbake {

/// Reads the recipe alone; loadInputs() reads the files that it names.
[[nodiscard]] Recipe readRecipe(const std::filesystem::path& path);

/// `path` names the text in messages, and files are relative to its folder. A ground's first bytes are read, if its
/// extension does not show it to be a heightmap and it is not among `arrays`.
[[nodiscard]] Recipe parseRecipe(std::string_view text, const std::filesystem::path& path, InputArrays arrays = {});

/// The species files that parseRecipe() would read, up to the one that it would fail on. It throws no Error.
[[nodiscard]] std::vector<std::filesystem::path> speciesFilesOf(std::string_view text,
                                                                const std::filesystem::path& path);

/// The layer that a built-in species or a species file describes.
[[nodiscard]] LayerRecipe readSpecies(std::string_view nameOrFile);

struct BuiltInSpecies;
/// In any letter case. Throws an Error that lists them all.
[[nodiscard]] const BuiltInSpecies& builtInSpeciesCalled(std::string_view name);

/// A recipe file's bytes as they are, for parseRecipe() and the functions of recipe_edit.h.
[[nodiscard]] std::string readRecipeText(const std::filesystem::path& path);

/// A recipe file that parses back to `source`, to be saved at `path`.
[[nodiscard]] std::string recipeText(const Recipe& source, const std::filesystem::path& path);

/// The JSON Schema of recipe files, for editors.
[[nodiscard]] std::string recipeSchema();

} // namespace grassbake
