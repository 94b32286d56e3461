#pragma once

#include <imgui.h>

namespace grassbake::viewer {

constexpr float kPanelMargin = 0.6F; ///< from the window's edge, in heights of the font

inline const ImVec4 kAccent(0.62F, 0.82F, 0.36F, 1);
inline const ImVec4 kStated(0.98F, 0.80F, 0.42F, 1); ///< the name of a value that the recipe sets
inline const ImVec4 kMuted(0.62F, 0.66F, 0.62F, 1);
inline const ImVec4 kTrouble(1, 0.52F, 0.42F, 1);

/// Sets Dear ImGui's colours, sizes and font. `scale` is in pixels, of which `pixelsPerUnit` make one of its units.
void applyTheme(float scale, float pixelsPerUnit);

} // namespace grassbake::viewer
