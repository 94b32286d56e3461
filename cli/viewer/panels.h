#pragma once

#include "app.h"

namespace grassbake::viewer {

/// Everything that Dear ImGui draws in a frame.
void drawPanels(App& app);

/// Whether a click at `pointer`, 0..1 across the window, belongs to the panels. Dear ImGui says so only for where the
/// pointer was at the start of a frame, and a pen can move and press within one.
[[nodiscard]] bool panelsTake(glm::dvec2 pointer);

// The parts of drawPanels(). Each but drawMarks() fills a panel.

void drawTools(App& app);
/// The tabs on the right.
void drawInspector(App& app);
void drawLayersTab(App& app);
void drawLevelTab(App& app);
/// The species that a new layer can start from.
void drawGallery(App& app);
/// Brushes, curves and outlines.
void drawMarks(App& app);
/// What each rule makes of the chosen layer at some place.
void drawReasons(const App& app, std::span<const RuleEffect> effects);

// Before version 1.87, Dear ImGui sees only the keys that are down as a frame begins, and so misses a quick tap in a
// slow frame. These two hand it each press in turn. With later versions they do nothing.

/// Call it once, after Dear ImGui has installed its callbacks.
void queueKeysForPanels(GLFWwindow* window);
/// Call it before each frame begins.
void passKeysToPanels();

/// Later versions queue clicks too, and take one press or release a frame.
[[nodiscard]] bool panelsHaveClicksWaiting();

} // namespace grassbake::viewer
