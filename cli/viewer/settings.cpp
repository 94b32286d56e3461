#include "settings.h"

#include "base/text.h"

#include <fmt/format.h>

namespace grassbake::viewer {
namespace {

/// As in "Change rows spacing".
std::string stepLabel(std::string_view verb, const KeyPath& path) {
    std::string label(verb);
    for (const KeyPath::value_type& step : path)
        if (const auto* key = std::get_if<std::string>(&step); key != nullptr && *key != "layers" && *key != "look")
            label += " " + *key;
    std::ranges::replace(label, '_', ' ');
    return label;
}

KeyPath parentOf(const KeyPath& path) {
    return {path.begin(), path.end() - 1};
}

/// An item of one of the lists that rules know by name.
struct NamedEntry {
    NamedList list;
    size_t index;
};

std::optional<NamedEntry> entryAt(const KeyPath& path) {
    for (const auto& [key, list] :
         {std::pair("layers", NamedList::Layers), {"shapes", NamedList::Shapes}, {"noises", NamedList::Noises}})
        if (path.size() == 2 && std::get<std::string>(path[0]) == key)
            return NamedEntry{list, std::get<size_t>(path[1])};
    return std::nullopt;
}

} // namespace

std::string jsonOf(const Setting& setting) {
    switch (setting.kind) {
    case ValueKind::Boolean: return setting.numbers.front() != 0 ? "true" : "false";
    case ValueKind::Number:
    case ValueKind::WholeNumber:
    case ValueKind::PowerOfTwo:
        return setting.count == 1 ? fmt::format("{}", setting.numbers.front())
                                  : fmt::format("[{}]", fmt::join(setting.numbers, ", "));
    case ValueKind::Other: return setting.text;
    default: return quotedText(setting.text);
    }
}

std::shared_ptr<const Setting> Settings::root() {
    const std::string& text = session_.document().text();
    if (session_.isEditable() && (read_.first != text || read_.second != session_.loads())) {
        read_ = {text, session_.loads()};
        try {
            root_ =
                std::make_shared<Setting>(recipeSettings(text, session_.sources().recipe, session_.recipe().layers));
        } catch (const Error&) { // a species file has just been broken, which the session reports
        }
    }
    return root_;
}

void Settings::change(const Setting& edited) {
    if (!session_.isEditable())
        tryLook(edited);
    else if (const auto entry = entryAt(parentOf(edited.path)); entry && edited.key == "name")
        session_.renameEntry(entry->list, entry->index, edited.text);
    else
        session_.set(edited.path, jsonOf(edited), stepLabel("Change", edited.path));
}

void Settings::tryLook(const Setting& edited) {
    const LookField& field = *std::ranges::find(lookFields(), edited.key, &LookField::name);
    Look look{};
    std::ranges::transform(edited.numbers, field.in(look).begin(),
                           [](double wide) { return static_cast<float>(wide); });
    session_.tryLook(std::get<size_t>(edited.path[1]), field, look);
}

void Settings::add(const Setting& blank, std::string_view json) {
    session_.set(blank.path, json, stepLabel("Add", blank.path));
}

void Settings::reset(const Setting& setting) {
    session_.remove(setting.path, stepLabel("Reset", setting.path));
}

void Settings::remove(const Setting& setting, std::string label) {
    if (label.empty())
        label = stepLabel("Remove", setting.path);
    if (const std::optional<NamedEntry> entry = entryAt(setting.path)) {
        session_.renameEntry(entry->list, entry->index, std::nullopt);
        return;
    }
    const std::shared_ptr<const Setting> before = root();
    const Setting* parent = before->find(parentOf(setting.path));
    const bool isInList = parent != nullptr && parent->kind == ValueKind::List;
    const Setting& gone = isInList && parent->members.size() == 1 ? *parent : setting;
    const bool wouldComeBack = gone.isOptional && (gone.isInherited || !gone.isStated);
    if (wouldComeBack)
        session_.set(gone.path, "null", label);
    else
        session_.remove(gone.path, label);
}

} // namespace grassbake::viewer
