#pragma once

// What the shaders are told of the host's views, shadow maps and occluders.

#include <grassbake/frame.h>

namespace grassbake {

/// Throws Error if the frame's views or shadow maps make no sense.
void checkViews(const Frame& frame);

/// Whether the view is culled by a depth pyramid.
[[nodiscard]] bool occludes(const View& view);
[[nodiscard]] glsl::ViewportState viewportState(const Occluders& occluders);

/// Those that are read for each pixel: the cascades, or the near shadow map, or none.
[[nodiscard]] std::span<const ShadowMap> pixelShadowsOf(const Frame& frame);
void addShadowMaps(glsl::FrameState& state, const Frame& frame);

/// `before` is the view with this index in the last frame, or null. Its capacity and motion are left 0.
[[nodiscard]] glsl::ViewState viewState(const Frame& frame, size_t index, const View* before,
                                        const glsl::FrameState& frameState);

} // namespace grassbake
