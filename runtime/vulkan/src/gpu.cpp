#include <grassbake/error.h>
#include <grassbake/gpu.h>

#include <fmt/core.h>

#include <algorithm>

namespace grassbake::gpu {
namespace {

Error unsupported(const Context& gpu, std::string_view cause) {
    return {"vulkan-unsupported", fmt::format("{} {}", gpu.properties.deviceName, cause),
            "Update the graphics driver, or use another device."};
}

} // namespace

void check(VkResult result, std::string_view action) {
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY)
        throw Error("vulkan-memory", fmt::format("Vulkan has too little memory to {}", action),
                    "Close other programs, or ask for a smaller picture or budget.");
    if (result == VK_ERROR_DEVICE_LOST || result == VK_ERROR_SURFACE_LOST_KHR)
        throw Error("vulkan-lost",
                    fmt::format("Vulkan lost the {}, and failed to {}",
                                result == VK_ERROR_DEVICE_LOST ? "device" : "window", action),
                    "Start the program again. If it keeps happening, update the graphics driver.");
    if (result < 0)
        throw Error("vulkan-failed", fmt::format("Vulkan failed to {} (VkResult {})", action, static_cast<int>(result)),
                    "Update the graphics driver.");
}

Context::Context(const HostDevice& host) : HostDevice(host) {
#define GRASSBAKE_LOAD(name) name = reinterpret_cast<PFN_##name>(getInstanceProcAddr(instance, #name));
    GRASSBAKE_INSTANCE_FUNCTIONS(GRASSBAKE_LOAD)
#undef GRASSBAKE_LOAD
#define GRASSBAKE_LOAD(name) name = reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name));
    GRASSBAKE_DEVICE_FUNCTIONS(GRASSBAKE_LOAD)
#undef GRASSBAKE_LOAD
    vkGetPhysicalDeviceProperties(physicalDevice, &properties);
    vkGetPhysicalDeviceMemoryProperties(physicalDevice, &memoryTypes_);
    if (properties.apiVersion < VK_API_VERSION_1_2)
        throw unsupported(*this, "is older than Vulkan 1.2");
}

void Context::requireLimit(std::string_view name, uint64_t limit, uint64_t needed) const {
    if (limit < needed)
        throw unsupported(*this, fmt::format("has a {} of {}, and {} is needed", name, limit, needed));
}

void Context::requireImage(const TextureInfo& info) const {
    VkFormatProperties format{};
    vkGetPhysicalDeviceFormatProperties(physicalDevice, info.format, &format);
    VkImageFormatProperties most{};
    const VkResult result = vkGetPhysicalDeviceImageFormatProperties(physicalDevice, info.format, VK_IMAGE_TYPE_2D,
                                                                     VK_IMAGE_TILING_OPTIMAL, info.usage, 0, &most);
    if (result != VK_ERROR_FORMAT_NOT_SUPPORTED)
        check(result, "describe an image format");
    if (result != VK_SUCCESS || (format.optimalTilingFeatures & info.features) != info.features ||
        (most.sampleCounts & info.samples) == 0 || info.extent.width > most.maxExtent.width ||
        info.extent.height > most.maxExtent.height)
        throw unsupported(*this, fmt::format("has no {} × {} image of VkFormat {} with {} samples a pixel, usage {:#x} "
                                             "and format features {:#x}",
                                             info.extent.width, info.extent.height, static_cast<int>(info.format),
                                             static_cast<int>(info.samples), info.usage, info.features));
}

std::shared_ptr<const MemoryBlock> Context::allocate(const VkMemoryRequirements& needs, Memory memory) const {
    constexpr VkMemoryPropertyFlags kMapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryPropertyFlags required =
        memory == Memory::Device ? VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT} : kMapped;
    const VkMemoryPropertyFlags preferred =
        memory == Memory::Readback ? required | VK_MEMORY_PROPERTY_HOST_CACHED_BIT : required;
    if (allocateMemory) {
        const MemoryBlock block = allocateMemory(needs, required, preferred);
        check(block.memory == VK_NULL_HANDLE ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_SUCCESS, "hold the grass");
        return {new MemoryBlock(block), [free = freeMemory](const MemoryBlock* own) {
                    free(*own);
                    delete own;
                }};
    }
    // Drivers list their memory types best first.
    for (const VkMemoryPropertyFlags flags : {preferred, required}) {
        for (uint32_t type = 0; type < memoryTypes_.memoryTypeCount; ++type) {
            if ((needs.memoryTypeBits >> type & 1) == 0 ||
                (memoryTypes_.memoryTypes[type].propertyFlags & flags) != flags)
                continue;
            const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type};
            const auto own = std::make_shared<std::pair<Owned<VkDeviceMemory>, MemoryBlock>>();
            MemoryBlock& block = own->second;
            block.memory = own->first = create(vkAllocateMemory, vkFreeMemory, info);
            if (memory != Memory::Device)
                check(vkMapMemory(device, block.memory, 0, VK_WHOLE_SIZE, 0, &block.mapped), "map a buffer");
            return {own, &block};
        }
    }
    check(VK_ERROR_FEATURE_NOT_PRESENT, "offer a suitable kind of memory");
    return {};
}

template <class CreateInfo>
CreateInfo Context::sharedByQueues(CreateInfo info) const {
    if (queueFamilies.size() > 1 && queueFamilies[0] != queueFamilies[1]) {
        info.sharingMode = VK_SHARING_MODE_CONCURRENT;
        info.queueFamilyIndexCount = static_cast<uint32_t>(queueFamilies.size());
        info.pQueueFamilyIndices = queueFamilies.data();
    }
    return info;
}

Buffer Context::createBuffer(VkDeviceSize size, VkBufferUsageFlags usage, Memory memory, const char* label) const {
    if ((usage & VK_BUFFER_USAGE_STORAGE_BUFFER_BIT) != 0 && size > properties.limits.maxStorageBufferRange)
        throw Error("runtime-limits",
                    fmt::format("a buffer of {} bytes is more than {} can address", size, properties.deviceName),
                    fmt::format("Keep each limit within {} bytes.", properties.limits.maxStorageBufferRange));
    Buffer buffer{.size = size};
    buffer.handle = create(vkCreateBuffer, vkDestroyBuffer,
                           sharedByQueues(VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                                             .size = std::max<VkDeviceSize>(size, 64),
                                                             .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                                                      VK_BUFFER_USAGE_TRANSFER_DST_BIT}));
    name<VkBuffer>(VK_OBJECT_TYPE_BUFFER, buffer, label);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    buffer.memory = allocate(needs, memory);
    check(vkBindBufferMemory(device, buffer, buffer.memory->memory, buffer.memory->offset), "bind a buffer");
    if (memory != Memory::Device)
        buffer.mapped = {static_cast<std::byte*>(buffer.memory->mapped), static_cast<size_t>(size)};
    return buffer;
}

Texture Context::createTexture(const TextureInfo& info) const {
    requireImage(info);
    const bool isDepth = info.format == VK_FORMAT_D16_UNORM || info.format == VK_FORMAT_D32_SFLOAT;
    Texture texture{.extent = info.extent, .aspect = isDepth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT};
    texture.image = create(vkCreateImage, vkDestroyImage,
                           sharedByQueues(VkImageCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                                            .imageType = VK_IMAGE_TYPE_2D,
                                                            .format = info.format,
                                                            .extent = {info.extent.width, info.extent.height, 1},
                                                            .mipLevels = info.mips,
                                                            .arrayLayers = info.layers,
                                                            .samples = info.samples,
                                                            .usage = info.usage}));
    name<VkImage>(VK_OBJECT_TYPE_IMAGE, texture.image, info.name);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, texture.image, &needs);
    texture.memory = allocate(needs, Memory::Device);
    check(vkBindImageMemory(device, texture.image, texture.memory->memory, texture.memory->offset), "bind an image");
    texture.view =
        create(vkCreateImageView, vkDestroyImageView,
               VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = texture.image,
                                     .viewType = info.layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                                     .format = info.format,
                                     .subresourceRange = {texture.aspect, 0, info.mips, 0, info.layers}});
    return texture;
}

Owned<VkSampler> Context::createSampler(VkFilter filter, VkSamplerAddressMode edgesU, VkSamplerAddressMode edgesV,
                                        bool comparesDepth) const {
    const bool blendsMips = filter == VK_FILTER_LINEAR && !comparesDepth;
    return create(
        vkCreateSampler, vkDestroySampler,
        VkSamplerCreateInfo{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                            .magFilter = filter,
                            .minFilter = filter,
                            .mipmapMode = blendsMips ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                            .addressModeU = edgesU,
                            .addressModeV = edgesV,
                            .compareEnable = comparesDepth,
                            .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
                            .maxLod = VK_LOD_CLAMP_NONE});
}

DescriptorSets Context::createSets(std::span<const VkDescriptorType> bindings, uint32_t count, size_t shared) const {
    std::vector<VkDescriptorSetLayoutBinding> slots;
    std::vector<VkDescriptorPoolSize> sizes;
    for (const VkDescriptorType type : bindings) {
        slots.push_back(
            {static_cast<uint32_t>(slots.size()), type, 1,
             VkShaderStageFlags{slots.size() < shared ? VK_SHADER_STAGE_ALL : VK_SHADER_STAGE_COMPUTE_BIT}});
        sizes.push_back({type, count});
    }
    const auto slotCount = static_cast<uint32_t>(slots.size());
    DescriptorSets result{create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                 VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                                 nullptr, 0, slotCount, slots.data()}),
                          create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                 VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0,
                                                            count, slotCount, sizes.data()}),
                          std::vector<VkDescriptorSet>(count)};
    const std::vector<VkDescriptorSetLayout> layouts(count, result.layout);
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, result.pool, count,
                                           layouts.data()};
    check(vkAllocateDescriptorSets(device, &info, result.sets.data()), "allocate descriptor sets");
    return result;
}

void Context::write(VkDescriptorSet set, const std::vector<Binding>& bindings) const {
    std::vector<VkWriteDescriptorSet> writes;
    writes.reserve(bindings.size());
    for (const Binding& binding : bindings)
        writes.push_back({VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, binding.binding, 0, 1, binding.type,
                          &binding.imageInfo, &binding.bufferInfo});
    vkUpdateDescriptorSets(device, static_cast<uint32_t>(writes.size()), writes.data(), 0, nullptr);
}

void Context::barrier(VkCommandBuffer commands, Access before, Access after) const {
    const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, before.memory, after.memory};
    vkCmdPipelineBarrier(commands, before.stages, after.stages, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

void Context::transition(VkCommandBuffer commands, const Texture& texture, VkImageLayout from, VkImageLayout to,
                         uint32_t mip, Access before, Access after) const {
    const VkImageMemoryBarrier image{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .srcAccessMask = before.memory,
                                     .dstAccessMask = after.memory,
                                     .oldLayout = from,
                                     .newLayout = to,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = texture.image,
                                     .subresourceRange = {texture.aspect, mip, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
    vkCmdPipelineBarrier(commands, before.stages, after.stages, 0, 0, nullptr, 0, nullptr, 1, &image);
}

void Context::update(VkCommandBuffer commands, VkBuffer buffer, std::span<const std::byte> bytes,
                     VkDeviceSize offset) const {
    constexpr size_t kLargestUpdate = 65536;
    for (size_t done = 0; done < bytes.size(); done += kLargestUpdate)
        vkCmdUpdateBuffer(commands, buffer, offset + done, std::min(kLargestUpdate, bytes.size() - done), &bytes[done]);
}

} // namespace grassbake::gpu
