/* The Vulkan runtime for C, and for C++ without exceptions or RTTI. Link grassbake_runtime_c. It follows grass.h and
 * frame.h, whose comments hold here too.
 *
 * Zero every struct first: but for GrassbakeConditions, a member that is 0 or null is left out or takes its default.
 * A matrix is 16 floats, column by column, and takes positions in metres from the eye to Vulkan's clip space. */
#ifndef GRASSBAKE_VULKAN_API_H
#define GRASSBAKE_VULKAN_API_H

#include <grassbake/stream_api.h>

#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GrassbakeVulkan GrassbakeVulkan;
typedef struct GrassbakeMaterial GrassbakeMaterial;

typedef struct GrassbakeMemoryBlock {
    VkDeviceMemory memory; /* null if there is none to be had */
    VkDeviceSize offset;
    void* mapped;     /* at `offset`, if it was required to be visible to the host */
    void* allocation; /* the host's own, to free it by */
} GrassbakeMemoryBlock;

/* Vulkan 1.2 or later, with no feature or extension required. All after `device` is optional. */
typedef struct GrassbakeHostDevice {
    PFN_vkGetInstanceProcAddr getInstanceProcAddr;
    VkInstance instance;
    VkPhysicalDevice physicalDevice;
    VkDevice device;
    VkPipelineCache pipelineCache;
    bool independentBlend; /* that feature is enabled; only a target with several colour formats needs it */
    const VkAllocationCallbacks* allocationCallbacks;
    void* user; /* for the next three */
    /* Both or neither, in place of vkAllocateMemory. A block is for a buffer or for an optimally tiled image. */
    GrassbakeMemoryBlock (*allocateMemory)(void* user, const VkMemoryRequirements* needs,
                                           VkMemoryPropertyFlags required, VkMemoryPropertyFlags preferred);
    void (*freeMemory)(void* user, const GrassbakeMemoryBlock* block);
    GrassbakeRunJob runJob;        /* with it, no thread is started */
    const uint32_t* queueFamilies; /* to update and cull on a compute queue: its family, and the graphics queue's */
    uint32_t queueFamilyCount;
    VkPipelineStageFlags otherStages; /* beyond vertex, fragment and compute, that read the descriptor set */
} GrassbakeHostDevice;

typedef struct GrassbakeVulkanLimits {
    GrassbakeStreamLimits stream;
    const uint32_t* viewBlades; /* the most blades drawn in each view, at 48 bytes each */
    uint32_t viewCount;
    size_t cutBytes;
    uint32_t framesInFlight; /* at an update, the GPU has finished the frame of this many updates ago */
    uint32_t motionViews;    /* so many views, from the first, have motion vectors, at 16 bytes more a blade */
} GrassbakeVulkanLimits;

/* What the built-in material draws into. */
typedef struct GrassbakeRenderTarget {
    const VkFormat* colorFormats; /* of every attachment: colour goes to the first, and with none it draws depth */
    uint32_t colorCount;
    VkFormat depthFormat;
    VkSampleCountFlagBits samples;
    bool reversedDepth;
    VkRenderPass renderPass; /* null for dynamic rendering */
    uint32_t subpass;
    uint32_t motionAttachment;
    float motionScale[2]; /* times the motion in device coordinates; the default gives the step back in UV */
    uint32_t viewMask;    /* 3 in a multiview pass */
} GrassbakeRenderTarget;

/* An orthographic depth image of the sun's view. Depth may run either way. */
typedef struct GrassbakeShadowMap {
    VkImageView depth;
    float toClip[16];
    float bias;          /* metres toward the sun */
    VkViewport viewport; /* as it was drawn, unless that was the whole image, unflipped, with depths from 0 to 1 */
} GrassbakeShadowMap;

/* The depth of what the host has drawn this frame, before any grass. */
typedef struct GrassbakeOccluders {
    VkImageView depth;
    VkSampleCountFlagBits samples;
    bool reversedDepth;
    VkViewport viewport; /* as in GrassbakeShadowMap */
} GrassbakeOccluders;

typedef struct GrassbakeView {
    float toClip[16]; /* without any jitter */
    GrassbakeOccluders occluders;
    bool skipsCulling;
    uint32_t finestLevel;               /* of the blades' four LODs */
    uint32_t levelCount;                /* from that one */
    uint32_t shadowTexels;              /* above 0, it is the view of a shadow map this wide */
    const struct GrassbakeView* seenIn; /* the view of this frame whose picture alone that map is for, if it is */
    const float* secondEye;             /* a matrix, for multiview */
    VkImageView secondEyeDepth;         /* its occluders */
} GrassbakeView;

typedef struct GrassbakeFrame {
    GrassbakeConditions conditions;
    VkImageView windTexture;
    const GrassbakeView* views;
    uint32_t viewCount;
    /* What the built-in material and light.glsl receive shadows from: a near map or cascades, and a wide map. */
    GrassbakeShadowMap nearShadow;
    const GrassbakeShadowMap* cascades;
    uint32_t cascadeCount;
    GrassbakeShadowMap wideShadow;
} GrassbakeFrame;

/* Usually that of the view, with any jitter. */
typedef struct GrassbakeCamera {
    float toClip[16];
    float position[3]; /* from the eye */
    float secondEye[16];
} GrassbakeCamera;

/* Of the last frame that the GPU is known to have finished. */
typedef struct GrassbakeViewStatistics {
    uint32_t visibleChunks;
    uint32_t drawnBlades;
    uint32_t droppedBlades; /* for want of room */
    uint64_t triangles;
    uint32_t drawnPlants; /* which count among the blades too */
} GrassbakeViewStatistics;

typedef struct GrassbakeVulkanStatistics {
    uint64_t storedBlades;
    uint64_t residentBlades;
    size_t residentBytes;
    size_t allocatedBytes;
    float densityScale; /* below 1 while the stream limits thin the grass */
    float detailScale;  /* below 1 while a full view does */
    float drawDistance;
    bool filling; /* more has to be uploaded before the grass is as it should be */
} GrassbakeVulkanStatistics;

/* `limits` may be null. */
GRASSBAKE_API GrassbakeStatus grassbakeVulkanCreate(const GrassbakeHostDevice* device,
                                                    const GrassbakeVulkanLimits* limits, GrassbakeVulkan** grass);
/* Once the GPU has finished its work. Accepts null. */
GRASSBAKE_API void grassbakeVulkanDestroy(GrassbakeVulkan* grass);
/* This call and the others that return a handle give null for an argument that is null or out of range. */
GRASSBAKE_API GrassbakeLevel* grassbakeVulkanLevel(GrassbakeVulkan* grass);

/* Begins a frame, outside any render pass. What it records must be submitted. */
GRASSBAKE_API GrassbakeStatus grassbakeVulkanUpdate(GrassbakeVulkan* grass, VkCommandBuffer commands,
                                                    const GrassbakeFrame* frame);
/* Once for each of the frame's views, outside any render pass. It changes the bound compute pipeline and sets. */
GRASSBAKE_API GrassbakeStatus grassbakeVulkanCull(GrassbakeVulkan* grass, VkCommandBuffer commands, uint32_t view);

GRASSBAKE_API GrassbakeStatus grassbakeVulkanCreateMaterial(GrassbakeVulkan* grass, const GrassbakeRenderTarget* target,
                                                            GrassbakeMaterial** material);
/* Accepts null. */
GRASSBAKE_API void grassbakeVulkanDestroyMaterial(GrassbakeMaterial* material);
/* Inside the host's render pass, with the viewport and the scissor set. */
GRASSBAKE_API GrassbakeStatus grassbakeVulkanDraw(GrassbakeVulkan* grass, VkCommandBuffer commands, uint32_t view,
                                                  const GrassbakeMaterial* material, const GrassbakeCamera* camera);

/* For a material of your own: bind its pipeline and the view's set, which is another one each frame, and draw. */
GRASSBAKE_API VkDescriptorSetLayout grassbakeVulkanSetLayout(GrassbakeVulkan* grass);
GRASSBAKE_API VkDescriptorSet grassbakeVulkanSet(GrassbakeVulkan* grass, uint32_t view);
GRASSBAKE_API GrassbakeStatus grassbakeVulkanDrawBlades(GrassbakeVulkan* grass, VkCommandBuffer commands,
                                                        uint32_t view);
GRASSBAKE_API GrassbakeStatus grassbakeVulkanDrawPlants(GrassbakeVulkan* grass, VkCommandBuffer commands,
                                                        uint32_t view);

/* Says that the GPU has finished every frame so far, which brings the statistics up to date. */
GRASSBAKE_API GrassbakeStatus grassbakeVulkanFramesFinished(GrassbakeVulkan* grass);
/* For a loading screen. Blocks until streaming has something for the next update, or needs no more. */
GRASSBAKE_API GrassbakeStatus grassbakeVulkanWaitForStreaming(GrassbakeVulkan* grass, bool* needsMore);

GRASSBAKE_API GrassbakeStatus grassbakeVulkanGetStatistics(GrassbakeVulkan* grass, GrassbakeVulkanStatistics* out);
GRASSBAKE_API GrassbakeStatus grassbakeVulkanGetViewStatistics(GrassbakeVulkan* grass, uint32_t view,
                                                               GrassbakeViewStatistics* out);

#ifdef __cplusplus
}
#endif

#endif
