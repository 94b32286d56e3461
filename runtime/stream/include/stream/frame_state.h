#pragma once

// From the host's description of a frame, in world doubles, to the shaders' records, in floats from the eye.

#include "stream/wind_scroll.h"

#include <grassbake/cut_cache.h>
#include <grassbake/streamer.h>

namespace grassbake {

/// Throws Error for numbers that would make nonsense of streaming or culling.
void checkFrame(const Focus& focus, const PlainWind& wind, double seconds);
/// Throws checkFrame()'s Error unless `condition` holds, for a renderer's own checks.
void requireOfFrame(bool condition, const char* remedy);

/// `eyeInWind` is from WindScroll, and `presses` is how many states Trail gave.
[[nodiscard]] glsl::MotionState motionState(const PlainWind& wind, glm::dvec3 eyeInWind, double seconds,
                                            size_t presses);
/// Left for the renderer to set, as 0, which means none: the shadow maps, the motion and the start of the page list.
[[nodiscard]] glsl::FrameState frameState(const Conditions& conditions, const Focus& focus, const PlainWind& wind,
                                          const Delivery& resident, const CutCache& cuts);

/// `detailScale` is from DetailFitter. In a layer of plants it is the state of one of them, whose kind is left 0.
[[nodiscard]] glsl::LayerState layerState(const Focus& focus, const LayerInfo& layer, const Look& look,
                                          float detailScale, size_t plant = 0);
/// One for each of the delivery's layers. It may be a few frames old, but a look that `streamer` has been given since
/// takes effect at once, as does closing a tile.
[[nodiscard]] std::vector<glsl::LayerState> layerStates(const Focus& focus, const Delivery& resident,
                                                        const Streamer& streamer, float detailScale);

/// `toClip` gives depths from 0 to 1. Unless it `culls`, everything is inside it.
[[nodiscard]] glsl::EyeState eyeState(const glm::mat4& toClip, bool culls);
/// Narrows the sun's view to what can cast a shadow within `margin` metres of what `camera` sees.
void keepCastersInto(const glsl::EyeState& camera, glm::vec3 toSun, float margin, glsl::EyeState& sun);

} // namespace grassbake
