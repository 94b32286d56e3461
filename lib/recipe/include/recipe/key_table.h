#pragma once

// The recipe's own table of keys, filled in with one recipe's values. The viewer's panels are made from it.

#include "recipe/key_ranges.h"
#include "recipe/recipe_edit.h"

#include <functional>

namespace grassbake {

namespace recipe {
struct Shape;
} // namespace recipe

/// One key, or one item of a list, with the value that it has after species and defaults. Short forms are spelled out.
struct Setting {
    KeyPath path;
    std::string_view key; ///< for an item, its list's
    std::string_view help;

    ValueKind kind = ValueKind::Other;
    NumberRange range;
    size_t count = 1; ///< of its numbers
    std::span<const std::string> choices;
    std::string_view table;    ///< for text that names something: "layers", "shapes" or "noises"
    std::string_view shortKey; ///< of an object: the key whose value may stand for all of it
    bool isRequired = false;
    bool isOptional = false; ///< null switches it off

    bool isSet = false;
    bool isDefault = true;
    bool isStated = false;    ///< the recipe's text has it at `path`
    bool isInherited = false; ///< for a layer's key: its species or the defaults give it a value too

    std::string text;             ///< of a string; for ValueKind::Other, the value as JSON
    std::vector<double> numbers;  ///< all that are in the value: a boolean is 0 or 1, and a colour is linear
    std::vector<Setting> members; ///< every key of an object that is set, or the items of a list

    const recipe::Shape* shape = nullptr;

    /// Null if there is no such member.
    [[nodiscard]] const Setting* find(std::string_view name) const;
    /// Null if nothing is there. `keys` start at this setting.
    [[nodiscard]] const Setting* find(std::span<const KeyPath::value_type> keys) const;
    /// The `text` of a member; empty if there is none.
    [[nodiscard]] std::string textOf(std::string_view name) const;
    /// Visits this setting and all that are inside it, each before its members.
    void forEach(const std::function<void(const Setting&)>& visit) const;

    /// What could be added here: a list's next item, or an object that is not set. Its keys have their defaults.
    [[nodiscard]] Setting blank() const;
};

/// All of a recipe. Its layers take the height of their meshes from those of `loaded`. Throws as parseRecipe() does.
[[nodiscard]] Setting recipeSettings(std::string_view text, const std::filesystem::path& path,
                                     std::span<const LayerRecipe> loaded = {});

/// A look alone, as that of the layer `layer`.
[[nodiscard]] Setting lookSettings(const Look& look, size_t layer);

/// `text` as a JSON string.
[[nodiscard]] std::string quotedText(std::string_view text);

} // namespace grassbake
