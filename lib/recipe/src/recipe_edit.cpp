#include "recipe/recipe_edit.h"

#include "keys.h"
#include "text_editor.h"
#include "values.h"

#include "base/text.h"
#include "plants/built_in.h"
#include "recipe/recipe_file.h"

#include <fmt/format.h>

namespace grassbake {
namespace {

using recipe::Json;
using recipe::TextEditor;
using Path = std::filesystem::path;

/// Item `index` of a list as a form writes it, where one item stands alone.
Json& itemOf(Json& written, size_t index) {
    return written.is_array() ? written[index] : written;
}

/// A form writes a named shape or noise out in full. This leaves only the name, and what the rule itself has changed.
void nameAgain(Json& rule, const Json& entry, const char* nameKey) {
    if (!rule.is_object())
        rule = Json::object({{"file", rule}});
    for (const auto& member : entry.items())
        if (rule.value(member.key(), Json()) == member.value())
            rule.erase(member.key());
    rule[nameKey] = entry["name"];
}

/// All of a layer's settings, whether they are its own or not.
Json settingsOf(const Recipe& level, LayerRecipe layer, const Path& folder) {
    layer.species.clear();
    Json settings = recipe::layerForm().write(layer, folder);
    const auto nameShapes = [&](const char* key, const auto& rules) {
        for (size_t index = 0; index < rules.size(); ++index)
            for (const ShapeSource& shape : level.shapes)
                if (shape.name == rules[index].shape.name)
                    nameAgain(itemOf(settings[key], index), recipe::namedShapesForm().write({shape}, folder), "shape");
    };
    nameShapes("near", layer.near);
    nameShapes("blockers", layer.blockers);
    for (const Noise& noise : level.noises)
        if (layer.noise && layer.noise->name == noise.name)
            nameAgain(settings["noise"], recipe::namedNoisesForm().write({noise}, folder), "name");
    for (size_t index = 0; index < layer.meshes.size(); ++index) {
        if (const Path& file = layer.meshes[index].file; isBuiltIn(file)) { // which lies in no folder
            Json& mesh = itemOf(settings["mesh"], index);
            (mesh.is_object() ? mesh["file"] : mesh) = fmt::format("{}/{}", kBuiltInFolder, toUtf8(file.filename()));
        }
    }
    return settings;
}

/// Copies a setting that `layer` takes from the defaults or its species into the layer, so that part of it can be
/// changed.
void own(TextEditor& editor, const Path& path, size_t layer, const std::string& key) {
    const KeyPath keys{"layers", layer, key};
    if (key == "look" || editor.typedAt(keys)) // looks merge by themselves
        return;
    const Recipe level = parseRecipe(editor.text(), path);
    if (layer >= level.layers.size())
        return;
    if (const Json settings = settingsOf(level, level.layers[layer], path.parent_path()); settings.contains(key))
        editor.set(keys, recipe::inlineText(settings[key]));
}

std::string checked(const TextEditor& editor, const Path& path) {
    static_cast<void>(parseRecipe(editor.text(), path));
    return editor.text();
}

/// `wanted`, or that with a number in place of any that it ends in, in quotes.
std::string unusedName(const Recipe& level, const std::string& wanted) {
    const size_t stemEnd = wanted.find_last_not_of("0123456789");
    const std::string stem =
        stemEnd != std::string::npos && wanted[stemEnd] == '_' ? wanted.substr(0, stemEnd) : wanted;
    std::string name = wanted;
    const auto isTaken = [&](const LayerRecipe& layer) { return lowerCase(layer.name) == lowerCase(name); };
    for (int number = 2; std::ranges::any_of(level.layers, isTaken); ++number)
        name = fmt::format("{}_{}", stem, number);
    return recipe::jsonString(name);
}

/// An entry of a NamedList, and where rules name it.
struct NamedEntry {
    const char* list;
    std::vector<std::string> rules;
    const char* key;
    std::string name;

    [[nodiscard]] bool isNamedBy(const Json& rule) const {
        const std::string named = rule.is_object() ? rule.value(key, "") : "";
        return list == std::string_view("layers") ? named == name : lowerCase(named) == lowerCase(name);
    }
};

NamedEntry entryOf(const Recipe& level, NamedList list, size_t entry) {
    if (list == NamedList::Layers)
        return {"layers", {"avoid"}, "layer", level.layers.at(entry).name};
    if (list == NamedList::Shapes)
        return {"shapes", {"near", "blockers"}, "shape", level.shapes.at(entry).name};
    return {"noises", {"noise"}, "name", level.noises.at(entry).name};
}

/// Gives `newName`, which is JSON, to the rules in the text that name `entry`. Without one it removes them.
void redirect(TextEditor& editor, const NamedEntry& entry, const std::optional<std::string>& newName) {
    const auto redirectRule = [&](const KeyPath& keys, const Json& rule) {
        if (!entry.isNamedBy(rule))
            return;
        if (newName)
            editor.set(keys / entry.key, *newName);
        else if (std::holds_alternative<size_t>(keys.back()))
            editor.remove(keys);
        else // without the key, a layer would inherit one
            editor.set(keys, "null");
    };
    const auto redirectIn = [&](const KeyPath& keys, const Json& holder) {
        for (const std::string& key : entry.rules) {
            const Json rules = holder.value(key, Json());
            redirectRule(keys / key, rules);
            for (size_t index = rules.is_array() ? rules.size() : 0; index-- > 0;)
                redirectRule(keys / key / index, rules[index]);
        }
    };
    const Json level = editor.expanded();
    redirectIn({}, level);
    redirectIn({"defaults"}, level.value("defaults", Json::object()));
    const Json layers = level.value("layers", Json::array());
    for (size_t layer = 0; layer < layers.size(); ++layer)
        redirectIn({"layers", layer}, layers[layer]);
}

} // namespace

std::string editRecipe(std::string_view text, const Path& path, std::span<const ValueEdit> edits) {
    TextEditor editor(text, path);
    for (const auto& [keys, json] : edits)
        if (keys.size() > 3 && keys[0] == KeyPath::value_type("layers") && keys[1].index() == 1 && keys[2].index() == 0)
            own(editor, path, std::get<size_t>(keys[1]), std::get<std::string>(keys[2]));
    for (const auto& [keys, json] : edits) {
        if (json)
            editor.set(keys, *json);
        else
            editor.remove(keys);
    }
    return checked(editor, path);
}

std::string setRecipeValue(std::string_view text, const Path& path, const KeyPath& keys, std::string_view json) {
    return editRecipe(text, path, std::array{ValueEdit{keys, std::string(json)}});
}

std::string addRecipeLayer(std::string_view text, const Path& path, std::string_view species) {
    const Recipe level = parseRecipe(text, path);
    const std::string stem = toUtf8(pathFromUtf8(species).stem());
    const std::string name = unusedName(level, stem.empty() ? LayerRecipe().name : stem);
    TextEditor editor(text, path);
    editor.stateFirstLayer();
    editor.set({"layers", level.layers.size()},
               fmt::format(R"({{ "name": {}{} }})", name,
                           species.empty() ? "" : R"(, "species": )" + recipe::jsonString(species)));
    return checked(editor, path);
}

std::string duplicateRecipeLayer(std::string_view text, const Path& path, size_t layer) {
    const Recipe level = parseRecipe(text, path);
    const std::string name = unusedName(level, level.layers.at(layer).name);
    const KeyPath copy{"layers", level.layers.size()};
    TextEditor editor(text, path);
    editor.stateFirstLayer();
    editor.set(copy, editor.typedAt({"layers", layer}).value_or("{}"));
    editor.set(copy / "name", name);
    return checked(editor, path);
}

std::string renameRecipeEntry(std::string_view text, const Path& path, NamedList list, size_t entry,
                              std::optional<std::string_view> name) {
    const Recipe level = parseRecipe(text, path);
    if (list == NamedList::Layers && !name && level.layers.size() == 1)
        throw Error("recipe-last-layer", toUtf8(path) + ": a recipe needs at least one layer",
                    "Add another layer before you delete this one.");
    const NamedEntry named = entryOf(level, list, entry);
    const std::optional<std::string> json = name ? std::optional(recipe::jsonString(*name)) : std::nullopt;

    TextEditor editor(text, path);
    for (size_t index = 0; index < level.layers.size(); ++index) // a species file is not ours to change
        if (const LayerRecipe& layer = level.layers[index];
            list == NamedList::Layers && !layer.species.empty() &&
            std::ranges::count(layer.avoid, named.name, &Avoid::layer) > 0)
            own(editor, path, index, "avoid");
    redirect(editor, named, json);
    if (json)
        editor.set({named.list, entry, "name"}, *json);
    else
        editor.remove({named.list, entry});
    return checked(editor, path);
}

std::string groundText(const Ground& ground, const Path& path) {
    return recipe::inlineText(recipe::groundForm().write(ground, path.parent_path()));
}

std::string fileText(const Path& file, const Path& path) {
    return recipe::file().write(file, path.parent_path()).dump();
}

} // namespace grassbake
