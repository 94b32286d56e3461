#include "plant_store.h"

#include <algorithm>

namespace grassbake {
namespace {

constexpr size_t kStatesBytes = glsl::kMaxResidentPlants * sizeof(glsl::PlantState);

} // namespace

PlantStore::PlantStore(const gpu::Context& gpu, VkCommandBuffer commands, std::shared_ptr<const PlantPack> source,
                       gpu::Access readers, gpu::Buffer& staging)
    : pack(std::move(source)),
      records(gpu.createBuffer(kStatesBytes + std::span(pack->vertices).size_bytes(),
                               VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, gpu::Memory::Device, "grass: plants")),
      indices(gpu.createBuffer((std::span(pack->indices).size_bytes() + 3) / 4 * 4, VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
                               gpu::Memory::Device, "grass: plant indices")),
      allocatedBytes(records.size + indices.size) {
    const std::vector<std::vector<glm::u8vec4>>& mips = pack->atlas.mips;
    for (const std::vector<glm::u8vec4>& mip : mips)
        allocatedBytes += std::span(mip).size_bytes();
    staging = gpu.createBuffer(allocatedBytes, 0, gpu::Memory::Upload, "grass: plant staging");
    const auto stage = [&](const auto& values, size_t offset) {
        std::ranges::copy(std::as_bytes(std::span(values)), &staging.mapped[offset]);
    };
    stage(pack->states, 0);
    stage(pack->vertices, kStatesBytes);
    stage(pack->indices, records.size);
    const VkBufferCopy toRecords{0, 0, records.size};
    const VkBufferCopy toIndices{records.size, 0, indices.size};
    gpu.vkCmdCopyBuffer(commands, staging, records, 1, &toRecords);
    gpu.vkCmdCopyBuffer(commands, staging, indices, 1, &toIndices);
    if (mips.empty())
        return;

    atlas = gpu.createTexture({.format = VK_FORMAT_R8G8B8A8_SRGB,
                               .extent = {pack->atlas.size.x, pack->atlas.size.y},
                               .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                               .mips = static_cast<uint32_t>(mips.size()),
                               .name = "grass: plant atlas"});
    constexpr VkImageLayout kTarget = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    size_t offset = records.size + indices.size;
    for (uint32_t mip = 0; mip < mips.size(); offset += std::span(mips[mip++]).size_bytes()) {
        const glm::uvec2 size = pack->atlas.sizeOfMip(mip);
        const VkBufferImageCopy region{
            .bufferOffset = offset, .imageSubresource = {atlas.aspect, mip, 0, 1}, .imageExtent = {size.x, size.y, 1}};
        stage(mips[mip], offset);
        gpu.transition(commands, atlas, VK_IMAGE_LAYOUT_UNDEFINED, kTarget, mip, gpu::kTransfer, gpu::kTransfer);
        gpu.vkCmdCopyBufferToImage(commands, staging, atlas.image, kTarget, 1, &region);
        gpu.transition(commands, atlas, kTarget, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, mip, gpu::kTransfer,
                       readers);
    }
}

} // namespace grassbake
