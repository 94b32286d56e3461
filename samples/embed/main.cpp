// A host with its own Vulkan 1.2 device, render pass and frame loop. It walks a mower through a .grass file with two
// frames in flight, and saves the last frame. Usage: embed FILE.grass OUT.ppm

#include <grassbake/grass.h>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <array>
#include <fstream>
#include <iostream>

namespace {

using namespace grassbake;
using gpu::check;

constexpr VkExtent2D kSize{640, 360};
constexpr float kFieldOfView = 1; // radians
constexpr uint32_t kFramesInFlight = 2;
constexpr uint32_t kFrameCount = 24;

/// What an engine already has.
struct Engine : HostDevice {
    Engine() {
        const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                            .apiVersion = VK_API_VERSION_1_2};
        const VkInstanceCreateInfo instanceInfo{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                                .pApplicationInfo = &application};
        check(vkCreateInstance(&instanceInfo, nullptr, &instance), "start");
        getInstanceProcAddr = vkGetInstanceProcAddr;
        uint32_t count = 1;
        check(vkEnumeratePhysicalDevices(instance, &count, &physicalDevice), "find a device");
        check(count == 0 ? VK_ERROR_INITIALIZATION_FAILED : VK_SUCCESS, "find a device");

        const float priority = 1; // for a queue of family 0, which does graphics and compute on desktop drivers
        const VkDeviceQueueCreateInfo queueInfo{
            VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
        const VkDeviceCreateInfo deviceInfo{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queueInfo};
        check(vkCreateDevice(physicalDevice, &deviceInfo, nullptr, &device), "create a device");
        vkGetDeviceQueue(device, 0, 0, &queue);
    }
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine() {
        vkDestroyDevice(device, nullptr);
        vkDestroyInstance(instance, nullptr);
    }

    VkQueue queue = VK_NULL_HANDLE;
};

/// Stands in for the engine's window.
struct Screen {
    explicit Screen(const gpu::Context& gpu)
        : color(gpu.createTexture(
              {target.colorFormat, kSize, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT})),
          depth(gpu.createTexture({target.depthFormat, kSize, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT})),
          pixels(gpu.createBuffer(4ULL * kSize.width * kSize.height, 0, gpu::Memory::Readback)) {
        const auto cleared = [](VkFormat format, VkImageLayout last) {
            return VkAttachmentDescription{.format = format,
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                           .finalLayout = last};
        };
        const VkAttachmentReference colorUse{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
        const VkAttachmentReference depthUse{1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
        const std::array attachments{cleared(target.colorFormat, colorUse.layout),
                                     cleared(target.depthFormat, depthUse.layout)};
        const VkSubpassDescription subpass{
            .colorAttachmentCount = 1, .pColorAttachments = &colorUse, .pDepthStencilAttachment = &depthUse};
        pass = gpu.create(vkCreateRenderPass, vkDestroyRenderPass,
                          VkRenderPassCreateInfo{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 2,
                                                 attachments.data(), 1, &subpass});
        const std::array<VkImageView, 2> views{color.view, depth.view};
        framebuffer = gpu.create(vkCreateFramebuffer, vkDestroyFramebuffer,
                                 VkFramebufferCreateInfo{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, 2,
                                                         views.data(), kSize.width, kSize.height, 1});
        target.renderPass = pass;
    }

    void begin(VkCommandBuffer commands) const {
        const std::array clears{VkClearValue{.color = {{0.03F, 0.06F, 0.015F, 1}}},
                                VkClearValue{.depthStencil = {1, 0}}};
        const VkRenderPassBeginInfo info{
            VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass, framebuffer, {{}, kSize}, 2, clears.data()};
        vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
        const VkViewport viewport{0, 0, kSize.width, kSize.height, 0, 1};
        vkCmdSetViewport(commands, 0, 1, &viewport);
        vkCmdSetScissor(commands, 0, 1, &info.renderArea);
    }

    void end(const gpu::Context& gpu, VkCommandBuffer commands) const {
        vkCmdEndRenderPass(commands);
        gpu.transition(commands, color, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        const VkBufferImageCopy all{.imageSubresource = {color.aspect, 0, 0, 1},
                                    .imageExtent = {kSize.width, kSize.height, 1}};
        vkCmdCopyImageToBuffer(commands, color.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels, 1, &all);
        gpu.barrier(commands, gpu::kAnyAccess, gpu::kAnyAccess | gpu::kHostRead);
    }

    void save(const char* path) const {
        std::ofstream file(path, std::ios::binary);
        file.exceptions(std::ios::failbit | std::ios::badbit);
        file << "P6 " << kSize.width << ' ' << kSize.height << " 255\n";
        for (size_t byte = 0; byte < pixels.mapped.size(); byte += 4)
            file.write(reinterpret_cast<const char*>(&pixels.mapped[byte]), 3);
    }

    RenderTarget target{VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_D32_SFLOAT};
    gpu::Texture color, depth;
    gpu::Buffer pixels;
    gpu::Owned<VkRenderPass> pass;
    gpu::Owned<VkFramebuffer> framebuffer;
};

/// Where the camera and the mower are at a time.
Frame frameAt(double seconds, glm::dvec3 mower) {
    const glm::vec3 toEye(2, 2.5F, 4);
    glm::mat4 projection = glm::perspectiveRH_ZO(kFieldOfView, float{kSize.width} / kSize.height, 0.1F, 1000.0F);
    projection[1][1] *= -1; // Vulkan's Y points down

    Frame frame;
    frame.seconds = seconds;
    frame.eye = mower + glm::dvec3(toEye);
    frame.focalPixels = focalPixels(kSize.height, kFieldOfView);
    frame.views = {{.toClip = projection * glm::lookAt({0, 0, 0}, -toEye, glm::vec3(0, 1, 0))}}; // from the eye
    frame.tramplers = {{.centre = mower + glm::dvec3(-1.5, 0, 0)}};
    return frame;
}

void run(const char* input, const char* output) {
    const Reader file(pathFromUtf8(input));
    const Layer& layer = file.layers().at(0);
    const WorldBox start = layer.toWorld(layer.bounds(layer.chunks.at(layer.chunks.size() / 2)));

    const Engine engine;
    const gpu::Context gpu(engine);
    const Screen screen(gpu);
    const auto pool = gpu.create(vkCreateCommandPool, vkDestroyCommandPool,
                                 VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                                         VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT});
    std::array<VkCommandBuffer, kFramesInFlight> commandBuffers{};
    const VkCommandBufferAllocateInfo wanted{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                             VK_COMMAND_BUFFER_LEVEL_PRIMARY, kFramesInFlight};
    check(vkAllocateCommandBuffers(engine.device, &wanted, commandBuffers.data()), "allocate command buffers");
    std::array<gpu::Owned<VkFence>, kFramesInFlight> fences;
    for (gpu::Owned<VkFence>& fence : fences)
        fence =
            gpu.create(vkCreateFence, vkDestroyFence,
                       VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT});

    Grass grass(engine, {.framesInFlight = kFramesInFlight});
    grass.tiles().add(file);
    const BladeMaterial material = grass.createMaterial(screen.target);

    for (uint32_t number = 0; number < kFrameCount; ++number) {
        VkCommandBuffer commands = commandBuffers[number % kFramesInFlight];
        const gpu::Owned<VkFence>& fence = fences[number % kFramesInFlight];
        check(vkWaitForFences(engine.device, 1, fence.address(), VK_TRUE, UINT64_MAX), "finish a frame");
        check(vkResetFences(engine.device, 1, fence.address()), "reset a fence");
        const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
        check(vkBeginCommandBuffer(commands, &begin), "begin a frame");

        const double seconds = number / 10.0;
        const glm::dvec3 mower = (start.min + start.max) / 2.0 + glm::dvec3(seconds, 0, 0);
        const Frame frame = frameAt(seconds, mower);
        grass.cut({.centre = mower, .radius = 0.8}, seconds);
        grass.update(commands, frame);
        grass.cull(commands, 0);
        screen.begin(commands);
        grass.draw(commands, 0, material, {frame.views[0].toClip});
        screen.end(gpu, commands);

        check(vkEndCommandBuffer(commands), "record a frame");
        const VkSubmitInfo submit{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
        check(vkQueueSubmit(engine.queue, 1, &submit, fence), "submit a frame");
        if (number == 0)
            grass.waitForStreaming(); // the loading screen
        for (const Error& damage : grass.tiles().takeErrors())
            std::cerr << damage.what() << '\n';
    }
    check(vkDeviceWaitIdle(engine.device), "finish");
    screen.save(output);
    std::cout << grass.statistics().views[0].drawnBlades << " of " << grass.statistics().storedBlades
              << " blades drawn\n";
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        std::cerr << "Usage: embed FILE.grass OUT.ppm\n";
        return 2;
    }
    try {
        run(argv[1], argv[2]);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
