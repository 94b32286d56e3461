#pragma once

#include "form.h"

#include "recipe/recipe_edit.h"

namespace grassbake::recipe {

/// On one line, spaced as people type it.
[[nodiscard]] std::string inlineText(const Json& json);

/// Changes values in a recipe's text, as ValueEdit describes. It knows the keys' short forms, but not what they mean.
class TextEditor {
public:
    TextEditor(std::string_view text, std::filesystem::path path) : text_(text), path_(std::move(path)) {}

    void set(const KeyPath& keys, std::string_view json);
    void remove(const KeyPath& keys);
    /// Writes out the one layer that a recipe without "layers" has, so that others can follow it.
    void stateFirstLayer();

    [[nodiscard]] const std::string& text() const { return text_; }
    /// The value at `keys` as it was typed, if there is one.
    [[nodiscard]] std::optional<std::string> typedAt(const KeyPath& keys) const;
    /// The whole recipe without short forms: each list is a list, and each object an object.
    [[nodiscard]] Json expanded() const;

private:
    using Steps = std::span<const KeyPath::value_type>;

    [[noreturn]] void refuse() const;
    /// `json` inside the new lists and objects that `steps` lead through.
    [[nodiscard]] std::string nested(Steps steps, std::string_view json) const;
    void replace(const Value& value, std::string_view json);
    void wrap(const Value& value, const KeyPath::value_type& step);
    void append(const Value& parent, const std::string& item, const std::string& unit);
    void spreadEntries(const std::string& key);
    void erase(const Value& parent, const Value& item);
    /// False if it expanded a short form instead, after which the text must be parsed anew.
    bool setOrExpand(Steps steps, std::string_view json);

    std::string text_;
    std::filesystem::path path_;
};

} // namespace grassbake::recipe
