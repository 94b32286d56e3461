#include "views.h"

#include "stream/frame_state.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/matrix_access.hpp>

namespace grassbake {
namespace {

float biasOf(const ShadowMap& map) {
    return map.depth == VK_NULL_HANDLE ? 0 : std::max(map.bias, 1e-6F);
}

glsl::ViewportState viewportState(const std::optional<VkViewport>& given, bool nearerIsGreater) {
    const VkViewport viewport = given.value_or(VkViewport{.maxDepth = 1});
    return {.corner = {viewport.x, viewport.y},
            .size = {viewport.width, viewport.height},
            .minDepth = viewport.minDepth,
            .depthRange = viewport.maxDepth - viewport.minDepth,
            .nearSign = nearerIsGreater ? 1.0F : -1.0F};
}

/// From a position to 0..1 across the map and through its depth, moved toward the sun by the bias.
glm::dmat4 toPlaceIn(const ShadowMap& map, glm::vec3 toSun) {
    const glm::dmat4 fromClip = glm::scale(glm::translate(glm::dmat4(1), {0.5, 0.5, 0}), {0.5, 0.5, 1});
    return glm::translate(fromClip * glm::dmat4(map.toClip), glm::dvec3(toSun * biasOf(map)));
}

glsl::ShadowState shadowState(const ShadowMap& map, glm::vec3 toSun, const glm::dmat4& toPosition = glm::dmat4(1)) {
    const bool flipsDepth = map.viewport && map.viewport->maxDepth < map.viewport->minDepth;
    return {toPlaceIn(map, toSun) * toPosition,
            viewportState(map.viewport, ((map.toClip * glm::vec4(toSun, 0)).z > 0) != flipsDepth)};
}

/// With one eye, both are that one's.
glm::mat4 toClipOf(const View& view, uint32_t eye) {
    return eye > 0 && view.secondEye ? view.secondEye->toClip : view.toClip;
}

void makeShadowView(glsl::ViewState& state, const ShadowView& shadow, const Frame& frame, glm::vec3 toSun) {
    constexpr float kFilterTexels = 8;
    const auto across = [&](int row) { return 2 / glm::length(glm::vec3(glm::row(state.eyes[0].toClip, row))); };
    state.isShadow = true;
    state.coarseness = frame.detail.shadowCoarseness;
    state.texel = std::min(across(0), across(1)) / static_cast<float>(shadow.texels);
    if (!shadow.seenIn)
        return;
    const View& camera = frame.views[*shadow.seenIn];
    state.eyeCount = camera.secondEye ? 2 : 1;
    state.nearSign = camera.secondEye ? 0 : state.nearSign; // there is one depth pyramid
    for (uint32_t eye = 0; eye < state.eyeCount; ++eye)
        keepCastersInto(eyeState(toClipOf(camera, eye), camera.culls), toSun, kFilterTexels * state.texel,
                        state.eyes[eye]);
}

bool isSound(const std::optional<VkViewport>& viewport) {
    return !viewport ||
           (viewport->width >= 1 && std::abs(viewport->height) >= 1 && viewport->minDepth != viewport->maxDepth &&
            std::isfinite(viewport->x + viewport->y + viewport->width + viewport->height + viewport->minDepth +
                          viewport->maxDepth));
}

} // namespace

void checkViews(const Frame& frame) {
    bool viewportsAreSound = isSound(frame.nearShadow.viewport) && isSound(frame.wideShadow.viewport);
    for (const ShadowMap& map : frame.cascades) {
        viewportsAreSound = viewportsAreSound && isSound(map.viewport);
        requireOfFrame(map.depth != VK_NULL_HANDLE && frame.nearShadow.depth == VK_NULL_HANDLE &&
                           frame.cascades.size() <= glsl::kMaxCascades,
                       "Give a near shadow map or up to four cascades, each with its image.");
    }
    for (const View& view : frame.views) {
        viewportsAreSound = viewportsAreSound && isSound(view.occluders.viewport);
        requireOfFrame(!view.shadow || (view.shadow->texels > 0 &&
                                        view.shadow->seenIn.value_or(0) < frame.views.size() && !view.secondEye),
                       "Give a shadow view one eye and its width in texels, and let seenIn name a view of the frame.");
    }
    requireOfFrame(viewportsAreSound,
                   "Give each viewport a width and a height of a pixel or more, and a minDepth unlike its maxDepth.");
}

bool occludes(const View& view) {
    return view.culls && view.occluders.depth != VK_NULL_HANDLE &&
           (!view.secondEye || view.secondEye->depth != VK_NULL_HANDLE);
}

glsl::ViewportState viewportState(const Occluders& occluders) {
    return viewportState(occluders.viewport, occluders.reversedDepth);
}

std::span<const ShadowMap> pixelShadowsOf(const Frame& frame) {
    return frame.nearShadow.depth == VK_NULL_HANDLE ? std::span(frame.cascades) : std::span(&frame.nearShadow, 1);
}

void addShadowMaps(glsl::FrameState& state, const Frame& frame) {
    const std::span<const ShadowMap> maps = pixelShadowsOf(frame);
    for (size_t index = 0; index < maps.size(); ++index)
        state.cascades[index] = shadowState(maps[index], state.toSun,
                                            index == 0 ? glm::dmat4(1) : glm::inverse(toPlaceIn(maps[0], state.toSun)));
    state.nearShadowBias = maps.empty() ? 0 : biasOf(maps[0]);
    state.cascadeCount = static_cast<uint32_t>(frame.cascades.size());
    state.wideShadow = shadowState(frame.wideShadow, state.toSun);
    state.wideShadowBias = biasOf(frame.wideShadow);
}

glsl::ViewState viewState(const Frame& frame, size_t index, const View* before, const glsl::FrameState& frameState) {
    const View& view = frame.views[index];
    const glsl::ViewportState viewport = viewportState(view.occluders);
    const uint32_t coarsestLod = std::min(view.coarsestLevel, glsl::kLodCount - 1);
    glsl::ViewState state{.eyeCount = view.secondEye ? 2U : 1U,
                          .finestLod = std::min(view.finestLevel, coarsestLod),
                          .coarsestLod = coarsestLod,
                          .nearSign = occludes(view) ? viewport.nearSign * glm::sign(viewport.depthRange) : 0.0F,
                          .narrowsShadows =
                              frame.nearShadow.depth != VK_NULL_HANDLE && view.toClip == frame.nearShadow.toClip,
                          .coarseness = 1};
    for (uint32_t eye = 0; eye < glsl::kMaxEyes; ++eye) {
        state.eyes[eye] = eyeState(toClipOf(view, eye), view.culls);
        if (before != nullptr)
            state.eyes[eye].toClipBefore = glm::translate(toClipOf(*before, eye), frameState.eyeMoved);
    }
    if (view.shadow || state.narrowsShadows != 0)
        makeShadowView(state, view.shadow.value_or(ShadowView()), frame, frameState.toSun);
    return state;
}

} // namespace grassbake
