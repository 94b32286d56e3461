// Everything that Grass records.

#include "grass_resources.h"
#include "views.h"

#include <cstring>

namespace grassbake {
namespace {

struct PyramidConstants {
    glsl::ViewportState viewport;
    VkSampleCountFlagBits samples;
};

/// Blades of the LODs below this are drawn with their fold. On narrower ones it would only cost time.
constexpr uint32_t kFoldedLods = 2;

VkPipeline pipelineOf(const BladeMaterial& material, uint32_t draw, bool hasNearShadow) {
    if (material.folded == VK_NULL_HANDLE)
        return material.plain;
    return draw < kFoldedLods                        ? material.folded
           : hasNearShadow && draw != glsl::kFarDraw ? material.shadowed
                                                     : material.plain;
}

} // namespace

gpu::Access GrassResources::readers() const {
    const gpu::Access draws{VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT |
                                VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | gpu_.otherStages,
                            VK_ACCESS_INDEX_READ_BIT | gpu::kShaderReads};
    return gpu::kTransfer | gpu::kCompute | gpu::kIndirect | (gpu_.queueFamilies.empty() ? draws : gpu::Access{});
}

void GrassResources::bindSet(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t slot, uint32_t view) const {
    gpu_.vkCmdBindDescriptorSets(commands, point, layout_, 0, 1, &sets_.sets[setIndex(slot, view)], 0, nullptr);
}

void GrassResources::beginUploads(VkCommandBuffer commands) {
    // Past this barrier no earlier frame reads the pool or the tables, so their memory can be reused.
    gpu_.barrier(commands, readers(), gpu::kTransfer | gpu::kCompute);
    if (std::exchange(initialised_, true))
        return;
    const std::vector<uint16_t> triangles = runIndices();
    gpu_.update(commands, indices_, std::as_bytes(std::span(triangles)));
    for (const ViewBuffers& view : views_)
        gpu_.update(commands, view.results, std::vector<std::byte>(kBladeGroupsOffset));
    gpu_.update(commands, scratch_, gpu::bytesOf(ScratchHead()));
    gpu_.transition(commands, placeholder_, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, 0,
                    gpu::kTransfer, readers());
}

void GrassResources::endUploads(VkCommandBuffer commands) const {
    gpu_.barrier(commands, gpu::kTransfer | gpu::kCompute, readers());
}

void GrassResources::upload(VkCommandBuffer commands, const Delivery& delivery) const {
    const size_t start = delivery.slot * stagingLayout_.size;
    const auto copy = [&](size_t from, VkBuffer target, size_t to, size_t size) {
        const VkBufferCopy region{start + from, to, size};
        if (size > 0)
            gpu_.vkCmdCopyBuffer(commands, staging_, target, 1, &region);
    };
    copy(0, chunks_, 0, delivery.chunkCount * sizeof(glsl::ResidentChunk));
    copy(stagingLayout_.pageList, pool_, pageListOffset_, delivery.pageListLength * sizeof(uint32_t));
    if (delivery.uploadedPages == 0)
        return;
    gpu_.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, uploadLayout_, 0, 1, uploadSet_.sets.data(),
                                 0, nullptr);
    gpu_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, upload_);
    gpu_.push(commands, uploadLayout_,
              glm::uvec3((start + stagingLayout_.targets) / sizeof(uint32_t),
                         (start + stagingLayout_.pages) / sizeof(uint32_t), delivery.uploadedPages));
    gpu_.vkCmdDispatch(commands, std::min(delivery.uploadedPages, 65535U), 1, 1);
}

void GrassResources::upload(VkCommandBuffer commands, const CutCache& cache, const CutCache::Changes& changes) const {
    for (const auto& [slot, cells] : changes.slots)
        gpu_.update(commands, cuts_, gpu::bytesOf(*cells), cutTableBytes_ + slot * sizeof(*cells));
    if (changes.wholeTable)
        gpu_.update(commands, cuts_, std::as_bytes(cache.table()));
    else
        for (const uint32_t entry : changes.entries)
            gpu_.update(commands, cuts_, gpu::bytesOf(cache.table()[entry]), entry * sizeof(glsl::CutEntry));
}

void GrassResources::upload(VkCommandBuffer commands, const FrameConstants& constants) const {
    const auto layers = std::as_bytes(std::span(constants.layers));
    std::vector<std::byte> bytes(viewStateOffset(views_.size()) - kFrameStateOffset);
    bytes.insert(bytes.end(), layers.begin(), layers.end());
    std::memcpy(bytes.data(), &constants.frame, sizeof(constants.frame));
    for (size_t view = 0; view < constants.views.size(); ++view)
        std::memcpy(&bytes[viewStateOffset(view) - kFrameStateOffset], &constants.views[view], sizeof(glsl::ViewState));
    gpu_.update(commands, constants_, bytes, kFrameStateOffset);
    for (size_t moment = 0; moment < constants.tramplers.size(); ++moment)
        gpu_.update(commands, constants_, std::as_bytes(std::span(constants.tramplers[moment])),
                    moment * kTramplersBytes);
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
                           glsl::kPyramidHeight / glsl::kPyramidGroupSide, sight.secondEye ? 2 : 1);
        gpu_.barrier(commands, gpu::kCompute, gpu::kCompute);
    }
    use(cullChunks_);
    gpu_.vkCmdDispatch(commands, chunkCount / 64 + 1, 1, 1);
    gpu_.barrier(commands, gpu::kCompute, gpu::kCompute | gpu::kIndirect);
    VkBuffer results = views_[view].results;
    use(cullBlades_);
    gpu_.vkCmdDispatchIndirect(commands, scratch_, 0);
    gpu_.barrier(commands, gpu::kCompute, gpu::kCompute | gpu::kIndirect);
    if (picked.pool != VK_NULL_HANDLE)
        gpu_.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, picked.pool, picked.query);
    use(orderBlades_);
    gpu_.vkCmdDispatchIndirect(commands, scratch_, 0);
    use(listDraws_);
    gpu_.vkCmdDispatch(commands, 1, 1, 1);
    gpu_.barrier(commands, gpu::kCompute | gpu::kIndirect, gpu::kCompute | gpu::kIndirect | gpu::kTransfer);
    use(poseBlades_);
    gpu_.vkCmdDispatchIndirect(commands, results, kBladeGroupsOffset);
    const VkBufferCopy toHost{0, setIndex(slot, view) * sizeof(glsl::CullResults), sizeof(glsl::CullResults)};
    gpu_.vkCmdCopyBuffer(commands, results, readback_, 1, &toHost);
    gpu_.update(commands, scratch_, gpu::bytesOf(ScratchHead()));
    gpu_.barrier(commands, gpu::kCompute | gpu::kTransfer, readers() | gpu::kHostRead);
}

void GrassResources::bindCamera(VkCommandBuffer commands, uint32_t slot, uint32_t view, const DrawCamera& camera,
                                bool isMultiview) const {
    bindSet(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, slot, view);
    gpu_.push(commands, layout_,
              std::array{camera.toClip,
                         isMultiview ? camera.secondEye : glm::mat4(glm::vec4(camera.position, 0), {}, {}, {})});
}

void GrassResources::switchTo(VkCommandBuffer commands, VkPipeline pipeline, VkPipeline& bound) const {
    if (std::exchange(bound, pipeline) != pipeline)
        gpu_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
}

void GrassResources::drawBlades(VkCommandBuffer commands, uint32_t view, const BladeMaterial* material,
                                bool hasNearShadow) const {
    gpu_.vkCmdBindIndexBuffer(commands, indices_, 0, VK_INDEX_TYPE_UINT16);
    VkPipeline bound = VK_NULL_HANDLE;
    for (uint32_t draw = 0; draw <= glsl::kFarDraw; ++draw) {
        if (material != nullptr)
            switchTo(commands, pipelineOf(*material, draw, hasNearShadow), bound);
        gpu_.vkCmdDrawIndexedIndirect(commands, culled(view).results, draw * sizeof(glsl::DrawCommand), 1, 0);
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
