#pragma once

// Small signs that are drawn with lines, since the panels' font may lack them.

#include <imgui.h>

#include <string_view>

namespace grassbake::viewer::widgets {

enum class Icon { Add, Remove, Reset, Open, Folded, Shown, Hidden, Solo };

/// In a square as high as a widget.
void drawIcon(Icon icon, ImVec2 corner, const ImVec4& color);
/// A square button with no frame.
bool iconButton(Icon icon, std::string_view help, bool isOn = false);

} // namespace grassbake::viewer::widgets
