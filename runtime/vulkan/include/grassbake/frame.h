#pragma once

// What a host tells Grass each frame. Matrices take points in metres from Frame::eye, so that floats are enough
// anywhere on Earth. Images are in VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL when they are read, and the host's own
// barrier makes its writes visible to the stage that reads them. A view of depth has no stencil aspect.

#include <grassbake/conditions.h>

#include <vulkan/vulkan_core.h>

#include <optional>

namespace grassbake {

/// The compute stage reads its texture, in Grass::cull().
using Wind = BasicWind<VkImageView>;

/// An orthographic depth image of the sun's view. Depth may run either way.
struct ShadowMap {
    VkImageView depth = VK_NULL_HANDLE;
    glm::mat4 toClip{1};
    float bias = 0.03F; ///< metres toward the sun, above 0
    /// As given to vkCmdSetViewport to draw it, unless that was the whole image, unflipped, with depths from 0 to 1.
    std::optional<VkViewport> viewport = std::nullopt;
};

/// The depth of what the host has drawn this frame, before any grass, with the view's own matrix or that jittered. The
/// compute stage reads it, in Grass::cull().
struct Occluders {
    VkImageView depth = VK_NULL_HANDLE;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    bool reversedDepth = false; ///< in the image, nearer is greater
    /// As given to vkCmdSetViewport to draw it, unless that was the whole image, unflipped, with depths from 0 to 1.
    std::optional<VkViewport> viewport = std::nullopt;
};

/// The other eye of a view for multiview. Its depth has the samples, direction and viewport of the first eye's.
struct SecondEye {
    glm::mat4 toClip{1};
    VkImageView depth = VK_NULL_HANDLE; ///< of its own layer; without it nothing is culled by depth
};

/// Makes a view that of an orthographic shadow map. Its blades are fewer, wider and coarser, and as dark in all.
struct ShadowView {
    uint32_t texels = 2048; ///< across its viewport
    /// The view whose picture alone the map is for, if it is. Only blades that can cast into that, away from
    /// Light::toSun, are then drawn. Leave it out for a map that is kept for later frames.
    std::optional<uint32_t> seenIn = std::nullopt;
};

/// A frustum to cull for. Every view thins by the distance from Frame::eye.
struct View {
    /// To Vulkan's clip space; any projection, the far plane possibly at infinity. Leave out any jitter, and draw with
    /// that: the cull allows for a pixel of it.
    glm::mat4 toClip{1};
    Occluders occluders;
    bool culls = true;        ///< off, blades outside the frustum or behind the occluders are drawn too
    uint32_t finestLevel = 0; ///< this and the next limit the blades' LODs
    uint32_t coarsestLevel = glsl::kLodCount - 1;
    /// A view with the matrix of Frame::nearShadow is one without saying. In it, blades too small to see narrow away.
    std::optional<ShadowView> shadow = std::nullopt;
    std::optional<SecondEye> secondEye = std::nullopt; ///< blades that either eye sees are drawn
};

/// The part of a frame that does not depend on the camera.
struct Environment : Conditions {
    Wind wind;
};

struct Frame : Environment {
    glm::dvec3 eye{0};
    float focalPixels = 1000; ///< see focalPixels()
    std::vector<View> views;  ///< no more than GrassLimits::viewBlades has entries
    ShadowMap nearShadow;     ///< fine, and read by the fragment stage: the one to draw the grass into
    ShadowMap wideShadow;     ///< coarse, and read by the vertex stage: for the shadows of hills and trees
    /// In place of `nearShadow`: up to glsl::kMaxCascades maps, finest first, that the fragment stage reads. In an
    /// array, each has a 2D view of its layer, and in an atlas its viewport.
    std::vector<ShadowMap> cascades{};
};

} // namespace grassbake
