/* The part of a host that is written in C. */
#include <grassbake/vulkan_api.h>

#include <string.h>

/* Begins a frame with one view, and culls it. */
GrassbakeStatus beginFrameInC(GrassbakeVulkan* grass, VkCommandBuffer commands, const GrassbakeConditions* conditions,
                              const float toClip[16]) {
    GrassbakeView view = {.skipsCulling = false};
    memcpy(view.toClip, toClip, sizeof(view.toClip));
    const GrassbakeFrame frame = {.conditions = *conditions, .views = &view, .viewCount = 1};
    const GrassbakeStatus status = grassbakeVulkanUpdate(grass, commands, &frame);
    return status == GRASSBAKE_OK ? grassbakeVulkanCull(grass, commands, 0) : status;
}
