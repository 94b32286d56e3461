// Everything that Grass records.

#include "grass_resources.h"
#include "host_images.h"

#include <cstring>

namespace grassbake {
namespace {

struct PyramidConstants {
    glsl::ViewportState viewport;
    VkSampleCountFlagBits samples;
};

/// Blades of the LODs below this are drawn with their fold. On narrower ones it would only cost time.
constexpr uint32_t kFoldedLods = 2;

VkPipeline pipelineOf(const BladeMaterial& material, uint32_t lod, bool hasNearShadow) {
    if (material.folded == VK_NULL_HANDLE)
        return material.plain;
    return lod < kFoldedLods ? material.folded : hasNearShadow ? material.shadowed : material.plain;
}

} // namespace

void GrassResources::bindSet(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t slot, uint32_t view) const {
    gpu_.vkCmdBindDescriptorSets(commands, point, layout_, 0, 1, &sets_.sets[setIndex(slot, view)], 0, nullptr);
}

void GrassResources::beginUploads(VkCommandBuffer commands) {
    // Past this barrier no earlier frame reads the pool or the tables, so their memory can be reused.
    gpu_.barrier(commands, gpu::kAnyAccess, gpu::kTransfer | gpu::kCompute);
    if (std::exchange(initialised_, true))
        return;
    const std::vector<uint16_t> triangles = runIndices();
    gpu_.update(commands, indices_, std::as_bytes(std::span(triangles)));
    for (const ViewBuffers& view : views_)
        gpu_.update(commands, view.results, std::vector<std::byte>(view.results.size));
    gpu_.transition(commands, placeholder_, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

void GrassResources::endUploads(VkCommandBuffer commands) const {
    gpu_.barrier(commands, gpu::kTransfer | gpu::kCompute, gpu::kAnyAccess);
}

void GrassResources::upload(VkCommandBuffer commands, uint32_t slot, const Delivery& delivery) const {
    const size_t start = delivery.slot * stagingLayout_.size;
    const auto copy = [&](VkBuffer target, size_t offset, size_t size) {
        const VkBufferCopy region{start + offset, 0, size};
        if (size > 0)
            gpu_.vkCmdCopyBuffer(commands, staging_, target, 1, &region);
    };
    copy(chunks_, 0, delivery.chunkCount * sizeof(glsl::ResidentChunk));
    copy(pageList_, stagingLayout_.pageList, delivery.pageListLength * sizeof(uint32_t));
    if (delivery.uploadedPages == 0)
        return;
    bindSet(commands, VK_PIPELINE_BIND_POINT_COMPUTE, slot, 0);
    gpu_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, upload_);
    gpu_.push(commands, layout_,
              glm::uvec3((start + stagingLayout_.targets) / sizeof(uint32_t),
                         (start + stagingLayout_.pages) / sizeof(uint32_t), delivery.uploadedPages));
    gpu_.vkCmdDispatch(commands, std::min(delivery.uploadedPages, 65535U), 1, 1);
}

void GrassResources::upload(VkCommandBuffer commands, const CutCache& cache, const CutCache::Changes& changes) const {
    for (const auto& [slot, cells] : changes.slots)
        gpu_.update(commands, cutCells_, gpu::bytesOf(*cells), slot * sizeof(*cells));
    if (changes.wholeTable)
        gpu_.update(commands, cutTable_, std::as_bytes(cache.table()));
    else
        for (const uint32_t entry : changes.entries)
            gpu_.update(commands, cutTable_, gpu::bytesOf(cache.table()[entry]), entry * sizeof(glsl::CutEntry));
}

void GrassResources::upload(VkCommandBuffer commands, const FrameConstants& constants) const {
    const auto layers = std::as_bytes(std::span(constants.layers));
    std::vector<std::byte> bytes(viewStateOffset(views_.size()));
    bytes.insert(bytes.end(), layers.begin(), layers.end());
    std::memcpy(bytes.data(), &constants.frame, sizeof(constants.frame));
    for (size_t view = 0; view < constants.views.size(); ++view) {
        std::memcpy(&bytes[viewStateOffset(view)], &constants.views[view], sizeof(glsl::ViewState));
        gpu_.update(commands, views_[view].queue, gpu::bytesOf(QueueHead{}));
    }
    gpu_.update(commands, constants_, bytes);
    gpu_.update(commands, tramplers_, std::as_bytes(std::span(constants.tramplers)));
}

void GrassResources::cull(VkCommandBuffer commands, uint32_t slot, uint32_t view, const View& sight,
                          uint32_t chunkCount, Timestamp picked) const {
    const auto use = [&](VkPipeline pipeline) {
        gpu_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    };
    bindSet(commands, VK_PIPELINE_BIND_POINT_COMPUTE, slot, view);
    if (occludes(sight)) {
        use(sight.occluders.samples == VK_SAMPLE_COUNT_1_BIT ? buildPyramid_ : buildPyramidMultisampled_);
        gpu_.push(commands, layout_, PyramidConstants{viewportState(sight.occluders), sight.occluders.samples});
        gpu_.vkCmdDispatch(commands, glsl::kPyramidWidth / glsl::kPyramidGroupSide,
                           glsl::kPyramidHeight / glsl::kPyramidGroupSide, 1);
        gpu_.barrier(commands, gpu::kCompute, gpu::kCompute);
    }
    use(cullChunks_);
    gpu_.vkCmdDispatch(commands, chunkCount / 64 + 1, 1, 1);
    gpu_.barrier(commands, gpu::kCompute, gpu::kCompute | gpu::kIndirect);
    use(cullBlades_);
    gpu_.vkCmdDispatchIndirect(commands, views_[view].queue, 0);
    gpu_.barrier(commands, gpu::kCompute, gpu::kCompute);
    if (picked.pool != VK_NULL_HANDLE)
        gpu_.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, picked.pool, picked.query);
    use(listDraws_);
    gpu_.vkCmdDispatch(commands, 1, 1, 1);
    use(poseBlades_);
    gpu_.vkCmdDispatchIndirect(commands, views_[view].queue, 0);
    gpu_.barrier(commands, gpu::kCompute, gpu::kAnyAccess | gpu::kHostRead);
}

void GrassResources::bindCamera(VkCommandBuffer commands, uint32_t slot, uint32_t view,
                                const DrawCamera& camera) const {
    bindSet(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, slot, view);
    gpu_.push(commands, layout_, camera);
}

void GrassResources::switchTo(VkCommandBuffer commands, VkPipeline pipeline, VkPipeline& bound) const {
    if (std::exchange(bound, pipeline) != pipeline)
        gpu_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
}

void GrassResources::drawBlades(VkCommandBuffer commands, uint32_t view, const BladeMaterial* material,
                                bool hasNearShadow) const {
    gpu_.vkCmdBindIndexBuffer(commands, indices_, 0, VK_INDEX_TYPE_UINT16);
    VkPipeline bound = VK_NULL_HANDLE;
    for (uint32_t lod = 0; lod < glsl::kLodCount; ++lod) {
        if (material != nullptr)
            switchTo(commands, pipelineOf(*material, lod, hasNearShadow), bound);
        gpu_.vkCmdDrawIndexedIndirect(commands, culled(view).results, lod * sizeof(glsl::DrawCommand), 1, 0);
    }
}

void GrassResources::drawPlants(VkCommandBuffer commands, uint32_t view, const PlantStore& plants,
                                const BladeMaterial* material, bool hasCuts) const {
    gpu_.vkCmdBindIndexBuffer(commands, plants.indices, 0, VK_INDEX_TYPE_UINT16);
    VkPipeline bound = VK_NULL_HANDLE;
    for (size_t offset = sizeof(glsl::CullResults); const std::shared_ptr<const Plant>& plant : plants.pack->plants) {
        if (material != nullptr)
            switchTo(commands, plant->textures.empty() && !hasCuts ? material->plants : material->cutOutPlants, bound);
        for (uint32_t lod = 0; lod < glsl::kLodCount; ++lod, offset += sizeof(glsl::PlantDraw))
            gpu_.vkCmdDrawIndexedIndirect(commands, culled(view).results, offset, 1, 0);
    }
}

} // namespace grassbake
