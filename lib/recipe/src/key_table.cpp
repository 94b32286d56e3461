#include "recipe/key_table.h"

#include "keys.h"
#include "values.h"

#include "bake/rules.h"

namespace grassbake {
namespace recipe {
namespace {

Json jsonOfTyped(const Value& value) {
    if (value.kind == Value::Kind::String)
        return value.text;
    if (value.kind != Value::Kind::List && value.kind != Value::Kind::Object)
        return value.kind == Value::Kind::Null ? Json() : Json::parse(value.text);
    Json items = value.kind == Value::Kind::List ? Json::array() : Json::object();
    for (const Value& item : value.items)
        (items.is_array() ? items[items.size()] : items[item.key]) = jsonOfTyped(item);
    return items;
}

void appendNumbersOf(const Json& json, std::vector<double>& numbers) {
    if (json.is_boolean())
        numbers.push_back(json.get<bool>() ? 1 : 0);
    else if (json.is_number())
        numbers.push_back(json.get<double>());
    else if (json.is_array())
        for (const Json& item : json)
            appendNumbersOf(item, numbers);
}

/// A setting that has no value yet, one step inside `parent`.
Setting settingInside(const KeyPath& parent, KeyPath::value_type step, const Shape& shape) {
    const ValueKind kind = shape.item ? ValueKind::List : shape.keys.empty() ? shape.kind : ValueKind::Object;
    Setting setting{.path = parent,
                    .kind = kind,
                    .range = shape.range,
                    .count = shape.count,
                    .choices = shape.choices,
                    .table = shape.table,
                    .shortKey = shape.shortKey,
                    .isOptional = shape.nullable,
                    .shape = &shape};
    setting.path.push_back(std::move(step));
    return setting;
}

Setting nextItemOf(const Setting& list) {
    Setting item = settingInside(list.path, list.members.size(), *list.shape->item);
    item.key = list.key;
    item.help = list.help;
    return item;
}

void fillPlain(Setting& setting, const Json& value) {
    if (setting.kind == ValueKind::Other)
        setting.text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
    else if (value.is_string())
        setting.text = value.get<std::string>();
    appendNumbersOf(value, setting.numbers);
    if (const auto color = parseHexColor(setting.text); color && setting.kind == ValueKind::Color)
        setting.numbers = {color->r, color->g, color->b};
    if (setting.numbers.size() == 1) // it may stand for all of them
        setting.numbers = std::vector(setting.count, setting.numbers.front());
}

/// `written` is what the setting's Form writes, and `typed` what the text has in its place, if anything.
void fillSetting(Setting& setting, const Json& written, const Value* typed) {
    setting.isStated = typed != nullptr;
    const Shape& shape = *setting.shape;
    if (setting.kind == ValueKind::List) {
        const bool typedAsList = typed != nullptr && typed->kind == Value::Kind::List;
        for (const Json& item : written.is_array() || written.is_null() ? written : Json::array({written})) {
            const size_t index = setting.members.size();
            fillSetting(setting.members.emplace_back(nextItemOf(setting)), item,
                        typedAsList ? &typed->items.at(index) : typed);
        }
        setting.isSet = !setting.members.empty();
    } else if (setting.kind != ValueKind::Object) {
        const Json value = typed != nullptr ? jsonOfTyped(*typed) : written;
        setting.isSet = !value.is_null();
        if (setting.isSet)
            fillPlain(setting, value);
    } else if (!written.is_null()) {
        setting.isSet = true;
        const Json members = written.is_object() ? written : Json{{shape.shortKey, written}};
        const bool typedShort = typed != nullptr && typed->kind != Value::Kind::Object;
        for (const Shape::Key& key : shape.keys) {
            Setting& member = setting.members.emplace_back(settingInside(setting.path, key.name, *key.shape));
            member.key = key.name;
            member.help = key.help;
            member.isRequired = key.required;
            member.isDefault = !members.contains(key.name);
            const Value* own = typed != nullptr ? typed->find(key.name) : nullptr;
            fillSetting(member, member.isDefault ? key.byDefault : members[key.name],
                        typedShort && key.name == shape.shortKey ? typed : own);
        }
    }
}

/// Makes `layer` write all of its values, and not only those that differ from its species or its meshes.
void spellOut(LayerRecipe& layer) {
    layer.species.clear();
    for (const LookField& field : lookFields())
        layer.statedLook.insert(field.name);
}

/// Marks the keys of a layer that would have a value if its text, `typed`, had only its species.
void markInherited(Setting& layer, const Level& level, const Source& source, const Value* typed) {
    static const Form<LayerRecipe> kLayer = layerForm();
    const Value* species = typed != nullptr ? typed->find("species") : nullptr;
    LayerRecipe start = species != nullptr ? level.defaultsWithoutSpecies : level.defaults;
    if (species != nullptr)
        kLayer.read({source, {.kind = Value::Kind::Object, .items = {*species}}, ""}, start);
    start.species.clear();
    const Json written = kLayer.write(start, source.path.parent_path());
    for (Setting& member : layer.members)
        member.isInherited = written.contains(member.key);
}

} // namespace
} // namespace recipe

const Setting* Setting::find(std::string_view name) const {
    const auto found = std::ranges::find(members, name, &Setting::key);
    return kind != ValueKind::Object || found == members.end() ? nullptr : &*found;
}

const Setting* Setting::find(std::span<const KeyPath::value_type> keys) const {
    if (keys.empty())
        return this;
    const Setting* member = nullptr;
    if (const auto* name = std::get_if<std::string>(&keys[0]))
        member = find(*name);
    else if (kind == ValueKind::List && std::get<size_t>(keys[0]) < members.size())
        member = &members[std::get<size_t>(keys[0])];
    return member != nullptr ? member->find(keys.subspan(1)) : nullptr;
}

std::string Setting::textOf(std::string_view name) const {
    const Setting* member = find(name);
    return member != nullptr ? member->text : "";
}

void Setting::forEach(const std::function<void(const Setting&)>& visit) const {
    visit(*this);
    for (const Setting& member : members)
        member.forEach(visit);
}

Setting Setting::blank() const {
    Setting added = kind == ValueKind::List ? recipe::nextItemOf(*this) : *this;
    if (added.kind == ValueKind::Object && !added.isSet)
        recipe::fillSetting(added, recipe::Json::object(), nullptr);
    return added;
}

Setting recipeSettings(std::string_view text, const std::filesystem::path& path, std::span<const LayerRecipe> loaded) {
    using namespace recipe;
    Level level;
    const Source source{text, path, &level.recipe};
    const Value typed = parseJson(source);
    levelForm().read({source, typed, ""}, level);

    Level shown = level;
    spellOut(shown.defaults);
    for (LayerRecipe& layer : shown.recipe.layers) {
        const auto twin = std::ranges::find(loaded, layer.name, &LayerRecipe::name);
        if (twin != loaded.end() && !layer.meshes.empty() && !layer.statedLook.contains("height"))
            layer.look.height = twin->look.height;
        spellOut(layer);
    }
    forEachShapeRule(shown.recipe, [](auto& rule, const LayerRecipe* /*layer*/) {
        if (!rule.shape.name.empty()) // the rest is shown with the named shape
            rule.shape = {.name = rule.shape.name};
    });

    Setting root{.kind = ValueKind::Object, .shape = levelForm().shape.get()};
    fillSetting(root, levelForm().write(shown, path.parent_path()), &typed);
    const Value* typedLayers = typed.find("layers");
    const bool typedAsList = typedLayers != nullptr && typedLayers->kind == Value::Kind::List;
    for (size_t index = 0; Setting & layer : std::ranges::find(root.members, "layers", &Setting::key)->members)
        markInherited(layer, level, source, typedAsList ? &typedLayers->items[index++] : typedLayers);
    return root;
}

Setting lookSettings(const Look& look, size_t layer) {
    using namespace recipe;
    Json written;
    for (const LookField& field : lookFields())
        written[std::string(field.name)] = lookField(field).write(look, {});
    const Shape& shape = *levelForm().shape->find("layers")->shape->item->find("look")->shape;
    Setting setting = settingInside({"layers", layer}, "look", shape);
    fillSetting(setting, written, nullptr);
    return setting;
}

std::string quotedText(std::string_view text) {
    return recipe::jsonString(text);
}

} // namespace grassbake
