#pragma once

// Thin owners for Vulkan objects, on a device that belongs to someone else. A failed call throws Error.

#include <grassbake/gpu_functions.h>

#include <vulkan/vulkan_core.h>

#include <bit>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace grassbake {

/// Memory from the host's allocator.
struct MemoryBlock {
    VkDeviceMemory memory = VK_NULL_HANDLE; ///< null if there is none to be had
    VkDeviceSize offset = 0;
    void* mapped = nullptr;     ///< at `offset`, if it was required to be visible to the host
    void* allocation = nullptr; ///< the host's own, to free it by
};

/// The host's device: Vulkan 1.2 or later, with no feature or extension required. All after `device` is optional.
struct HostDevice {
    PFN_vkGetInstanceProcAddr getInstanceProcAddr = nullptr;
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physicalDevice = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    VkPipelineCache pipelineCache = VK_NULL_HANDLE;
    bool independentBlend = false; ///< that feature is enabled; only RenderTarget::otherColorFormats needs it
    const VkAllocationCallbacks* allocationCallbacks = nullptr;
    /// Both or neither, in place of vkAllocateMemory. A block is for a buffer or for an optimally tiled image.
    std::function<MemoryBlock(const VkMemoryRequirements& needs, VkMemoryPropertyFlags required,
                              VkMemoryPropertyFlags preferred)>
        allocateMemory{};
    std::function<void(const MemoryBlock& block)> freeMemory{};
    /// Streams on the host's threads, as a JobRunner. No other thread is then started.
    std::function<void(std::function<void()> job)> runJob{};
    /// To record update() and cull() for a compute queue: its family, and that of the graphics queue. They then share
    /// every buffer and image, and the host's semaphores order the two queues.
    std::vector<uint32_t> queueFamilies{};
    /// Any stages but vertex, fragment and compute in which the host's shaders read Grass::descriptorSet().
    VkPipelineStageFlags otherStages = 0;
};

/// What a pipeline draws into. Colour goes to the first attachment; without a colour format it draws depth alone.
struct RenderTarget {
    VkFormat colorFormat = VK_FORMAT_UNDEFINED;
    VkFormat depthFormat = VK_FORMAT_UNDEFINED;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    bool reversedDepth = false;               ///< nearer is greater
    VkRenderPass renderPass = VK_NULL_HANDLE; ///< null for dynamic rendering
    uint32_t subpass = 0;
    /// The pass's remaining colour attachments, in order, which keep their contents. Vulkan cannot be asked what a
    /// render pass holds, so each must be listed; VK_FORMAT_UNDEFINED stands for one that is unused.
    std::vector<VkFormat> otherColorFormats{};
    /// The attachment that gets the built-in material's motion vectors, or 0 for none. Its red and green become
    /// motionVector() times `motionScale`, which by default is the step in UV to where the pixel was.
    uint32_t motionAttachment = 0;
    float motionScale[2] = {0.5F, 0.5F};
    uint32_t viewMask = 0; ///< 0b11 in a multiview pass, of either kind, and the feature must be enabled
};

namespace gpu {

void check(VkResult result, std::string_view action);

/// Owns a Vulkan handle, which its destructor destroys.
template <class Handle>
class Owned {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

    Owned() = default;
    Owned(const HostDevice& host, Handle handle, Destroy destroy)
        : device_(host.device), callbacks_(host.allocationCallbacks), handle_(handle), destroy_(destroy) {}
    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(callbacks_, other.callbacks_);
        std::swap(handle_, other.handle_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }
    ~Owned() {
        if (handle_ != VK_NULL_HANDLE)
            destroy_(device_, handle_, callbacks_);
    }

    operator Handle() const { return handle_; }
    [[nodiscard]] const Handle* address() const { return &handle_; }

private:
    VkDevice device_ = VK_NULL_HANDLE;
    const VkAllocationCallbacks* callbacks_ = nullptr;
    Handle handle_ = VK_NULL_HANDLE;
    Destroy destroy_ = nullptr;
};

/// Upload and Readback memory is mapped and coherent.
enum class Memory { Device, Upload, Readback };

struct Buffer {
    std::shared_ptr<const MemoryBlock> memory;
    Owned<VkBuffer> handle;
    VkDeviceSize size = 0;
    std::span<std::byte> mapped;

    operator VkBuffer() const { return handle; }
};

struct TextureInfo {
    VkFormat format;
    VkExtent2D extent;
    VkImageUsageFlags usage;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    uint32_t mips = 1;
    VkFormatFeatureFlags features = 0; ///< that its uses need beyond `usage`, such as linear filtering
    uint32_t layers = 1;               ///< with more, its view is of the whole array
    const char* name = nullptr;        ///< for debuggers, here and below
};

struct Texture {
    std::shared_ptr<const MemoryBlock> memory;
    Owned<VkImage> image;
    Owned<VkImageView> view;
    VkExtent2D extent{};
    VkImageAspectFlags aspect = 0;
};

struct Shader {
    VkShaderStageFlagBits stage;
    std::span<const uint32_t> spirv;
    std::vector<uint32_t> constants{}; ///< the bits of up to four specialisation constants, from ID 0
};

/// Two-sided, with a dynamic viewport and scissor.
struct GraphicsPipelineInfo {
    VkPipelineLayout layout;
    RenderTarget target;
    std::vector<Shader> shaders;
    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST; ///< patches have three points
    uint32_t vertexStride = 0;
    std::vector<VkVertexInputAttributeDescription> attributes;
    bool testsDepth = true;
    bool writesDepth = true;
    bool blends = false; ///< by the source's alpha
    bool alphaToCoverage = false;
    uint32_t writtenColors = 1; ///< a bit for each attachment, in a target that has a colour format
    const char* name = nullptr;
};

/// One resource of a descriptor set.
struct Binding {
    Binding(uint32_t index, const Buffer& buffer, VkDescriptorType kind = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            VkDeviceSize offset = 0, VkDeviceSize size = VK_WHOLE_SIZE)
        : binding(index), type(kind), bufferInfo{buffer, offset, size} {}
    Binding(uint32_t index, VkImageView view, VkSampler sampler)
        : binding(index),
          type(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER), imageInfo{sampler, view,
                                                                     VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL} {}

    uint32_t binding;
    VkDescriptorType type;
    VkDescriptorBufferInfo bufferInfo{};
    VkDescriptorImageInfo imageInfo{};
};

/// Descriptor sets of one layout, whose bindings count from 0.
struct DescriptorSets {
    Owned<VkDescriptorSetLayout> layout;
    Owned<VkDescriptorPool> pool;
    std::vector<VkDescriptorSet> sets;
};

/// Pipeline stages, and how they touch memory.
struct Access {
    VkPipelineStageFlags stages;
    VkAccessFlags memory;
};
constexpr Access kAnyAccess{VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
constexpr Access kTransfer{VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
constexpr VkAccessFlags kShaderReads = VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_SHADER_READ_BIT;
constexpr Access kCompute{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, kShaderReads | VK_ACCESS_SHADER_WRITE_BIT};
constexpr Access kIndirect{VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT, VK_ACCESS_INDIRECT_COMMAND_READ_BIT};
constexpr Access kHostRead{VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT};

[[nodiscard]] constexpr Access operator|(Access a, Access b) {
    return {a.stages | b.stages, a.memory | b.memory};
}

/// A device's functions and properties, with helpers that create objects on it.
class Context : public HostDevice {
public:
    /// Throws Error if the device is older than Vulkan 1.2.
    explicit Context(const HostDevice& host);

    /// Throws Error if the limit called `name` is below what is needed.
    void requireLimit(std::string_view name, uint64_t limit, uint64_t needed) const;

    /// For example create(vkCreateSampler, vkDestroySampler, info), with this context's functions.
    template <class Handle, class Info>
    [[nodiscard]] Owned<Handle> create(VkResult(VKAPI_PTR* make)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                                                 Handle*),
                                       typename Owned<Handle>::Destroy destroy, const Info& info) const {
        Handle handle = VK_NULL_HANDLE;
        check(make(device, &info, allocationCallbacks, &handle), "create an object");
        return {*this, handle, destroy};
    }

    /// Does nothing unless the instance has VK_EXT_debug_utils, and `text` is not null.
    template <class Handle>
    void name(VkObjectType type, Handle handle, const char* text) const {
        const VkDebugUtilsObjectNameInfoEXT info{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr, type,
                                                 std::bit_cast<uint64_t>(handle), text};
        if (vkSetDebugUtilsObjectNameEXT != nullptr && text != nullptr)
            vkSetDebugUtilsObjectNameEXT(device, &info);
    }

    /// Any buffer can also be copied to and from.
    [[nodiscard]] Buffer createBuffer(VkDeviceSize size, VkBufferUsageFlags usage, Memory memory = Memory::Device,
                                      const char* label = nullptr) const;
    /// Throws Error if the device has no such image.
    [[nodiscard]] Texture createTexture(const TextureInfo& info) const;
    /// With `comparesDepth` it passes where the reference is no greater than the texel.
    [[nodiscard]] Owned<VkSampler> createSampler(VkFilter filter, VkSamplerAddressMode edges,
                                                 bool comparesDepth = false) const {
        return createSampler(filter, edges, edges, comparesDepth);
    }
    [[nodiscard]] Owned<VkSampler> createSampler(VkFilter filter, VkSamplerAddressMode edgesU,
                                                 VkSamplerAddressMode edgesV, bool comparesDepth = false) const;
    /// The first `shared` bindings are visible to every stage, and the rest to the compute stage.
    [[nodiscard]] DescriptorSets createSets(std::span<const VkDescriptorType> bindings, uint32_t count,
                                            size_t shared = SIZE_MAX) const;
    /// With 128 bytes of push constants for every stage.
    [[nodiscard]] Owned<VkPipelineLayout> createLayout(const std::vector<VkDescriptorSetLayout>& sets) const;
    /// Specialisation constant 0 is the longest workgroup that the device has, as a power of two from 128 to 512.
    [[nodiscard]] Owned<VkPipeline> createPipeline(VkPipelineLayout layout, std::span<const uint32_t> computeShader,
                                                   const char* label = nullptr) const;
    [[nodiscard]] Owned<VkPipeline> createPipeline(const GraphicsPipelineInfo& info) const;

    void write(VkDescriptorSet set, const std::vector<Binding>& bindings) const;

    void barrier(VkCommandBuffer commands, Access before, Access after) const;
    /// Of every layer of one mip.
    void transition(VkCommandBuffer commands, const Texture& texture, VkImageLayout from, VkImageLayout to,
                    uint32_t mip = 0, Access before = kAnyAccess, Access after = kAnyAccess) const;
    /// Copies `bytes`, a multiple of 4, through the command buffer. For small data.
    void update(VkCommandBuffer commands, VkBuffer buffer, std::span<const std::byte> bytes,
                VkDeviceSize offset = 0) const;
    template <class Constants>
    void push(VkCommandBuffer commands, VkPipelineLayout layout, const Constants& constants) const {
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof(constants), &constants);
    }

#define GRASSBAKE_DECLARE(name) PFN_##name name = nullptr;
    GRASSBAKE_INSTANCE_FUNCTIONS(GRASSBAKE_DECLARE)
    GRASSBAKE_DEVICE_FUNCTIONS(GRASSBAKE_DECLARE)
#undef GRASSBAKE_DECLARE
    VkPhysicalDeviceProperties properties{};

private:
    void requireImage(const TextureInfo& info) const;
    [[nodiscard]] std::shared_ptr<const MemoryBlock> allocate(const VkMemoryRequirements& needs, Memory memory) const;
    template <class CreateInfo>
    [[nodiscard]] CreateInfo sharedByQueues(CreateInfo info) const;

    VkPhysicalDeviceMemoryProperties memoryTypes_{};
};

template <class Value>
[[nodiscard]] std::span<const std::byte> bytesOf(const Value& value) {
    return std::as_bytes(std::span(&value, 1));
}

} // namespace gpu
} // namespace grassbake
