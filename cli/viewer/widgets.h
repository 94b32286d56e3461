#pragma once

// Dear ImGui as the panels use it. Text is never taken for a format, nor for a label with ## in it.

#include "icons.h"
#include "theme.h"

#include <glm/vec3.hpp>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace grassbake::viewer::widgets {

/// In heights of the font, so that layouts follow the display's scale.
[[nodiscard]] float em(float count);

void text(std::string_view text, const ImVec4& color = ImGui::GetStyleColorVec4(ImGuiCol_Text));
void note(std::string_view text);
void heading(std::string_view text);
/// With a button at the right end of its line. Returns whether that was clicked.
bool headingWithButton(std::string_view text, const char* button, std::string_view help = {});
/// As high as what `draw` draws, or if that is over `tallest` or runs off the window, scrolling.
void scrolling(const char* id, const std::function<void()>& draw, float tallest = FLT_MAX);
/// Shows `text` while the last widget is hovered.
void tooltip(std::string_view text);
/// A label on the left, and a value on the right.
void row(std::string_view label, std::string_view value);
/// A label on the left of a line. The next widget fills the rest. With an icon, which stands between the two, it
/// returns whether that was clicked.
bool label(std::string_view text, std::string_view help = {},
           const ImVec4& color = ImGui::GetStyleColorVec4(ImGuiCol_Text), std::optional<Icon> icon = {},
           std::string_view iconHelp = {});
/// Draws on the last widget, `indent` pixels from its left, and no further than its right.
void caption(std::string_view text, float indent, const ImVec4& color = ImGui::GetStyleColorVec4(ImGuiCol_Text));

/// A row of a list, with any text. `id` tells it from its neighbours.
bool choice(int id, std::string_view name, std::string_view aside, bool selected);
/// A row of a menu or of a drop-down list, with any text.
bool menuItem(std::string_view name, bool selected = false);
/// ImGui::BeginPopup(), for one that `opens` from the last widget.
bool beginPopupHere(const char* id, bool opens);
/// ImGui::BeginMenu(), with any text.
bool beginMenu(std::string_view name);
/// A drop-down list. Returns the name that was picked, if it is another than `current`.
[[nodiscard]] std::optional<std::string> dropDown(std::string_view current, std::span<const std::string> names);
/// Returns the new text once Enter or a click elsewhere has ended the typing.
[[nodiscard]] std::optional<std::string> textField(std::string_view current, const char* hint = "");
/// A bar that folds away what follows it, and leaves room on its right for so many icons. Returns whether it is open.
bool fold(std::string_view title, std::string_view aside, bool startsOpen, int icons = 0);
/// The width of each of `count` widgets that fill the rest of a line.
[[nodiscard]] float shareOfLine(size_t count);
bool toggleButton(const char* label, bool on, float width = 0);
/// With the key that does the same on its right.
bool keyButton(const char* label, std::string_view key, bool on, float width);
/// Dim, and with no frame until it is pointed at.
bool quietButton(const char* label, float width = 0);
bool colorField(glm::vec3& srgb);
bool button(const char* label, bool enabled, float width = 0);

// numbers.cpp. Dragging gives short numbers, and Ctrl+click takes a typed one.

/// A slider where one can span the range, and otherwise a field to drag, by steps that suit the size of the value.
bool number(double& value, double min, double max, bool isWhole = false);
/// With a label. A wide range above 0 is logarithmic.
bool slider(std::string_view name, float& value, float min, float max, std::string_view help = {});
bool slider(std::string_view name, double& value, double min, double max, std::string_view help = {});

/// "tip_color" as "Tip color".
[[nodiscard]] std::string titled(std::string_view key);

} // namespace grassbake::viewer::widgets
