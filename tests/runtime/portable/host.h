#pragma once

#include "preview/preview.h"

#include <grassbake/portable.h>

namespace grassbake::test {

/// A host of PortableGrass that draws into a preview's picture, with only what WebGL 2 has too.
class PortableHost : public Guest {
public:
    PortableHost(const Device& device, const Preview& preview, const PortableLimits& limits = {});

    /// Streams in and uploads all that the shot needs. Of the pages it uploads only the rows that have changed.
    void settle(const Shot& shot, VkExtent2D size);
    void draw(const Pass& pass) override;

    PortableGrass grass;
    float shadowDistance = 0; ///< above 0, the draws for shadow passes take the place of the camera's

private:
    enum Pipeline { Blades, Plants, CutOutPlants };
    void upload();
    void copy(const gpu::Texture& texture, bool isNew, std::span<const std::byte> bytes,
              const std::vector<VkBufferImageCopy>& regions, uint32_t mips = 1) const;

    const Device& device_;
    const gpu::Context& gpu_;
    gpu::DescriptorSets sets_;
    gpu::Owned<VkPipelineLayout> layout_;
    std::vector<gpu::Owned<VkPipeline>> pipelines_;
    gpu::Owned<VkSampler> nearest_;
    gpu::Owned<VkSampler> linear_;
    gpu::Texture table_;
    gpu::Texture pages_;
    uint32_t pageLayers_ = 0;
    gpu::Texture atlas_;
    std::map<uint32_t, gpu::Buffer> indices_; ///< by the id of their draw
    const PortableLists* lists_ = nullptr;
};

} // namespace grassbake::test
