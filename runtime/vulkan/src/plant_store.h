#pragma once

#include <grassbake/gpu.h>
#include <grassbake/plant_pack.h>

namespace grassbake {

/// A PlantPack on the GPU. It never changes: other plants get another store, while frames in flight finish with this.
struct PlantStore {
    /// Records the upload. Keep `staging` until the GPU has run it.
    PlantStore(const gpu::Context& gpu, VkCommandBuffer commands, std::shared_ptr<const PlantPack> source,
               gpu::Access readers, gpu::Buffer& staging);

    std::shared_ptr<const PlantPack> pack;
    gpu::Buffer records; ///< what glsl/plants.glsl declares
    gpu::Buffer indices;
    gpu::Texture atlas; ///< it has no image if no plant has a texture
    size_t allocatedBytes;
};

} // namespace grassbake
