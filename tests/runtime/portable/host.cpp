#include "host.h"

#include <host.frag.h>
#include <host.vert+plant.h>
#include <host.vert.h>

namespace grassbake::test {
namespace {

constexpr VkImageUsageFlags kUsage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

struct Push {
    glm::mat4 toClip;
    uint32_t draw;
    uint32_t isMask;
};

VkBufferImageCopy rowsOf(size_t firstByte, glm::uvec2 size, uint32_t firstRow = 0, uint32_t layer = 0,
                         uint32_t mip = 0) {
    return {.bufferOffset = firstByte,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, mip, layer, 1},
            .imageOffset = {0, static_cast<int>(firstRow), 0},
            .imageExtent = {size.x, size.y, 1}};
}

} // namespace

PortableHost::PortableHost(const Device& device, const Preview& preview, const PortableLimits& limits)
    : grass(limits), device_(device), gpu_(device.gpu()),
      sets_(gpu_.createSets(std::vector(3, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER), 1)),
      layout_(gpu_.createLayout({sets_.layout})),
      nearest_(gpu_.createSampler(VK_FILTER_NEAREST, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE)),
      linear_(gpu_.createSampler(VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE)) {
    using Code = std::span<const uint32_t>;
    for (const Pipeline kind : {Blades, Plants, CutOutPlants})
        pipelines_.push_back(
            gpu_.createPipeline({.layout = layout_,
                                 .target = preview.mainTarget(),
                                 .shaders = {{VK_SHADER_STAGE_VERTEX_BIT,
                                              kind == Blades ? Code(spirv_host_vert) : Code(spirv_host_vert_plant)},
                                             {VK_SHADER_STAGE_FRAGMENT_BIT, spirv_host_frag, {kind == CutOutPlants}}},
                                 .alphaToCoverage = kind == CutOutPlants}));
}

void PortableHost::copy(const gpu::Texture& texture, bool isNew, std::span<const std::byte> bytes,
                        const std::vector<VkBufferImageCopy>& regions, uint32_t mips) const {
    if (regions.empty())
        return;
    constexpr VkImageLayout kRead = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    constexpr VkImageLayout kWrite = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const gpu::Buffer staging = gpu_.createBuffer(bytes.size(), 0, gpu::Memory::Upload);
    std::ranges::copy(bytes, staging.mapped.begin());
    device_.run([&](VkCommandBuffer commands) {
        for (uint32_t mip = 0; mip < mips; ++mip)
            gpu_.transition(commands, texture, isNew ? VK_IMAGE_LAYOUT_UNDEFINED : kRead, kWrite, mip);
        gpu_.vkCmdCopyBufferToImage(commands, staging, texture.image, kWrite, static_cast<uint32_t>(regions.size()),
                                    regions.data());
        for (uint32_t mip = 0; mip < mips; ++mip)
            gpu_.transition(commands, texture, kWrite, kRead, mip);
    });
}

void PortableHost::upload() {
    const PortableLists& lists = *lists_;
    constexpr uint32_t kWidth = PortableLists::kTableWidth;
    const bool newTable = table_.extent.height != lists.tableHeight;
    if (newTable)
        table_ = gpu_.createTexture({VK_FORMAT_R32G32B32A32_SFLOAT, {kWidth, lists.tableHeight}, kUsage});
    copy(table_, newTable, std::as_bytes(lists.table), {rowsOf(0, {kWidth, lists.tableRows})});

    constexpr uint32_t kSide = PortableLists::kPagesSide;
    const bool newPages = std::exchange(pageLayers_, lists.pageLayers) != lists.pageLayers;
    if (newPages)
        pages_ = gpu_.createTexture(
            {.format = VK_FORMAT_R8G8B8A8_UNORM, .extent = {kSide, kSide}, .usage = kUsage, .layers = pageLayers_});
    std::vector<VkBufferImageCopy> regions;
    for (const auto [layer, firstRow, rowCount] : lists.changedRows)
        regions.push_back(rowsOf((size_t{layer} * kSide + firstRow) * kSide * 4, {kSide, rowCount}, firstRow, layer));
    copy(pages_, newPages, std::as_bytes(lists.pages), regions);

    if (lists.plantsChanged) {
        regions.clear();
        uint32_t mips = 0;
        for (size_t texel = 0; texel < lists.atlas.size(); ++mips) {
            const glm::uvec2 size = glm::max(lists.atlasSize >> mips, 1U);
            regions.push_back(rowsOf(4 * texel, size, 0, 0, mips));
            texel += size_t{size.x} * size.y;
        }
        atlas_ = gpu_.createTexture({.format = VK_FORMAT_R8G8B8A8_SRGB,
                                     .extent = {lists.atlasSize.x, lists.atlasSize.y},
                                     .usage = kUsage,
                                     .mips = mips});
        copy(atlas_, true, std::as_bytes(lists.atlas), regions, mips);
        indices_.clear();
    }
    for (const PortableDraw& draw : lists.draws)
        if (!indices_.contains(draw.id))
            indices_[draw.id] = device_.upload(std::as_bytes(draw.indices), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    gpu_.write(sets_.sets[0], {{0, table_.view, nearest_}, {1, pages_.view, nearest_}, {2, atlas_.view, linear_}});
}

void PortableHost::settle(const Shot& shot, VkExtent2D size) {
    const PortableFrame frame{shot,
                              {shot.wind.direction, shot.wind.strength, shot.wind.speed, shot.wind.scale},
                              shot.camera.eye,
                              shot.camera.focalPixels(size.height),
                              shot.camera.toClip(static_cast<double>(size.width) / size.height, shot.camera.eye),
                              0,
                              shadowDistance};
    do {
        lists_ = &grass.update(frame);
        upload();
    } while (grass.waitForStreaming());
}

void PortableHost::draw(const Pass& pass) {
    if (pass.isShadow)
        return;
    gpu_.vkCmdBindDescriptorSets(pass.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, sets_.sets.data(), 0,
                                 nullptr);
    for (const PortableDraw& draw : lists_->draws) {
        if (draw.isShadow != (shadowDistance > 0))
            continue;
        const Pipeline kind = !draw.isPlant ? Blades : draw.cutsOut ? CutOutPlants : Plants;
        gpu_.vkCmdBindPipeline(pass.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_[kind]);
        gpu_.push(pass.commands, layout_, Push{pass.camera.toClip, draw.id, pass.frame.debugView == DebugView::Mask});
        gpu_.vkCmdBindIndexBuffer(pass.commands, indices_.at(draw.id), 0, VK_INDEX_TYPE_UINT16);
        gpu_.vkCmdDrawIndexed(pass.commands, static_cast<uint32_t>(draw.indices.size()), draw.instanceCount, 0, 0, 0);
    }
}

} // namespace grassbake::test
