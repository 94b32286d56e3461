#include "recipe/recipe_edit.h"

#include "keys.h"
#include "values.h"

#include "recipe/recipe_file.h"

#include <fmt/format.h>

#include <span>

namespace grassbake {
namespace recipe {
namespace {

using Steps = std::span<const KeyPath::value_type>;

/// On one line, spaced as people type it.
std::string inlineText(const Json& json) {
    if (!json.is_structured() || json.empty())
        return json.dump();
    std::vector<std::string> items;
    for (const auto& [name, item] : json.items())
        items.push_back((json.is_object() ? jsonString(name) + ": " : "") + inlineText(item));
    return json.is_object() ? fmt::format("{{ {} }}", fmt::join(items, ", "))
                            : fmt::format("[{}]", fmt::join(items, ", "));
}

/// The blanks before `offset`, if nothing else is before it on its line.
std::optional<std::string> indentAt(const std::string& text, size_t offset) {
    const size_t before = text.find_last_not_of(" \t", offset - 1);
    if (text[before] != '\n' && text[before] != '\r')
        return std::nullopt;
    return text.substr(before + 1, offset - before - 1);
}

std::string lineEndOf(const std::string& text) {
    const size_t first = text.find_first_of("\r\n");
    return text.substr(first, text.compare(first, 2, "\r\n") == 0 ? 2 : 1);
}

class Editor {
public:
    Editor(std::string_view text, std::filesystem::path path) : text_(text), path_(std::move(path)) {}

    /// With `keepOld`, only if nothing is there yet.
    void set(Steps steps, std::string_view json, bool keepOld = false) {
        while (!setOrExpand(steps, json, keepOld)) {
        }
    }

    /// Copies a setting that `layer` takes from the defaults or its species into the layer, so that part of it can be
    /// changed.
    void own(size_t layer, const std::string& name) {
        Recipe recipe = parseRecipe(text_, path_);
        if (layer >= recipe.layers.size() || name == "look") // looks merge by themselves
            return;
        recipe.layers[layer].species.clear();
        const Json settings = layerForm().write(recipe.layers[layer], path_.parent_path());
        if (settings.contains(name))
            set(KeyPath{"layers", layer, name}, inlineText(settings[name]), true);
    }

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    [[noreturn]] void refuse() const {
        throw Error("recipe-no-such-key", toUtf8(path_) + ": the value to change has no place in the recipe",
                    "Reload the recipe, and try again.");
    }

    /// `json` inside the new lists and objects that `steps` lead through.
    [[nodiscard]] std::string nested(Steps steps, std::string_view json) const {
        if (steps.empty())
            return std::string(json);
        const std::string inner = nested(steps.subspan(1), json);
        if (const auto* name = std::get_if<std::string>(&steps[0]))
            return fmt::format("{{ {}: {} }}", jsonString(*name), inner);
        if (std::get<size_t>(steps[0]) != 0)
            refuse();
        return fmt::format("[{}]", inner);
    }

    void replace(const Value& value, std::string_view json) {
        text_.replace(value.begin, value.end - value.begin, json);
    }

    void wrap(const Value& value, const KeyPath::value_type& step) {
        replace(value, nested({&step, 1}, text_.substr(value.begin, value.end - value.begin)));
    }

    /// Adds `item` to a list or object, on a line of its own if its neighbour has one. `unit` is one indentation.
    void append(const Value& parent, const std::string& item, const std::string& unit) {
        const size_t closer = parent.end - 1;
        const size_t afterComments = text_.find_last_not_of(" \t\r\n", closer - 1) + 1;
        if (parent.items.empty()) {
            const char* space = parent.kind == Value::Kind::Object ? " " : "";
            if (const auto indent = indentAt(text_, closer))
                text_.insert(afterComments, lineEndOf(text_) + *indent + unit + item);
            else
                text_.replace(afterComments, closer - afterComments, space + item + space);
            return;
        }
        const Value& last = parent.items.back();
        const auto indent = indentAt(text_, last.keyBegin);
        if (indent)
            text_.insert(afterComments, lineEndOf(text_) + *indent + item + (last.afterComma != 0 ? "," : ""));
        if (!indent || last.afterComma == 0)
            text_.insert(last.end, indent ? "," : ", " + item);
    }

    /// False if it expanded a short form instead, after which the text must be parsed anew.
    bool setOrExpand(Steps steps, std::string_view json, bool keepOld) {
        const Value root = parseJson({text_, path_});
        const std::string unit = root.items.empty() ? "" : indentAt(text_, root.items[0].keyBegin).value_or("");
        const Value* value = &root;
        const Shape* shape = levelForm().shape.get();
        for (; !steps.empty() && value->kind != Value::Kind::Null; steps = steps.subspan(1)) {
            if (const auto* index = std::get_if<size_t>(&steps[0])) {
                const bool alone = value->kind != Value::Kind::List;
                if (!shape->item || *index > (alone ? 1 : value->items.size()))
                    refuse();
                if (alone && *index == 1) {
                    wrap(*value, size_t{0});
                    return false;
                }
                if (!alone && *index == value->items.size()) {
                    append(*value, nested(steps.subspan(1), json), unit);
                    return true;
                }
                value = alone ? value : &value->items[*index];
                shape = shape->item.get();
                continue;
            }
            const auto& name = std::get<std::string>(steps[0]);
            if (value->kind != Value::Kind::Object) {
                if (shape->shortKey.empty())
                    refuse();
                if (name != shape->shortKey) {
                    wrap(*value, shape->shortKey);
                    return false;
                }
            } else if (const Value* member = value->find(name)) {
                value = member;
            } else {
                append(*value, jsonString(name) + ": " + nested(steps.subspan(1), json), unit);
                return true;
            }
            const Shape::Key* key = shape->find(name);
            shape = key ? key->shape.get() : &kPlain;
        }
        if (!keepOld)
            replace(*value, nested(steps, json));
        return true;
    }

    static inline const Shape kPlain{};

    std::string text_;
    std::filesystem::path path_;
};

} // namespace
} // namespace recipe

std::string setRecipeValue(std::string_view text, const std::filesystem::path& path, const KeyPath& keys,
                           std::string_view json) {
    recipe::Editor editor(text, path);
    if (keys.size() > 3 && keys[0] == KeyPath::value_type("layers") && keys[1].index() == 1 && keys[2].index() == 0)
        editor.own(std::get<size_t>(keys[1]), std::get<std::string>(keys[2]));
    editor.set(keys, json);
    static_cast<void>(parseRecipe(editor.text(), path));
    return editor.text();
}

std::string setLookField(std::string_view text, const std::filesystem::path& path, size_t layer, const LookField& field,
                         const Look& look) {
    return setRecipeValue(text, path, {"layers", layer, "look", std::string(field.name)},
                          recipe::inlineText(recipe::lookField(field).write(look, {})));
}

std::string addVisibilityMap(std::string_view text, const std::filesystem::path& path, size_t layer,
                             const MapLookup& map) {
    KeyPath keys{"layers", layer, "visibility"};
    if (const size_t count = parseRecipe(text, path).layers.at(layer).visibility.size(); count > 0)
        keys.emplace_back(count);
    return setRecipeValue(text, path, keys, mapText(map, path));
}

std::string groundText(const Ground& ground, const std::filesystem::path& path) {
    return recipe::inlineText(recipe::groundForm().write(ground, path.parent_path()));
}

std::string mapText(const MapLookup& map, const std::filesystem::path& path) {
    return recipe::inlineText(recipe::mapForm().write(map, path.parent_path()));
}

std::string fileText(const std::filesystem::path& file, const std::filesystem::path& path) {
    return recipe::file().write(file, path.parent_path()).dump();
}

} // namespace grassbake
