#pragma once

#include "app.h"

namespace grassbake::viewer {

/// Everything that Dear ImGui draws in a frame.
void drawPanels(App& app);

/// The tabs on the right: Grass, Scene, View and Stats.
void drawInspector(App& app);

} // namespace grassbake::viewer
