#include "preview/device.h"

#include <grassbake/error.h>

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <optional>

/// An instance's function, within Device::State.
#define GRASSBAKE_FIND(name) reinterpret_cast<PFN_##name>(host.getInstanceProcAddr(host.instance, #name))

namespace grassbake {
namespace {

Error noVulkan(const std::string& cause) {
    return {"no-vulkan", cause,
            "Install a graphics driver, or to draw on the CPU, Mesa's lavapipe (mesa-vulkan-drivers)."};
}

int speedOf(VkPhysicalDeviceType type) {
    return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3 : type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

/// Adds the extension `name` to `enabled` if `enumerate` lists it, and says whether it does.
template <class Enumerate>
bool enableIfOffered(const char* name, std::vector<const char*>& enabled, const Enumerate& enumerate) {
    const auto nameOf = [](const VkExtensionProperties& each) { return std::string_view(each.extensionName); };
    const bool offered = std::ranges::count(listAll<VkExtensionProperties>(enumerate), name, nameOf) != 0;
    if (offered)
        enabled.push_back(name);
    return offered;
}

} // namespace

struct Device::State {
    State() = default;
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() {
        pool = {};
        if (host.device != VK_NULL_HANDLE)
            GRASSBAKE_FIND(vkDestroyDevice)(host.device, nullptr);
        if (messenger != VK_NULL_HANDLE)
            GRASSBAKE_FIND(vkDestroyDebugUtilsMessengerEXT)(host.instance, messenger, nullptr);
        if (host.instance != VK_NULL_HANDLE)
            GRASSBAKE_FIND(vkDestroyInstance)(host.instance, nullptr);
        std::fputs(messages.c_str(), stderr); // too late to throw: objects that were never destroyed
    }

    static VKAPI_ATTR VkBool32 VKAPI_CALL collect(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                                  VkDebugUtilsMessageTypeFlagsEXT,
                                                  const VkDebugUtilsMessengerCallbackDataEXT* data, void* self) {
        State& state = *static_cast<State*>(self);
        const std::lock_guard lock(state.messagesMutex);
        state.messages.append(data->pMessage).append("\n");
        return VK_FALSE;
    }

    void createInstance(std::vector<const char*> extensions, bool validation) {
        host.getInstanceProcAddr = loadVulkanEntryPoint();
        if (host.getInstanceProcAddr == nullptr)
            throw noVulkan("the Vulkan loader is not installed");
        if (validation)
            extensions.insert(extensions.end(),
                              {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
        // The loader hides MoltenVK from programs that do not ask for such drivers.
        const bool listsPortable =
            enableIfOffered("VK_KHR_portability_enumeration", extensions, [&](uint32_t* count, auto items) {
                GRASSBAKE_FIND(vkEnumerateInstanceExtensionProperties)(nullptr, count, items);
            });

        const char* layer = "VK_LAYER_KHRONOS_validation";
        const VkValidationFeatureEnableEXT synchronisation =
            VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
        const VkValidationFeaturesEXT features{VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1, &synchronisation};
        const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                            .pApplicationName = "grassbake",
                                            .apiVersion = VK_API_VERSION_1_3};
        const VkInstanceCreateFlags portable = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
        const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .pNext = validation ? &features : nullptr,
                                        .flags = listsPortable ? portable : 0,
                                        .pApplicationInfo = &application,
                                        .enabledLayerCount = validation ? 1U : 0U,
                                        .ppEnabledLayerNames = &layer,
                                        .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                        .ppEnabledExtensionNames = extensions.data()};
        VkInstance instance = VK_NULL_HANDLE;
        const VkResult result = GRASSBAKE_FIND(vkCreateInstance)(&info, nullptr, &instance);
        if (result == VK_ERROR_LAYER_NOT_PRESENT)
            throw Error("no-vulkan-validation", "the Vulkan validation layer is not installed",
                        "Install it (vulkan-validationlayers), or unset GRASSBAKE_VULKAN_VALIDATION.");
        if (result != VK_SUCCESS)
            throw noVulkan(fmt::format("no Vulkan driver would start (VkResult {})", static_cast<int>(result)));
        host.instance = instance;

        const VkDebugUtilsMessengerCreateInfoEXT listener{
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
            .messageSeverity =
                VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            .messageType =
                VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
            .pfnUserCallback = collect,
            .pUserData = this};
        if (validation)
            gpu::check(GRASSBAKE_FIND(vkCreateDebugUtilsMessengerEXT)(instance, &listener, nullptr, &messenger),
                       "listen for messages");
    }

    [[nodiscard]] std::optional<uint32_t> findQueueFamily(VkPhysicalDevice candidate,
                                                          const DeviceOptions& options) const {
        constexpr VkQueueFlags kNeeded = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
        const auto families = listAll<VkQueueFamilyProperties>([&](uint32_t* count, auto items) {
            GRASSBAKE_FIND(vkGetPhysicalDeviceQueueFamilyProperties)(candidate, count, items);
        });
        for (uint32_t index = 0; index < families.size(); ++index)
            if ((families[index].queueFlags & kNeeded) == kNeeded &&
                (!options.accepts || options.accepts(host.instance, candidate, index)))
                return index;
        return std::nullopt;
    }

    void choosePhysicalDevice(const DeviceOptions& options) {
        const char* wanted = std::getenv("GRASSBAKE_DEVICE");
        int bestSpeed = 0;
        for (VkPhysicalDevice candidate : listAll<VkPhysicalDevice>([&](uint32_t*count, auto items) {
                 GRASSBAKE_FIND(vkEnumeratePhysicalDevices)(host.instance, count, items);
             })) {
            VkPhysicalDeviceProperties properties;
            GRASSBAKE_FIND(vkGetPhysicalDeviceProperties)(candidate, &properties);
            if (properties.apiVersion < VK_API_VERSION_1_3 || speedOf(properties.deviceType) <= bestSpeed ||
                (wanted != nullptr && std::string_view(properties.deviceName).find(wanted) == std::string_view::npos))
                continue;
            if (const std::optional<uint32_t> found = findQueueFamily(candidate, options)) {
                host.physicalDevice = candidate;
                family = *found;
                bestSpeed = speedOf(properties.deviceType);
            }
        }
        if (bestSpeed == 0)
            throw noVulkan(wanted == nullptr
                               ? "there is no Vulkan 1.3 device that can draw here"
                               : fmt::format("no Vulkan 1.3 device has \"{}\" (GRASSBAKE_DEVICE) in its name", wanted));
    }

    void createDevice(std::vector<const char*> extensions) {
        // A driver that offers this, as MoltenVK does, demands it.
        enableIfOffered("VK_KHR_portability_subset", extensions, [&](uint32_t* count, auto items) {
            GRASSBAKE_FIND(vkEnumerateDeviceExtensionProperties)(host.physicalDevice, nullptr, count, items);
        });
        VkPhysicalDeviceFeatures offered;
        GRASSBAKE_FIND(vkGetPhysicalDeviceFeatures)(host.physicalDevice, &offered);
        tessellation = offered.tessellationShader == VK_TRUE && offered.geometryShader == VK_TRUE &&
                       offered.vertexPipelineStoresAndAtomics == VK_TRUE;
        host.otherStages = tessellation ? VK_PIPELINE_STAGE_TESSELLATION_CONTROL_SHADER_BIT |
                                              VK_PIPELINE_STAGE_TESSELLATION_EVALUATION_SHADER_BIT |
                                              VK_PIPELINE_STAGE_GEOMETRY_SHADER_BIT
                                        : 0;
        host.independentBlend = offered.independentBlend == VK_TRUE;
        const VkPhysicalDeviceFeatures features{.fullDrawIndexUint32 = offered.fullDrawIndexUint32,
                                                .independentBlend = offered.independentBlend,
                                                .geometryShader = tessellation,
                                                .tessellationShader = tessellation,
                                                .vertexPipelineStoresAndAtomics = tessellation};
        VkPhysicalDeviceVulkan11Features features11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                                    .multiview = VK_TRUE};
        const VkPhysicalDeviceVulkan13Features features13{.sType =
                                                              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                          .pNext = &features11,
                                                          .dynamicRendering = VK_TRUE};
        const float priority = 1;
        const VkDeviceQueueCreateInfo queues{
            VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};
        const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                      .pNext = &features13,
                                      .queueCreateInfoCount = 1,
                                      .pQueueCreateInfos = &queues,
                                      .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                      .ppEnabledExtensionNames = extensions.data(),
                                      .pEnabledFeatures = &features};
        gpu::check(GRASSBAKE_FIND(vkCreateDevice)(host.physicalDevice, &info, nullptr, &host.device),
                   "create a device");

        gpu = std::make_unique<gpu::Context>(host);
        gpu->vkGetDeviceQueue(host.device, family, 0, &queue);
        pool = gpu->create(gpu->vkCreateCommandPool, gpu->vkDestroyCommandPool,
                           VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                                   VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family});
    }

    HostDevice host;
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    std::unique_ptr<gpu::Context> gpu;
    uint32_t family = 0;
    VkQueue queue = VK_NULL_HANDLE;
    bool tessellation = false;
    gpu::Owned<VkCommandPool> pool;
    std::vector<VkCommandBuffer> idleCommands; ///< several, since run() may be called while recording for run()
    std::mutex messagesMutex;
    std::string messages;
};

Device::Device(const DeviceOptions& options) : state_(std::make_unique<State>()) {
    state_->createInstance(options.instanceExtensions,
                           options.validation || std::getenv("GRASSBAKE_VULKAN_VALIDATION") != nullptr);
    state_->choosePhysicalDevice(options);
    state_->createDevice(options.deviceExtensions);
}

Device::~Device() = default;

const gpu::Context& Device::gpu() const {
    return *state_->gpu;
}

VkQueue Device::queue() const {
    return state_->queue;
}

uint32_t Device::queueFamily() const {
    return state_->family;
}

uint32_t Device::largestTarget() const {
    const VkPhysicalDeviceLimits& most = gpu().properties.limits;
    return std::min({most.maxImageDimension2D, most.maxFramebufferWidth, most.maxFramebufferHeight,
                     most.maxViewportDimensions[0], most.maxViewportDimensions[1]});
}

bool Device::hasTessellation() const {
    return state_->tessellation;
}

void Device::waitIdle() const {
    gpu::check(gpu().vkDeviceWaitIdle(gpu().device), "finish its work");
    const std::lock_guard lock(state_->messagesMutex);
    if (!state_->messages.empty())
        throw Error("vulkan-validation", "the Vulkan validation layer reports: " + std::exchange(state_->messages, {}),
                    "Please report this, with the command that was run.");
}

void Device::run(const std::function<void(VkCommandBuffer)>& record) const {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    if (state_->idleCommands.empty()) {
        const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, state_->pool,
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
        gpu::check(gpu().vkAllocateCommandBuffers(gpu().device, &info, &commands), "allocate a command buffer");
    } else {
        commands = state_->idleCommands.back();
        state_->idleCommands.pop_back();
    }
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                         VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    gpu::check(gpu().vkBeginCommandBuffer(commands, &begin), "begin a command buffer");
    gpu().barrier(commands, gpu::kAnyAccess, gpu::kAnyAccess);
    record(commands);
    gpu().barrier(commands, gpu::kAnyAccess, gpu::kAnyAccess | gpu::kHostRead);
    gpu::check(gpu().vkEndCommandBuffer(commands), "record a command buffer");
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    gpu::check(gpu().vkQueueSubmit(queue(), 1, &submit, VK_NULL_HANDLE), "submit commands");
    state_->idleCommands.push_back(commands);
    waitIdle();
}

} // namespace grassbake

#undef GRASSBAKE_FIND
