#pragma once

// A Form says once how a value is written in a recipe. Reading, checking, writing and the schema all follow from it.

#include "json_text.h"

#include "recipe/key_ranges.h"

#include <nlohmann/json.hpp>

#include <functional>
#include <memory>
#include <optional>

namespace grassbake::recipe {

using Json = nlohmann::ordered_json;

/// What a Form accepts, without its C++ type.
struct Shape {
    struct Key {
        std::string name;
        std::string help;
        std::shared_ptr<const Shape> shape;
        Json byDefault; ///< null if there is none to show
        bool required = false;
    };

    std::string expected; ///< finishes "must be ..."
    Json schema;          ///< of a plain value
    NumberRange range;    ///< of a number, or of each of several

    std::string title; ///< an object's name in the schema
    std::vector<Key> keys;
    std::string shortKey; ///< a plain value in the object's place is the value of this key

    std::shared_ptr<const Shape> item; ///< of a list, where one item may also stand alone
    size_t maxItems = 0;
    bool nullable = false;

    ValueKind kind = ValueKind::Other; ///< of a plain value
    size_t count = 1;                  ///< of its numbers
    std::vector<std::string> choices;
    std::string table; ///< for a name: the key of the recipe's list in which it is looked up

    [[nodiscard]] const Key* find(std::string_view name) const;
};

/// A value being read, and where it is.
struct Place {
    const Source& source;
    const Value& value;
    std::string path; ///< as in layers[2].look.height

    [[nodiscard]] bool is(Value::Kind kind) const { return value.kind == kind; }
    [[nodiscard]] Place member(const Value& item) const;
    [[nodiscard]] Place item(size_t index) const;
    /// The value of `key`, or this place if there is none.
    [[nodiscard]] Place at(std::string_view key) const;

    [[noreturn]] void fail(std::string_view cause, std::string remedy) const;
    /// Says what was found here and what `shape` expects.
    [[noreturn]] void refuse(const Shape& shape, std::string remedy = "") const;
    [[noreturn]] void refuseKey(const Value& member, const Shape& shape) const;
};

template <class T>
using Read = std::function<void(const Place&, T&)>;

/// Gives null for a value that is left out. `folder` is the recipe's.
template <class T>
using Write = std::function<Json(const T&, const std::filesystem::path& folder)>;

template <class T>
struct Form {
    std::shared_ptr<const Shape> shape;
    Read<T> read;
    Write<T> write;
};

/// One key of an object that stands for a T.
template <class T>
struct Key {
    std::string name;
    std::string help;
    Form<T> form;
    bool required = false;
};

template <class T>
using Keys = std::vector<Key<T>>;

[[nodiscard]] Form<bool> boolean();
[[nodiscard]] Form<double> number(double min, double max);
[[nodiscard]] Form<uint64_t> integer(uint64_t min, uint64_t max);
[[nodiscard]] Form<std::string> text();
/// Text that names an item of the recipe's list `table`, such as "layers". Reading does not look it up.
[[nodiscard]] Form<std::string> nameAmong(std::string table);
/// Relative to the recipe's folder, with either kind of slash.
[[nodiscard]] Form<std::filesystem::path> file();
/// An index into `names`, which may be typed in any letter case.
[[nodiscard]] Form<size_t> nameFrom(const std::vector<std::string>& names);
/// A list of `count` values of `each`. With `uniform`, one value may stand for them all.
[[nodiscard]] Form<std::vector<double>> numbers(size_t count, const Form<double>& each, bool uniform);

/// A form for T that is written as `form` is.
template <class T, class Written, class From, class To>
Form<T> converted(const Form<Written>& form, From fromWritten, To toWritten) {
    return {form.shape,
            [=](const Place& place, T& out) {
                Written written{};
                form.read(place, written);
                out = fromWritten(written);
            },
            [=](const T& value, const std::filesystem::path& folder) { return form.write(toWritten(value), folder); }};
}

/// `form`, and then `check`, which may refuse or complete the value.
template <class T, class Check>
Form<T> checked(Form<T> form, Check check) {
    form.read = [read = form.read, check](const Place& place, T& out) {
        read(place, out);
        check(place, out);
    };
    return form;
}

/// An enumeration whose values have `names`, in order.
template <class Enum>
Form<Enum> choice(const std::vector<std::string>& names) {
    return converted<Enum>(
        nameFrom(names), [](size_t index) { return static_cast<Enum>(index); },
        [](Enum value) { return static_cast<size_t>(value); });
}

/// A fresh value, or null for none.
template <class T>
Form<std::optional<T>> optional(const Form<T>& form) {
    auto shape = std::make_shared<Shape>(*form.shape);
    shape->nullable = true;
    return {shape,
            [=](const Place& place, std::optional<T>& out) {
                out.reset();
                if (!place.is(Value::Kind::Null))
                    form.read(place, out.emplace(T{}));
            },
            [=](const std::optional<T>& value, const std::filesystem::path& folder) {
                return value ? form.write(*value, folder) : Json();
            }};
}

/// Calls `visit` for each item of a list, or for a value that stands alone. Null is an empty list.
void forEachItem(const Place& place, size_t maxItems, const std::function<void(const Place&)>& visit);

template <class T>
Form<std::vector<T>> list(const Form<T>& form, size_t maxItems) {
    return {std::make_shared<Shape>(Shape{.item = form.shape, .maxItems = maxItems, .nullable = true}),
            [=](const Place& place, std::vector<T>& out) {
                out.clear();
                forEachItem(place, maxItems, [&](const Place& item) { form.read(item, out.emplace_back()); });
            },
            [=](const std::vector<T>& values, const std::filesystem::path& folder) {
                Json items;
                for (const T& value : values)
                    items.push_back(form.write(value, folder));
                return values.size() == 1 ? items[0] : items;
            }};
}

/// `form` as a way to read and write one member of an Owner.
template <class Owner, class T>
Form<Owner> throughMember(T Owner::*member, const Form<T>& form) {
    return {form.shape, [=](const Place& place, Owner& owner) { form.read(place, owner.*member); },
            [=](const Owner& owner, const std::filesystem::path& folder) { return form.write(owner.*member, folder); }};
}

template <class Owner, class T>
Key<Owner> key(std::string name, T Owner::*member, const Form<T>& form, std::string help) {
    return {std::move(name), std::move(help), throughMember(member, form)};
}

template <class T>
Key<T> required(Key<T> key) {
    key.required = true;
    return key;
}

/// The keys of a member, to be written beside its owner's.
template <class Owner, class T>
Keys<Owner> keysOf(T Owner::*member, const Keys<T>& keys) {
    Keys<Owner> lifted;
    for (const Key<T>& each : keys)
        lifted.push_back({each.name, each.help, throughMember(member, each.form), each.required});
    return lifted;
}

template <class T>
Keys<T> operator+(Keys<T> first, const Keys<T>& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Calls read(index into shape.keys, its value) for the keys present, in the shape's order. Refuses any others.
void forEachKey(const Place& place, const Shape& shape, const std::function<void(size_t, const Place&)>& read);

/// An object of those `values` (one for each of shape.keys) that are not the defaults, in its short form if it has one.
[[nodiscard]] Json objectJson(const Shape& shape, const std::vector<Json>& values);

/// Reading changes only the members whose keys are present. `defaults` is for the schema and for writing.
template <class T>
Form<T> object(const std::string& title, const Keys<T>& keys, const std::string& shortKey = "",
               const T& defaults = {}) {
    auto shape = std::make_shared<Shape>(Shape{.title = title, .shortKey = shortKey});
    for (const Key<T>& each : keys)
        shape->keys.push_back({each.name, each.help, each.form.shape, each.form.write(defaults, {}), each.required});
    shape->expected = shortKey.empty() ? "an object in { }" : shape->find(shortKey)->shape->expected + " or an object";

    const auto shared = std::make_shared<const Keys<T>>(keys); // forms are copied as they nest
    return {shape,
            [=](const Place& place, T& out) {
                forEachKey(place, *shape, [&](size_t index, const Place& at) { (*shared)[index].form.read(at, out); });
            },
            [=](const T& value, const std::filesystem::path& folder) {
                std::vector<Json> values;
                for (const Key<T>& each : *shared)
                    values.push_back(each.form.write(value, folder));
                return objectJson(*shape, values);
            }};
}

} // namespace grassbake::recipe
