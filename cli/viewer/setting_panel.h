#pragma once

// Panels that are made from the recipe's table of keys, so that a new key needs no code here.

#include "app.h"

namespace grassbake::viewer {

/// A row for a plain value, a card for an object, or one of those for each item of a list.
void drawSetting(App& app, const Setting& setting);

using KeyFilter = std::function<bool(const Setting&)>;

/// The keys of an object that are always shown or have been given a value, and a button that adds the others.
void drawKeys(App& app, const Setting& object, const KeyFilter& accepts = {});

/// "blockers" as "Blocker", for a list or one of its items.
[[nodiscard]] std::string titleOf(const Setting& setting);

// add_menu.cpp. These are the contents of a popup.

/// An entry for each of `keys`, which are lists, or have no value of their own yet.
void drawAddMenu(App& app, std::span<const Setting* const> keys);
/// The ways to make one more of `setting`.
void drawWaysToAdd(App& app, const Setting& setting);
/// A field for a name, and the files from the recipe's folder on. Returns the one picked, as the recipe would name it.
[[nodiscard]] std::optional<std::string> drawFileMenu(const App& app, bool ofSpecies, std::string_view current = "");

} // namespace grassbake::viewer
