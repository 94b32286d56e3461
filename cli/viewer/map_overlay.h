#pragma once

#include "edit/session.h"
#include "preview/preview.h"

namespace grassbake::viewer {

using namespace edit;

/// Draws the map that is being painted on its layer's ground, from dark blue for the least to pale yellow.
class MapOverlay final : public Guest {
public:
    MapOverlay(const Device& device, const RenderTarget& target);

    /// Outside any frame. It uploads only what has changed.
    void follow(const Session& session, PaintTarget target);
    void draw(const Pass& pass) override;

private:
    struct MeshBuffers {
        glm::dvec3 origin{0};
        gpu::Buffer vertices, indices;
    };
    struct Placed {
        size_t part;
        size_t texture;
        MapProjection projection;
    };

    [[nodiscard]] MeshBuffers upload(const Mesh& mesh) const;
    [[nodiscard]] gpu::Texture upload(const Image& map) const;

    const Device& device_;
    gpu::Owned<VkSampler> sampler_;
    gpu::Owned<VkDescriptorSetLayout> setLayout_;
    gpu::Owned<VkPipelineLayout> layout_;
    gpu::Owned<VkPipeline> pipeline_;

    std::tuple<uint64_t, size_t, size_t, PaintKind> shown_{
        UINT64_MAX, 0, 0, {}}; ///< the session's revision, and the target
    bool isPaint_ = false;     ///< the layer's own, and not a source map
    std::shared_ptr<const LevelGround> ground_;
    MapLookup map_;
    std::map<uint32_t, MeshBuffers> meshes_;
    std::vector<gpu::Texture> textures_;
    gpu::DescriptorSets sets_;
    std::vector<Placed> placed_;
};

} // namespace grassbake::viewer
