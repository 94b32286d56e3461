#include "text_editor.h"

#include "keys.h"

#include <fmt/format.h>

namespace grassbake::recipe {
namespace {

using Kind = Value::Kind;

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

/// Of what `step` leads to. Within a plain value, such as a list of points, all is plain.
const Shape& shapeAfter(const Shape& shape, const KeyPath::value_type& step) {
    static const Shape kPlain{};
    if (const auto* name = std::get_if<std::string>(&step))
        return shape.find(*name) != nullptr ? *shape.find(*name)->shape : kPlain;
    return shape.item ? *shape.item : kPlain;
}

/// What `step` leads to, or null. That is `value` itself where it is a short form.
const Value* valueAfter(const Value& value, const Shape& shape, const KeyPath::value_type& step) {
    if (value.kind == Kind::Null)
        return nullptr;
    if (const auto* name = std::get_if<std::string>(&step))
        return value.kind != Kind::Object && *name == shape.shortKey ? &value : value.find(*name);
    const size_t index = std::get<size_t>(step);
    if (value.kind == Kind::List)
        return index < value.items.size() ? &value.items[index] : nullptr;
    return shape.item && index == 0 ? &value : nullptr;
}

/// The value at `keys`, which may be null, and the one before it on the way.
std::pair<const Value*, const Value*> locate(const Value& root, const KeyPath& keys) {
    const Value* parent = nullptr;
    const Value* value = &root;
    const Shape* shape = levelForm().shape.get();
    for (auto step = keys.begin(); step != keys.end() && value != nullptr; ++step) {
        parent = std::exchange(value, valueAfter(*value, *shape, *step));
        shape = &shapeAfter(*shape, *step);
    }
    return {value, parent};
}

Json expand(const Value& value, const Shape& shape) {
    if (value.kind == Kind::Null)
        return shape.item ? Json::array() : Json();
    if (shape.item && value.kind != Kind::List)
        return Json::array({expand(value, *shape.item)});
    if (!shape.shortKey.empty() && value.kind != Kind::Object)
        return Json::object({{shape.shortKey, expand(value, shapeAfter(shape, shape.shortKey))}});
    if (value.kind != Kind::List && value.kind != Kind::Object)
        return value.kind == Kind::String ? Json(value.text) : Json::parse(value.text);
    Json json = value.kind == Kind::List ? Json::array() : Json::object();
    for (const Value& item : value.items) {
        if (value.kind == Kind::List)
            json.push_back(expand(item, shapeAfter(shape, size_t{0})));
        else
            json[item.key] = expand(item, shapeAfter(shape, item.key));
    }
    return json;
}

} // namespace

std::string inlineText(const Json& json) {
    if (!json.is_structured() || json.empty())
        return json.dump();
    std::vector<std::string> items;
    for (const auto& [name, item] : json.items())
        items.push_back((json.is_object() ? jsonString(name) + ": " : "") + inlineText(item));
    return json.is_object() ? fmt::format("{{ {} }}", fmt::join(items, ", "))
                            : fmt::format("[{}]", fmt::join(items, ", "));
}

void TextEditor::set(const KeyPath& keys, std::string_view json) {
    const bool addsEntry = keys.size() == 2 && std::holds_alternative<size_t>(keys[1]) && !typedAt(keys);
    while (!setOrExpand(keys, json)) {
    }
    if (addsEntry)
        spreadEntries(std::get<std::string>(keys[0]));
}

void TextEditor::remove(const KeyPath& keys) {
    const Value root = parseJson({text_, path_});
    const auto [value, parent] = locate(root, keys);
    if (parent == nullptr)
        refuse();
    if (value == parent)
        replace(*value, std::holds_alternative<size_t>(keys.back()) ? "[]" : "{}");
    else if (value != nullptr)
        erase(*parent, *value);
}

void TextEditor::stateFirstLayer() {
    if (const KeyPath first{"layers", 0U}; !typedAt(first))
        set(first, "{}");
}

std::optional<std::string> TextEditor::typedAt(const KeyPath& keys) const {
    const Value root = parseJson({text_, path_});
    const Value* value = locate(root, keys).first;
    return value != nullptr ? std::optional(text_.substr(value->begin, value->end - value->begin)) : std::nullopt;
}

Json TextEditor::expanded() const {
    return expand(parseJson({text_, path_}), *levelForm().shape);
}

void TextEditor::refuse() const {
    throw Error("recipe-no-such-key", toUtf8(path_) + ": the value to change has no place in the recipe",
                "Reload the recipe, and try again.");
}

std::string TextEditor::nested(Steps steps, std::string_view json) const {
    if (steps.empty())
        return std::string(json);
    const std::string inner = nested(steps.subspan(1), json);
    if (const auto* name = std::get_if<std::string>(&steps[0]))
        return fmt::format("{{ {}: {} }}", jsonString(*name), inner);
    if (std::get<size_t>(steps[0]) != 0)
        refuse();
    return fmt::format("[{}]", inner);
}

void TextEditor::replace(const Value& value, std::string_view json) {
    text_.replace(value.begin, value.end - value.begin, json);
}

void TextEditor::wrap(const Value& value, const KeyPath::value_type& step) {
    replace(value, nested({&step, 1}, text_.substr(value.begin, value.end - value.begin)));
}

/// Adds `item` to a list or object, on a line of its own if its neighbour has one. `unit` is one indentation.
void TextEditor::append(const Value& parent, const std::string& item, const std::string& unit) {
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

/// Gives each layer, shape or other entry of a top-level list a line of its own, so that version control can merge
/// them.
void TextEditor::spreadEntries(const std::string& key) {
    const Value root = parseJson({text_, path_});
    const Value& list = *root.find(key);
    const std::optional<std::string> unit = indentAt(text_, list.keyBegin);
    if (!unit || list.items.size() < 2 || list.items[0].kind == Kind::Number ||
        indentAt(text_, list.items.back().begin))
        return;
    const auto breakBefore = [&](size_t offset, const std::string& indent) {
        const size_t blanks = text_.find_last_not_of(" \t", offset - 1) + 1;
        text_.replace(blanks, offset - blanks, lineEndOf(text_) + indent);
    };
    if (!indentAt(text_, list.end - 1))
        breakBefore(list.end - 1, *unit);
    for (size_t index = list.items.size(); index-- > 0;) { // from the end, so that the offsets hold
        const Value& item = list.items[index];
        if (indentAt(text_, item.begin))
            continue;
        for (size_t at = item.end; at-- > item.begin;)
            if (text_[at] == '\n')
                text_.insert(at + 1, *unit);
        breakBefore(item.begin, *unit + *unit);
    }
}

/// An item that has its lines to itself takes them with it, and so the comment at its end too.
void TextEditor::erase(const Value& parent, const Value& item) {
    size_t begin = item.keyBegin;
    size_t end = text_.find_first_not_of(" \t", std::max(item.end, item.afterComma));
    const bool endsLine = text_[end] == '\r' || text_[end] == '\n' || text_.compare(end, 2, "//") == 0;
    if (const auto indent = indentAt(text_, begin); indent && endsLine) {
        begin -= indent->size();
        end = text_.find_first_of("\r\n", end);
        end += text_.compare(end, 2, "\r\n") == 0 ? 2U : 1U;
    } else if (item.afterComma == 0 && !indent) {
        begin = text_.find_last_not_of(" \t", begin - 1) + 1;
        end = item.end;
    }
    text_.erase(begin, end - begin);
    if (item.afterComma == 0 && parent.items.size() > 1)
        text_.erase(parent.items.rbegin()[1].afterComma - 1, 1);
}

bool TextEditor::setOrExpand(Steps steps, std::string_view json) {
    const Value root = parseJson({text_, path_});
    const std::string unit = root.items.empty() ? "" : indentAt(text_, root.items[0].keyBegin).value_or("");
    const Value* value = &root;
    const Shape* shape = levelForm().shape.get();
    for (; !steps.empty() && value->kind != Kind::Null; steps = steps.subspan(1)) {
        if (const Value* next = valueAfter(*value, *shape, steps[0])) {
            value = next;
            shape = &shapeAfter(*shape, steps[0]);
            continue;
        }
        const auto* name = std::get_if<std::string>(&steps[0]);
        const auto* index = std::get_if<size_t>(&steps[0]);
        if (name != nullptr ? value->kind == Kind::Object
                            : value->kind == Kind::List && *index == value->items.size()) {
            append(*value, (name != nullptr ? jsonString(*name) + ": " : "") + nested(steps.subspan(1), json), unit);
            return true;
        }
        if (name != nullptr && !shape->shortKey.empty())
            wrap(*value, shape->shortKey);
        else if (index != nullptr && *index == 1 && shape->item && value->kind != Kind::List)
            wrap(*value, size_t{0});
        else
            refuse();
        return false;
    }
    replace(*value, nested(steps, json));
    return true;
}

} // namespace grassbake::recipe
