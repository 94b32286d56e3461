#include "engine.h"

#include <array>

using grassbake::gpu::check;

Engine::Engine() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    const char* debugNames = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const VkInstanceCreateInfo instanceInfo{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                            .pApplicationInfo = &application,
                                            .enabledExtensionCount = 1,
                                            .ppEnabledExtensionNames = &debugNames};
    check(vkCreateInstance(&instanceInfo, nullptr, &instance), "start");
    getInstanceProcAddr = vkGetInstanceProcAddr;
    uint32_t count = 1;
    check(vkEnumeratePhysicalDevices(instance, &count, &physicalDevice), "find a device");
    check(count == 0 ? VK_ERROR_INITIALIZATION_FAILED : VK_SUCCESS, "find a device");

    // Family 0 does graphics and compute on desktop drivers.
    std::array<VkQueueFamilyProperties, 16> families{};
    count = families.size();
    vkGetPhysicalDeviceQueueFamilyProperties(physicalDevice, &count, families.data());
    for (uint32_t family = 1; family < count; ++family)
        if ((families[family].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) == VK_QUEUE_COMPUTE_BIT)
            compute.family = family;
    queueFamilies = {compute.family, graphics.family};

    const float priority = 1;
    const std::array<VkDeviceQueueCreateInfo, 2> queues{
        {{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, graphics.family, 1, &priority},
         {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, compute.family, 1, &priority}}};
    VkPhysicalDeviceVulkan12Features features12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                .timelineSemaphore = VK_TRUE};
    const VkPhysicalDeviceVulkan13Features features13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                      .pNext = &features12,
                                                      .dynamicRendering = VK_TRUE};
    const VkDeviceCreateInfo deviceInfo{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features13, 0,
                                        compute.family == graphics.family ? 1U : 2U, queues.data()};
    check(vkCreateDevice(physicalDevice, &deviceInfo, nullptr, &device), "create a device");
    vkGetDeviceQueue(device, graphics.family, 0, &graphics.handle);
    vkGetDeviceQueue(device, compute.family, 0, &compute.handle);
#ifdef HAS_VMA
    allocateWithVma(*this);
#endif
}

Engine::~Engine() {
    allocateMemory = nullptr;
    freeMemory = nullptr;
    vkDestroyDevice(device, nullptr);
    vkDestroyInstance(instance, nullptr);
}
