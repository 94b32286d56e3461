#include "level.h"

#include <grassbake/grass.h>
#include <grassbake/vulkan_api.h>

#include <glm/gtc/type_ptr.hpp>

struct GrassbakeVulkan {
    grassbake::Grass grass;
    GrassbakeLevel level{grass.tiles(), grass.cuts()};
};

struct GrassbakeMaterial {
    grassbake::BladeMaterial pipelines;
};

namespace grassbake {
namespace {

template <class Value>
std::vector<Value> listOf(const Value* items, uint32_t count) {
    const std::span list = given(items, count);
    return {list.begin(), list.end()};
}

HostDevice hostOf(const GrassbakeHostDevice& device) {
    HostDevice host{.getInstanceProcAddr = device.getInstanceProcAddr,
                    .instance = device.instance,
                    .physicalDevice = device.physicalDevice,
                    .device = device.device,
                    .pipelineCache = device.pipelineCache,
                    .independentBlend = device.independentBlend,
                    .allocationCallbacks = device.allocationCallbacks,
                    .runJob = jobRunnerOf(device.runJob, device.user),
                    .queueFamilies = listOf(device.queueFamilies, device.queueFamilyCount),
                    .otherStages = device.otherStages};
    require(device.getInstanceProcAddr != nullptr && device.instance != VK_NULL_HANDLE &&
                device.physicalDevice != VK_NULL_HANDLE && device.device != VK_NULL_HANDLE,
            "the host's device lacks a handle, or vkGetInstanceProcAddr");
    require((device.allocateMemory == nullptr) == (device.freeMemory == nullptr),
            "allocateMemory and freeMemory go together");
    if (device.allocateMemory == nullptr)
        return host;
    host.allocateMemory = [device](const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                                   VkMemoryPropertyFlags preferred) {
        return std::bit_cast<MemoryBlock>(device.allocateMemory(device.user, &needs, required, preferred));
    };
    host.freeMemory = [device](const MemoryBlock& block) {
        const auto freed = std::bit_cast<GrassbakeMemoryBlock>(block);
        device.freeMemory(device.user, &freed);
    };
    return host;
}

GrassLimits limitsOf(const GrassbakeVulkanLimits& limits) {
    GrassLimits result{.stream = fromC(limits.stream), .motionViews = limits.motionViews};
    if (limits.viewCount > 0)
        result.viewBlades = listOf(limits.viewBlades, limits.viewCount);
    setUnlessZero(result.cutBytes, limits.cutBytes);
    setUnlessZero(result.framesInFlight, limits.framesInFlight);
    return result;
}

RenderTarget targetOf(const GrassbakeRenderTarget& target) {
    RenderTarget result{.depthFormat = target.depthFormat,
                        .reversedDepth = target.reversedDepth,
                        .renderPass = target.renderPass,
                        .subpass = target.subpass,
                        .motionAttachment = target.motionAttachment,
                        .viewMask = target.viewMask};
    if (target.colorCount > 0) {
        result.colorFormat = given(target.colorFormats);
        result.otherColorFormats = listOf(target.colorFormats + 1, target.colorCount - 1);
    }
    setUnlessZero(result.samples, target.samples);
    setUnlessZero(result.motionScale[0], target.motionScale[0]);
    setUnlessZero(result.motionScale[1], target.motionScale[1]);
    return result;
}

std::optional<VkViewport> viewportOf(const VkViewport& viewport) {
    return viewport.width == 0 ? std::nullopt : std::optional(viewport);
}

ShadowMap mapOf(const GrassbakeShadowMap& map) {
    if (map.depth == VK_NULL_HANDLE)
        return {};
    ShadowMap result{.depth = map.depth, .toClip = glm::make_mat4(map.toClip), .viewport = viewportOf(map.viewport)};
    setUnlessZero(result.bias, map.bias);
    return result;
}

View viewOf(const GrassbakeView& view, std::span<const GrassbakeView> all) {
    View result{.toClip = glm::make_mat4(view.toClip),
                .occluders = {.depth = view.occluders.depth,
                              .reversedDepth = view.occluders.reversedDepth,
                              .viewport = viewportOf(view.occluders.viewport)},
                .culls = !view.skipsCulling,
                .finestLevel = view.finestLevel};
    setUnlessZero(result.occluders.samples, view.occluders.samples);
    if (view.levelCount > 0)
        result.coarsestLevel = view.finestLevel + view.levelCount - 1;
    if (view.shadowTexels > 0) {
        result.shadow = {.texels = view.shadowTexels};
        const auto camera =
            std::ranges::find_if(all, [&](const GrassbakeView& other) { return &other == view.seenIn; });
        if (view.seenIn != nullptr) // update() refuses one that is not among them
            result.shadow->seenIn = static_cast<uint32_t>(camera - all.begin());
    }
    if (view.secondEye != nullptr)
        result.secondEye = {glm::make_mat4(view.secondEye), view.secondEyeDepth};
    return result;
}

Frame frameOf(const GrassbakeFrame& frame) {
    const Focus focus = focusOf(frame.conditions);
    Frame result{{conditionsOf(frame.conditions), fromC(frame.conditions.wind, frame.windTexture)},
                 focus.eye,
                 focus.focalPixels,
                 {},
                 mapOf(frame.nearShadow),
                 mapOf(frame.wideShadow)};
    const std::span views = given(frame.views, frame.viewCount);
    for (const GrassbakeView& view : views)
        result.views.push_back(viewOf(view, views));
    for (const GrassbakeShadowMap& map : given(frame.cascades, frame.cascadeCount))
        result.cascades.push_back(mapOf(map));
    return result;
}

/// Checks that it has room for the view.
Grass& grassWith(GrassbakeVulkan* grass, uint32_t view) {
    require(view < given(grass).grass.statistics().views.size(), "the view index is out of range");
    return grass->grass;
}

} // namespace
} // namespace grassbake

using namespace grassbake;

GrassbakeStatus grassbakeVulkanCreate(const GrassbakeHostDevice* device, const GrassbakeVulkanLimits* limits,
                                      GrassbakeVulkan** grass) {
    return guarded([&] {
        GrassbakeVulkan*& created = cleared(grass);
        created =
            new GrassbakeVulkan{Grass(hostOf(given(device)), limits == nullptr ? GrassLimits() : limitsOf(*limits))};
    });
}

void grassbakeVulkanDestroy(GrassbakeVulkan* grass) {
    delete grass;
}

GrassbakeLevel* grassbakeVulkanLevel(GrassbakeVulkan* grass) {
    return grass == nullptr ? nullptr : &grass->level;
}

GrassbakeStatus grassbakeVulkanUpdate(GrassbakeVulkan* grass, VkCommandBuffer commands, const GrassbakeFrame* frame) {
    return guarded([&] { given(grass).grass.update(commands, frameOf(given(frame))); });
}

GrassbakeStatus grassbakeVulkanCull(GrassbakeVulkan* grass, VkCommandBuffer commands, uint32_t view) {
    return guarded([&] { grassWith(grass, view).cull(commands, view); });
}

GrassbakeStatus grassbakeVulkanCreateMaterial(GrassbakeVulkan* grass, const GrassbakeRenderTarget* target,
                                              GrassbakeMaterial** material) {
    return guarded([&] {
        GrassbakeMaterial*& created = cleared(material);
        created = new GrassbakeMaterial{given(grass).grass.createMaterial(targetOf(given(target)))};
    });
}

void grassbakeVulkanDestroyMaterial(GrassbakeMaterial* material) {
    delete material;
}

GrassbakeStatus grassbakeVulkanDraw(GrassbakeVulkan* grass, VkCommandBuffer commands, uint32_t view,
                                    const GrassbakeMaterial* material, const GrassbakeCamera* camera) {
    return guarded([&] {
        grassWith(grass, view)
            .draw(commands, view, given(material).pipelines, std::bit_cast<DrawCamera>(given(camera)));
    });
}

VkDescriptorSetLayout grassbakeVulkanSetLayout(GrassbakeVulkan* grass) {
    return grass == nullptr ? VK_NULL_HANDLE : grass->grass.descriptorSetLayout();
}

VkDescriptorSet grassbakeVulkanSet(GrassbakeVulkan* grass, uint32_t view) {
    VkDescriptorSet set = VK_NULL_HANDLE;
    guarded([&] { set = grassWith(grass, view).descriptorSet(view); });
    return set;
}

GrassbakeStatus grassbakeVulkanDrawBlades(GrassbakeVulkan* grass, VkCommandBuffer commands, uint32_t view) {
    return guarded([&] { grassWith(grass, view).drawIndirect(commands, view); });
}

GrassbakeStatus grassbakeVulkanDrawPlants(GrassbakeVulkan* grass, VkCommandBuffer commands, uint32_t view) {
    return guarded([&] { grassWith(grass, view).drawPlantsIndirect(commands, view); });
}

GrassbakeStatus grassbakeVulkanFramesFinished(GrassbakeVulkan* grass) {
    return guarded([&] { given(grass).grass.framesFinished(); });
}

GrassbakeStatus grassbakeVulkanWaitForStreaming(GrassbakeVulkan* grass, bool* needsMore) {
    return guarded([&] {
        bool& more = cleared(needsMore);
        more = given(grass).grass.waitForStreaming();
    });
}

GrassbakeStatus grassbakeVulkanGetStatistics(GrassbakeVulkan* grass, GrassbakeVulkanStatistics* out) {
    return guarded([&] {
        GrassbakeVulkanStatistics& info = cleared(out);
        const GrassStatistics& source = given(grass).grass.statistics();
        info = {source.storedBlades, source.residentBlades, source.residentBytes, source.allocatedBytes,
                source.densityScale, source.detailScale,    source.drawDistance,  source.filling};
    });
}

GrassbakeStatus grassbakeVulkanGetViewStatistics(GrassbakeVulkan* grass, uint32_t view, GrassbakeViewStatistics* out) {
    return guarded([&] {
        GrassbakeViewStatistics& info = cleared(out);
        info = std::bit_cast<GrassbakeViewStatistics>(grassWith(grass, view).statistics().views[view]);
    });
}
