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

/// The index, if `path` leads to an item of the recipe's list `table`.
std::optional<size_t> itemOf(std::string_view table, const KeyPath& path) {
    return path.size() == 2 && std::get<std::string>(path[0]) == table ? std::optional(std::get<size_t>(path[1]))
                                                                       : std::nullopt;
}

} // namespace

KeyPath operator/(KeyPath path, KeyPath::value_type step) {
    path.push_back(std::move(step));
    return path;
}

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
    const KeyPath owner = edited.key == "name" ? parentOf(edited.path) : KeyPath();
    if (!session_.isEditable())
        tryLook(edited);
    else if (const auto layer = itemOf("layers", owner))
        session_.renameLayer(*layer, edited.text);
    else if (const auto shape = itemOf("shapes", owner))
        session_.renameShape(*shape, edited.text);
    else if (const auto noise = itemOf("noises", owner))
        renameNoise(*noise, edited.text);
    else
        session_.set(edited.path, jsonOf(edited), stepLabel("Change", edited.path));
}

void Settings::tryLook(const Setting& edited) {
    const LookField& field = *std::ranges::find(lookFields(), edited.key, &LookField::name);
    Look look{};
    std::ranges::transform(edited.numbers, field.in(look).begin(),
                           [](double wide) { return static_cast<float>(wide); });
    session_.setLook(std::get<size_t>(edited.path[1]), field, look);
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
    if (const auto shape = itemOf("shapes", setting.path)) {
        session_.deleteShape(*shape);
        return;
    }
    const std::shared_ptr<const Setting> before = root();
    if (const auto noise = itemOf("noises", setting.path))
        for (const KeyPath& use : usesOfNoise(*noise))
            session_.remove(parentOf(use), label);

    const Setting* parent = before->find(parentOf(setting.path));
    const bool isInList = parent != nullptr && parent->kind == ValueKind::List;
    const Setting& gone = isInList && parent->members.size() == 1 ? *parent : setting;
    const bool wouldComeBack = gone.isOptional && (gone.isInherited || !gone.isStated);
    if (wouldComeBack)
        session_.set(gone.path, "null", label);
    else
        session_.remove(gone.path, label);
}

std::vector<KeyPath> Settings::usesOfNoise(size_t index) {
    const std::string name = lowerCase(session_.document().settings().noises.at(index).name);
    std::vector<KeyPath> uses;
    root()->forEach([&](const Setting& each) {
        if (each.table == "noises" && each.isStated && lowerCase(each.text) == name)
            uses.push_back(each.path);
    });
    return uses;
}

void Settings::renameNoise(size_t index, const std::string& name) {
    std::vector<ValueEdit> edits{{{"noises", index, "name"}, quotedText(name)}};
    for (const KeyPath& use : usesOfNoise(index))
        edits.push_back({use, quotedText(name)});
    session_.edit(edits, "Rename noise");
}

} // namespace grassbake::viewer
