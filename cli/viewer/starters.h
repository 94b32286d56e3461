#pragma once

// What a setting is when it has just been added: valid, and in most levels with an effect that can be seen. A key that
// this knows nothing of starts from the table's own defaults.

#include "settings.h"

namespace grassbake::viewer {

/// `wanted`, or with a number added if an item of `list` has that name.
[[nodiscard]] std::string unusedName(const Setting& list, const std::string& wanted);

class Starters {
public:
    /// Both outlive it.
    Starters(const Session& session, const Setting& root) : session_(session), root_(root) {}

    /// What some text may name, where that is known: layers, shapes, noises, a ground's maps or its parts.
    [[nodiscard]] std::vector<std::string> namesFor(const Setting& text) const;

    /// For a number, several numbers, a boolean or a colour.
    [[nodiscard]] std::string valueFor(const Setting& blank) const;

    /// The keys of a blank object that say what it is made from, such as a file or a shape. It takes one of them.
    [[nodiscard]] static std::vector<const Setting*> sourcesOf(const Setting& blank);
    [[nodiscard]] static bool needsSource(const Setting& blank);
    /// With `text` for one of its sources, if there is one.
    [[nodiscard]] std::string objectFor(const Setting& blank, const Setting* source = nullptr,
                                        const std::string& text = "") const;

private:
    [[nodiscard]] const Setting& ownerOf(const Setting& setting) const;
    [[nodiscard]] double numberFor(const Setting& blank) const;
    /// What the `min` and `max` of the rule `key` usually lie within.
    [[nodiscard]] NumberRange usualRange(std::string_view key) const;
    [[nodiscard]] std::string groundRectangle() const;
    [[nodiscard]] bool groundHasUvs() const;

    const Session& session_;
    const Setting& root_;
};

} // namespace grassbake::viewer
