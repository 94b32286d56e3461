#include "form.h"

#include "bake/names.h"
#include "base/paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>

namespace grassbake::recipe {
namespace {

using Kind = Value::Kind;

constexpr size_t kLongestShown = 60; ///< bytes of the user's text that a message repeats

/// The keys that lead from `shape` to the nearest object inside it that has the key `name`, or nothing.
std::string homeOf(std::string_view name, const Shape& shape) {
    std::deque<std::pair<const Shape*, std::string>> queue{{&shape, ""}};
    for (; !queue.empty(); queue.pop_front()) {
        const auto& [outer, path] = queue.front();
        const Shape& object = outer->item ? *outer->item : *outer;
        if (object.find(name))
            return path;
        for (const Shape::Key& key : object.keys)
            queue.emplace_back(key.shape.get(), path.empty() ? key.name : path + "." + key.name);
    }
    return "";
}

std::shared_ptr<Shape> plainShape(ValueKind kind, std::string expected, Json schema, NumberRange range = {}) {
    return std::make_shared<Shape>(
        Shape{.expected = std::move(expected), .schema = std::move(schema), .range = range, .kind = kind});
}

/// Whole numbers are written without ".0", and the infinity of an open range is left out.
Json numberJson(double value) {
    if (!std::isfinite(value))
        return nullptr;
    return value == std::floor(value) && std::abs(value) < 1e15 ? Json(static_cast<int64_t>(value)) : Json(value);
}

template <class T>
Json plainJson(const T& value, const std::filesystem::path& /*folder*/) {
    return value;
}

/// Like 50000000, 5e7 and 50000000.0 are whole.
std::optional<uint64_t> wholeNumber(const Value& value) {
    if (value.kind != Kind::Number)
        return std::nullopt;
    const Json parsed = Json::parse(value.text);
    if (parsed.is_number_unsigned())
        return parsed.get<uint64_t>();
    const auto real = parsed.get<double>();
    return real >= 0 && real <= 0x1p53 && real == std::floor(real) ? std::optional(static_cast<uint64_t>(real))
                                                                   : std::nullopt;
}

} // namespace

const Shape::Key* Shape::find(std::string_view name) const {
    const auto found = std::ranges::find(keys, name, &Key::name);
    return found == keys.end() ? nullptr : &*found;
}

Place Place::member(const Value& item) const {
    return {source, item, path.empty() ? item.key : path + "." + item.key};
}

Place Place::item(size_t index) const {
    return {source, value.items[index], fmt::format("{}[{}]", path, index)};
}

Place Place::at(std::string_view key) const {
    const Value* found = value.find(key);
    return found ? member(*found) : *this;
}

void Place::fail(std::string_view cause, std::string remedy) const {
    source.fail(value.begin, "recipe-bad-value", fmt::format("{} {}", path.empty() ? "the recipe" : path, cause),
                std::move(remedy));
}

void Place::refuse(const Shape& shape, std::string remedy) const {
    std::string found = value.text.substr(0, kLongestShown);
    if (is(Kind::String))
        found = jsonString(found);
    else if (is(Kind::List))
        found = fmt::format("a list of {}", value.items.size());
    else if (is(Kind::Object))
        found = "an object";
    if (remedy.empty())
        remedy = fmt::format("Write {}{}.", shape.expected,
                             is(Kind::String) && Json::accept(value.text) ? ", without quotes" : "");
    fail(fmt::format("cannot be {}", found), std::move(remedy));
}

void Place::refuseKey(const Value& member, const Shape& shape) const {
    std::vector<std::string> names;
    for (const Shape::Key& key : shape.keys)
        names.push_back(key.name);
    const std::string home = homeOf(member.key, shape);
    const std::string hint =
        home.empty() ? didYouMean(member.key, names) : fmt::format("Does it belong in \"{}\"? ", home);
    source.fail(member.keyBegin, "recipe-unknown-key", fmt::format("{} is not a known key", this->member(member).path),
                fmt::format("{}The keys here are {}.", hint, fmt::join(names, ", ")));
}

Form<bool> boolean() {
    const auto shape = plainShape(ValueKind::Boolean, "true or false", {{"type", "boolean"}});
    const auto read = [shape](const Place& place, bool& out) {
        if (!place.is(Kind::Boolean))
            place.refuse(*shape);
        out = place.value.text == "true";
    };
    return {shape, read, plainJson<bool>};
}

Form<double> number(double min, double max) {
    const auto shape =
        plainShape(ValueKind::Number, fmt::format("a number from {:g} to {:g}", min, max),
                   {{"type", "number"}, {"minimum", numberJson(min)}, {"maximum", numberJson(max)}}, {min, max});
    const auto read = [=](const Place& place, double& out) {
        if (place.is(Kind::Number))
            out = Json::parse(place.value.text).get<double>();
        if (!place.is(Kind::Number) || out < min || out > max)
            place.refuse(*shape);
    };
    return {shape, read, [](double value, const std::filesystem::path&) { return numberJson(value); }};
}

Form<uint64_t> integer(uint64_t min, uint64_t max) {
    Json schema{{"type", "integer"}, {"minimum", min}};
    if (max != UINT64_MAX)
        schema["maximum"] = max;
    const auto shape = plainShape(ValueKind::WholeNumber, fmt::format("a whole number from {} to {}", min, max), schema,
                                  {static_cast<double>(min), static_cast<double>(max)});
    const auto read = [=](const Place& place, uint64_t& out) {
        const std::optional<uint64_t> whole = wholeNumber(place.value);
        if (!whole || *whole < min || *whole > max)
            place.refuse(*shape);
        out = *whole;
    };
    return {shape, read, plainJson<uint64_t>};
}

Form<std::string> text() {
    return nameAmong("");
}

Form<std::string> nameAmong(std::string table) {
    const auto shape = plainShape(ValueKind::Text, "a name in double quotes", {{"type", "string"}, {"minLength", 1}});
    shape->table = std::move(table);
    const auto read = [shape](const Place& place, std::string& out) {
        if (!place.is(Kind::String) || place.value.text.empty())
            place.refuse(*shape, "Write a name in double quotes.");
        out = place.value.text;
    };
    return {shape, read, [](const std::string& value, const std::filesystem::path&) {
                return value.empty() ? Json() : Json(value);
            }};
}

Form<std::filesystem::path> file() {
    const auto shape = plainShape(ValueKind::File, "a file name", {{"type", "string"}, {"minLength", 1}});
    const auto read = [shape](const Place& place, std::filesystem::path& out) {
        if (!place.is(Kind::String) || place.value.text.empty())
            place.refuse(*shape, "Write a file name in double quotes.");
        std::string name = place.value.text;
        std::ranges::replace(name, '\\', '/');
        out = pathFrom(place.source.path.parent_path(), pathFromUtf8(name));
    };
    const auto write = [](const std::filesystem::path& value, const std::filesystem::path& folder) -> Json {
        if (value.empty())
            return nullptr;
        // Folders are resolved, as ".." leaves a linked folder by its real parent. A linked file keeps its name.
        return withSlashes(normalPath(relativePath(value.parent_path(), folder) / value.filename()));
    };
    return {shape, read, write};
}

Form<size_t> nameFrom(const std::vector<std::string>& names) {
    const auto shape =
        plainShape(ValueKind::Choice, fmt::format("one of \"{}\"", fmt::join(names, "\", \"")), {{"enum", names}});
    shape->choices = names;
    const auto read = [=](const Place& place, size_t& out) {
        if (!place.is(Kind::String))
            place.refuse(*shape);
        out = static_cast<size_t>(std::ranges::find(names, lowerCase(place.value.text)) - names.begin());
        if (out == names.size())
            place.refuse(*shape, fmt::format("{}Write {}.", didYouMean(place.value.text, names), shape->expected));
    };
    return {shape, read, [names](size_t index, const std::filesystem::path&) { return Json(names[index]); }};
}

Form<std::vector<double>> numbers(size_t count, const Form<double>& each, bool uniform) {
    const Json array{{"type", "array"}, {"items", each.shape->schema}, {"minItems", count}, {"maxItems", count}};
    const auto shape = plainShape(each.shape->kind,
                                  fmt::format("{}a list of {} numbers in [ ]", uniform ? "a number, or " : "", count),
                                  uniform ? Json{{"anyOf", {each.shape->schema, array}}} : array, each.shape->range);
    shape->count = count;
    const auto read = [=](const Place& place, std::vector<double>& out) {
        const bool isList = place.is(Kind::List);
        if (isList ? place.value.items.size() != count : !(uniform && place.is(Kind::Number)))
            place.refuse(*shape);
        out.resize(count);
        for (size_t index = 0; index < count; ++index)
            each.read(isList ? place.item(index) : place, out[index]);
    };
    const auto write = [=](const std::vector<double>& values, const std::filesystem::path&) {
        Json items;
        for (const double value : values)
            items.push_back(numberJson(value));
        return uniform && std::ranges::min(values) == std::ranges::max(values) ? items[0] : items;
    };
    return {shape, read, write};
}

void forEachItem(const Place& place, size_t maxItems, const std::function<void(const Place&)>& visit) {
    if (place.is(Kind::List)) {
        if (place.value.items.size() > maxItems)
            place.fail(fmt::format("has {} items", place.value.items.size()), fmt::format("Keep it to {}.", maxItems));
        for (size_t index = 0; index < place.value.items.size(); ++index)
            visit(place.item(index));
    } else if (!place.is(Kind::Null)) {
        visit(place);
    }
}

void forEachKey(const Place& place, const Shape& shape, const std::function<void(size_t, const Place&)>& read) {
    if (!place.is(Kind::Object)) {
        if (shape.shortKey.empty())
            place.refuse(shape);
        read(static_cast<size_t>(shape.find(shape.shortKey) - shape.keys.data()), place);
        return;
    }
    for (const Value& member : place.value.items)
        if (!shape.find(member.key))
            place.refuseKey(member, shape);
    for (size_t index = 0; index < shape.keys.size(); ++index) {
        const Shape::Key& key = shape.keys[index];
        if (const Value* member = place.value.find(key.name))
            read(index, place.member(*member));
        else if (key.required)
            place.fail(fmt::format("has no {}", key.name), fmt::format("Add \"{}\". {}", key.name, key.help));
    }
}

Json objectJson(const Shape& shape, const std::vector<Json>& values) {
    Json members = Json::object();
    for (size_t index = 0; index < values.size(); ++index)
        if (values[index] != shape.keys[index].byDefault)
            members[shape.keys[index].name] = values[index];
    return members.size() == 1 && members.contains(shape.shortKey) ? members.front() : members;
}

} // namespace grassbake::recipe
