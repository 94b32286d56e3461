#pragma once

#include <grassbake/gpu.h>

/// What an engine already has: a Vulkan 1.3 device, a queue to draw on, and where there is one, another for compute.
struct Engine : grassbake::HostDevice {
    struct Queue {
        uint32_t family = 0;
        VkQueue handle = VK_NULL_HANDLE;
    };

    Engine();
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine();

    Queue graphics;
    Queue compute;
};

/// Sets the host's allocateMemory and freeMemory to a Vulkan Memory Allocator, which lasts as long as they do.
void allocateWithVma(grassbake::HostDevice& host);
