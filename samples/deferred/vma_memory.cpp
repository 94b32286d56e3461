#include "engine.h"

#include <cstdio>

#define VMA_IMPLEMENTATION
#include <vk_mem_alloc.h>

void allocateWithVma(grassbake::HostDevice& host) {
    const VmaAllocatorCreateInfo info{.physicalDevice = host.physicalDevice,
                                      .device = host.device,
                                      .instance = host.instance,
                                      .vulkanApiVersion = VK_API_VERSION_1_3};
    VmaAllocator created = VK_NULL_HANDLE;
    grassbake::gpu::check(vmaCreateAllocator(&info, &created), "create an allocator");
    const std::shared_ptr<VmaAllocator_T> allocator(created, vmaDestroyAllocator);

    host.allocateMemory = [allocator](const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                                      VkMemoryPropertyFlags preferred) {
        const bool isMapped = (required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0;
        const VmaAllocationCreateInfo wanted{.flags = isMapped ? VMA_ALLOCATION_CREATE_MAPPED_BIT : 0U,
                                             .requiredFlags = required,
                                             .preferredFlags = preferred};
        VmaAllocation allocation = VK_NULL_HANDLE;
        VmaAllocationInfo place{};
        if (vmaAllocateMemory(allocator.get(), &needs, &wanted, &allocation, &place) != VK_SUCCESS)
            return grassbake::MemoryBlock();
        return grassbake::MemoryBlock{place.deviceMemory, place.offset, place.pMappedData, allocation};
    };
    host.freeMemory = [allocator](const grassbake::MemoryBlock& block) {
        vmaFreeMemory(allocator.get(), static_cast<VmaAllocation>(block.allocation));
    };
    std::puts("Memory comes from VMA");
}
