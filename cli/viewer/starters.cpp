#include "starters.h"

#include "base/text.h"

#include <fmt/format.h>

namespace grassbake::viewer {
namespace {

double tenths(double value) {
    return std::round(10 * value) / 10;
}

const Setting* itemCalled(const Setting& list, const std::string& name) {
    const auto found = std::ranges::find(list.members, lowerCase(name),
                                         [](const Setting& item) { return lowerCase(item.textOf("name")); });
    return found == list.members.end() ? nullptr : &*found;
}

/// An item of a table that others know by name, as shapes and noises are.
bool namesItself(const Setting& object) {
    const Setting* name = object.find("name");
    return name != nullptr && name->isRequired;
}

std::optional<size_t> layerOf(const Setting& setting) {
    return setting.path.size() > 2 && setting.path[0] == KeyPath::value_type("layers")
               ? std::optional(std::get<size_t>(setting.path[1]))
               : std::nullopt;
}

} // namespace

std::string unusedName(const Setting& list, const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; itemCalled(list, name) != nullptr; ++number)
        name = fmt::format("{}_{}", wanted, number);
    return name;
}

const Setting& Starters::ownerOf(const Setting& setting) const {
    const Setting* owner = root_.find(std::span(setting.path).first(setting.path.size() - 1));
    return owner != nullptr ? *owner : root_;
}

std::vector<std::string> Starters::namesFor(const Setting& text) const {
    std::vector<std::string> names(text.choices.begin(), text.choices.end());
    if (const Setting* table = root_.find(text.table)) {
        for (size_t index = 0; const Setting& item : table->members)
            if (text.table != "layers" || layerOf(text) != index++)
                names.push_back(item.textOf("name"));
        return names;
    }
    std::set<std::string> known;
    if (text.key == "name" && text.path.size() > 3 && !session_.recipe().ground.empty())
        for (const auto& [name, file] : session_.recipe().ground.front().maps)
            known.insert(name);
    if ((text.key == "include" || text.key == "exclude") && session_.ground())
        for (const Terrain::Part& part : session_.ground()->terrain.parts())
            if (part.source && !part.name.empty())
                known.insert(part.name);
    names.insert(names.end(), known.begin(), known.end());
    return names;
}

NumberRange Starters::usualRange(std::string_view key) const {
    const WorldBox& bounds = session_.bounds();
    return key == "altitude" && !bounds.empty() ? NumberRange{bounds.min.y, bounds.max.y}
                                                : NumberRange{0, key == "slope" ? 20.0 : 6.0};
}

std::string Starters::groundRectangle() const {
    const WorldBox box = session_.bounds().widened(0.01);
    return fmt::format("[{:.2f}, {:.2f}, {:.2f}, {:.2f}]", box.min.x, box.min.z, box.max.x, box.max.z);
}

bool Starters::groundHasUvs() const {
    return std::ranges::all_of(session_.recipe().ground, [](const Ground& ground) {
        return !ground.scene ||
               std::ranges::any_of(ground.scene->meshes, [](const Mesh& mesh) { return mesh.hasUvs(0); });
    });
}

double Starters::numberFor(const Setting& blank) const {
    const Recipe& recipe = session_.document().settings();
    if (const std::optional<size_t> index = layerOf(blank)) {
        const LayerRecipe& layer = recipe.layers.at(*index);
        if (blank.key == "max_slope")
            return layer.slopeLimit();
        if (blank.key == "chunk_size")
            return chunkSideOf(layer, recipe);
        if (blank.key == "tile_side")
            return tileSideToKeep(layer, layer.density);
    }
    if (blank.key != "min" && blank.key != "max")
        return blank.key == "clearance" ? Blocker().clearance : 1;

    // It must not cross the other end.
    const NumberRange usual = usualRange(ownerOf(blank).key);
    const Setting* other = ownerOf(blank).find(blank.key == "min" ? "max" : "min");
    const double middle = tenths((usual.min + usual.max) / 2);
    if (other == nullptr || !other->isSet)
        return middle;
    const double end = other->numbers.front();
    return blank.key == "min" ? std::min(end, tenths((usual.min + end) / 2))
                              : std::max(end, tenths((end + usual.max) / 2));
}

std::string Starters::valueFor(const Setting& blank) const {
    if (blank.kind == ValueKind::Color)
        return R"("#808080")";
    if (blank.key == "rect" || blank.key == "region")
        return groundRectangle();
    Setting filled = blank;
    if (!filled.isSet)
        filled.numbers.assign(blank.count, std::clamp(numberFor(blank), blank.range.min, blank.range.max));
    return jsonOf(filled);
}

std::vector<const Setting*> Starters::sourcesOf(const Setting& blank) {
    std::vector<const Setting*> sources;
    const bool isShape = blank.find("curve") != nullptr;
    for (const Setting& key : blank.members) {
        const bool isText = key.kind == ValueKind::Text && (key.key != "name" || !namesItself(blank));
        if (isText || key.key == "file" || (key.key == "include" && isShape))
            sources.push_back(&key);
    }
    return sources;
}

bool Starters::needsSource(const Setting& blank) {
    return std::ranges::any_of(sourcesOf(blank),
                               [](const Setting* key) { return key->isRequired || key->key == "file"; });
}

std::string Starters::objectFor(const Setting& blank, const Setting* source, const std::string& text) const {
    std::vector<std::string> members;
    if (namesItself(blank)) {
        const std::string wanted = source == nullptr       ? "patches"
                                   : source->key == "file" ? toUtf8(pathFromUtf8(text).stem())
                                                           : text;
        members.push_back(R"("name": )" + quotedText(unusedName(ownerOf(blank), wanted)));
    }
    if (source != nullptr)
        members.push_back(fmt::format(R"("{}": {})", source->key, quotedText(text)));

    const Setting* shape =
        source != nullptr && source->key == "shape" ? itemCalled(*root_.find("shapes"), text) : nullptr;
    const bool isArea = shape != nullptr && shape->find("outline")->isSet;
    const bool isLine = shape != nullptr && shape->find("curve")->isSet;
    const NumberRange usual = usualRange(blank.key);
    if (blank.key == "slope" || blank.key == "altitude" || (blank.key == "near" && !isArea))
        members.push_back(fmt::format(R"("max": {}, "soft": {})", tenths((usual.min + usual.max) / 2),
                                      tenths((usual.max - usual.min) / 5)));
    else if (blank.key == "blockers" && isLine)
        members.emplace_back(R"("margin": 1.5, "soft": 0.5)");
    else if (blank.key == "rows")
        members.emplace_back(R"("spacing": 1)");
    else if (blank.key == "paint")
        members.emplace_back(R"("bare": true)");
    else if (blank.find("rect") != nullptr && !groundHasUvs())
        members.push_back(R"("rect": )" + groundRectangle());
    return members.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(members, ", "));
}

} // namespace grassbake::viewer
