#pragma once

#include "cover.h"
#include "ground_meshes.h"
#include "ground_state.h"

#include "preview/preview.h"

namespace grassbake {

/// Without the cover maps.
[[nodiscard]] glsl::GroundState groundState(glm::dvec3 origin, glm::vec3 viewer, float bladeHeight);

/// Draws the ground, tinted by cover maps, and the scenery.
class GroundDrawer {
public:
    GroundDrawer(const Device& device, VkDescriptorSetLayout grassLayout, const RenderTarget& target);

    void set(const GroundPart& ground);
    [[nodiscard]] const WorldBox& bounds() const { return ground_.meshes.bounds(); }
    /// `ground` with the scenery that is near enough to cast shadows on it. A sea adds only a rim.
    [[nodiscard]] WorldBox withNearScenery(const WorldBox& ground) const;

    /// Starts on new cover maps if the tiles or the eye call for them, and takes up those that are finished.
    void followCover(std::span<const std::shared_ptr<const Tile>> tiles, glm::dvec3 eye, bool waits);
    /// Once a frame, outside any render pass. Positions are in metres from `origin`.
    void update(VkCommandBuffer commands, glm::dvec3 origin, glm::vec3 viewer, bool tinted);
    void draw(MeshUse use, VkCommandBuffer commands, VkDescriptorSet grassSet, const glm::dmat4& toClip,
              bool depthOnly) const;

private:
    struct Cover {
        CoverMapper mapper;
        CoverMap map; ///< without its texels
        gpu::Texture colors, extents;
    };

    struct Batch {
        GroundMeshes meshes;
        gpu::Owned<VkPipeline> shaded, depthOnly; ///< made with its first meshes
    };

    void fill(MeshUse use, const GroundPart& part);
    void setCover(uint32_t index, CoverMap map);

    const Device& device_;
    RenderTarget target_;
    Batch ground_, scenery_;
    gpu::Owned<VkSampler> nearest_;
    gpu::DescriptorSets sceneSet_;
    gpu::Owned<VkDescriptorSetLayout> materialLayout_;
    gpu::Owned<VkPipelineLayout> layout_;
    gpu::Buffer state_;
    std::array<Cover, 2> covers_; ///< of everything, and in finer texels of what is near
    glm::dvec3 origin_{0};
};

} // namespace grassbake
