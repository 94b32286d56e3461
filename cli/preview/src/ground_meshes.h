#pragma once

#include "ground_geometry.h"

#include "ground/ground.h"
#include "preview/device.h"

#include <map>

namespace grassbake {

[[nodiscard]] std::vector<VkVertexInputAttributeDescription> groundAttributes();
/// Throws Error if one draw cannot index so many vertices.
void requireIndicesFor(const gpu::Context& gpu, size_t vertices);

/// What a mesh is drawn as. Only scenery is cut out by its textures' alpha.
enum class MeshUse { Ground, Scenery };

/// The base colours of the ground's materials on the GPU.
class GroundTextures {
public:
    explicit GroundTextures(const Device& device);

    /// `images` are GroundPart::textures.
    void set(std::span<const Material> materials, std::span<const Image> images, MeshUse use = MeshUse::Ground);
    /// White for a material without a texture.
    [[nodiscard]] gpu::Binding baseColor(uint32_t binding, size_t material);
    [[nodiscard]] gpu::Binding white(uint32_t binding) { return {binding, white_.view, sampler(Wrap::Clamp)}; }

    /// A filtering sampler, made when it is first asked for.
    [[nodiscard]] VkSampler sampler(std::array<Wrap, 2> alongUAndV);
    [[nodiscard]] VkSampler sampler(Wrap both) { return sampler({both, both}); }

private:
    const Device& device_;
    gpu::Texture white_;
    std::map<std::pair<const std::byte*, bool>, gpu::Texture> uploaded_; ///< by pixels, and whether they cut out
    std::map<size_t, std::pair<VkImageView, VkSampler>> byMaterial_;
    std::map<std::array<Wrap, 2>, gpu::Owned<VkSampler>> samplers_;
};

/// A GroundPart's own scene on the GPU.
class GroundMeshes {
public:
    static constexpr std::array kMaterialBindings{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER};

    GroundMeshes(const Device& device, MeshUse use) : device_(device), use_(use), textures_(device) {}

    void set(const GroundPart& part);
    [[nodiscard]] const WorldBox& bounds() const { return bounds_; }
    /// Around what there is of them inside `window`.
    [[nodiscard]] WorldBox boundsWithin(const WorldBox& window) const;
    [[nodiscard]] GroundTextures& textures() { return textures_; }

    /// The pipeline and the first two sets of `layout` are bound. `toClip` is from metres from `origin`.
    void draw(VkCommandBuffer commands, VkPipelineLayout layout, const glm::dmat4& toClip, glm::dvec3 origin) const;

private:
    const Device& device_;
    MeshUse use_;
    GroundTextures textures_;
    gpu::DescriptorSets materialSets_; ///< one for each material, and a last for meshes that have none
    gpu::Buffer vertices_, indices_;
    std::vector<GroundMesh> meshes_;
    std::vector<Instance> instances_; ///< each toWorld is from its mesh's centre
    std::vector<WorldBox> instanceBounds_;
    WorldBox bounds_;
};

} // namespace grassbake
