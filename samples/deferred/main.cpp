// A deferred host with a depth prepass, shadow cascades and temporal antialiasing, which culls on a compute queue. It
// follows a walker through a .grass file, and saves the last frame. Usage: deferred FILE.grass OUT.ppm

#include "engine.h"
#include "renderer.h"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <fstream>
#include <iostream>

namespace {

using namespace grassbake;
using gpu::check;

constexpr float kFieldOfView = 0.9F; // radians
constexpr uint32_t kFramesInFlight = 2;
constexpr uint32_t kFrameCount = 16;

/// One step of every frame, on one queue. Its semaphore counts the frames for which the GPU has finished it.
class Step {
public:
    Step(const gpu::Context& gpu, Engine::Queue queue) : device_(gpu.device), queue_(queue.handle) {
        pool_ = gpu.create(vkCreateCommandPool, vkDestroyCommandPool,
                           VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                                   VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, queue.family});
        const VkCommandBufferAllocateInfo wanted{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_,
                                                 VK_COMMAND_BUFFER_LEVEL_PRIMARY, kFramesInFlight};
        check(vkAllocateCommandBuffers(device_, &wanted, buffers_.data()), "allocate command buffers");
        const VkSemaphoreTypeCreateInfo timeline{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                                 VK_SEMAPHORE_TYPE_TIMELINE};
        finished_ = gpu.create(vkCreateSemaphore, vkDestroySemaphore,
                               VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline});
    }

    /// Blocks until fewer than kFramesInFlight frames are unfinished.
    void makeRoom() const {
        const uint64_t needed = std::max<uint64_t>(submitted_ + 1, kFramesInFlight) - kFramesInFlight;
        const VkSemaphoreWaitInfo wait{
            VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, finished_.address(), &needed};
        check(vkWaitSemaphores(device_, &wait, UINT64_MAX), "finish a frame");
    }

    /// The GPU starts on it once it has finished all that `after` has submitted.
    void submit(const Step& after, const std::function<void(VkCommandBuffer)>& record) {
        makeRoom();
        VkCommandBuffer commands = buffers_[submitted_++ % kFramesInFlight];
        const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
        check(vkBeginCommandBuffer(commands, &begin), "begin a step");
        record(commands);
        check(vkEndCommandBuffer(commands), "record a step");
        const VkTimelineSemaphoreSubmitInfo values{
            VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1, &after.submitted_, 1, &submitted_};
        const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                &values,
                                1,
                                after.finished_.address(),
                                &stages,
                                1,
                                &commands,
                                1,
                                finished_.address()};
        check(vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE), "submit a step");
    }

private:
    VkDevice device_;
    VkQueue queue_;
    gpu::Owned<VkCommandPool> pool_;
    std::array<VkCommandBuffer, kFramesInFlight> buffers_{};
    gpu::Owned<VkSemaphore> finished_;
    uint64_t submitted_ = 0;
};

/// A square of the sun's view, `radius` metres each way from a point of the world. Nearer is greater.
View cascadeAround(const Frame& frame, glm::dvec3 centre, double radius) {
    const glm::dmat4 toLight = glm::lookAt(glm::dvec3(0), -glm::dvec3(frame.light.toSun), {0, 1, 0});
    // It moves by whole texels, so that the shadows do not crawl.
    const double texel = 2 * radius / kShadowTexels;
    const glm::dvec3 middle = glm::round(glm::dvec3(toLight * glm::dvec4(centre, 1)) / texel) * texel;
    const glm::dmat4 toClip = glm::orthoRH_ZO(-radius, radius, -radius, radius, 2 * radius, -2 * radius) *
                              glm::translate(glm::dmat4(1), -middle) * glm::translate(toLight, frame.eye);
    return {.toClip = toClip, .shadow = ShadowView{.texels = kShadowTexels, .seenIn = 0}};
}

Frame frameAt(double seconds, glm::dvec3 walker) {
    const glm::vec3 toEye(-2.2F, 1.6F, 2.2F);
    // Reversed, with no far plane. Vulkan's Y points down.
    const float focal = 1 / std::tan(kFieldOfView / 2);
    const glm::mat4 projection(focal * kSize.height / kSize.width, 0, 0, 0, 0, -focal, 0, 0, 0, 0, 0, -1, 0, 0, 0.1F,
                               0);

    Frame frame;
    frame.seconds = seconds;
    frame.eye = walker + glm::dvec3(toEye);
    frame.focalPixels = focalPixels(kSize.height, kFieldOfView);
    frame.tramplers = {{.centre = walker, .radius = 0.8F}};
    frame.views = {{.toClip = projection * glm::lookAt({0, 0, 0}, glm::vec3(0, 0.7F, 0) - toEye, {0, 1, 0})}};
    for (uint32_t cascade = 0; cascade < kCascades; ++cascade)
        frame.views.push_back(cascadeAround(frame, walker, 3 * std::pow(3, cascade)));
    return frame;
}

void save(const char* path, std::span<const std::byte> pixels) {
    std::ofstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file << "P6 " << kSize.width << ' ' << kSize.height << " 255\n";
    for (size_t byte = 0; byte < pixels.size(); byte += 4)
        file.write(reinterpret_cast<const char*>(&pixels[byte]), 3);
}

void run(const char* input, const char* output) {
    const Reader file(pathFromUtf8(input));
    const Layer& layer = file.layers().at(0);
    const WorldBox start = layer.toWorld(layer.bounds(layer.chunks.at(layer.chunks.size() / 2)));

    const Engine engine;
    const gpu::Context gpu(engine);
    constexpr uint32_t kCascadeBlades = 128U << 10;
    Grass grass(engine, {.viewBlades = {640U << 10, kCascadeBlades, kCascadeBlades, kCascadeBlades},
                         .framesInFlight = kFramesInFlight,
                         .motionViews = 1});
    grass.tiles().add(file);
    Renderer renderer(gpu, grass);
    Step culling(gpu, engine.compute);
    Step drawing(gpu, engine.graphics);
    Step shading(gpu, engine.graphics);

    for (uint32_t number = 0; number < kFrameCount; ++number) {
        const double seconds = number / 30.0;
        const Frame frame = frameAt(seconds, (start.min + start.max) / 2.0 + glm::dvec3(1.5 * seconds, 0, 0));
        // The cull overwrites what the last frame drew from, so it waits for those draws. It runs beside their shading.
        drawing.makeRoom();
        culling.submit(drawing, [&](VkCommandBuffer commands) {
            grass.update(commands, frame);
            for (uint32_t view = 0; view < frame.views.size(); ++view)
                grass.cull(commands, view);
        });
        drawing.submit(culling, [&](VkCommandBuffer commands) { renderer.drawGrass(commands, frame); });
        shading.submit(drawing, [&](VkCommandBuffer commands) { renderer.shade(commands, frame); });
        if (number == 0)
            grass.waitForStreaming(); // the loading screen
        for (const Error& damage : grass.tiles().takeErrors())
            std::cerr << damage.what() << '\n';
    }
    check(vkDeviceWaitIdle(engine.device), "finish");
    save(output, renderer.pixels());
    std::cout << "Culled on queue family " << engine.compute.family << ". Blades in the view and each cascade:";
    for (const ViewStatistics& view : grass.statistics().views)
        std::cout << ' ' << view.drawnBlades;
    std::cout << '\n';
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        std::cerr << "Usage: deferred FILE.grass OUT.ppm\n";
        return 2;
    }
    try {
        run(argv[1], argv[2]);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
