#include "frame_timer.h"
#include "ground.h"
#include "line_drawer.h"
#include "passes.h"
#include "shadows.h"

#include <screen.vert.h>
#include <sky.frag.h>
#include <tone_map.frag.h>

#include <fmt/core.h>

namespace grassbake {
namespace {

constexpr uint32_t kCameraView = 0;
constexpr uint32_t kSunView = 1;
constexpr RenderTarget kShadowTarget{.depthFormat = VK_FORMAT_D16_UNORM};
constexpr RenderTarget kPictureTarget{.colorFormat = VK_FORMAT_R8G8B8A8_UNORM};
constexpr VkImageUsageFlags kSampledDepth = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;

RenderTarget mainTargetFor(const PreviewOptions& options) {
    return {VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_D32_SFLOAT,
            options.multisampling ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT, true};
}

gpu::Owned<VkPipeline> screenPipeline(const gpu::Context& gpu, VkPipelineLayout layout, const RenderTarget& target,
                                      std::span<const uint32_t> fragmentShader) {
    return gpu.createPipeline(
        {.layout = layout,
         .target = target,
         .shaders = {{VK_SHADER_STAGE_VERTEX_BIT, spirv_screen_vert}, {VK_SHADER_STAGE_FRAGMENT_BIT, fragmentShader}},
         .testsDepth = target.depthFormat != VK_FORMAT_UNDEFINED,
         .writesDepth = false});
}

struct ToneMapConstants {
    float exposure; ///< 0 passes values through
    uint32_t supersampling;
};

} // namespace

struct Preview::State {
    State(const Device& owner, const PreviewOptions& chosen)
        : device(owner), gpu(owner.gpu()), options(chosen), target(mainTargetFor(chosen)), grass(gpu, chosen.limits),
          ground(device, grass.descriptorSetLayout(), target, kShadowTarget),
          lines(gpu, target, chosen.limits.framesInFlight), timer(gpu, chosen.limits.framesInFlight),
          bladeMaterial(grass.createMaterial(target)), shadowMaterial(grass.createMaterial(kShadowTarget)),
          sampler(gpu.createSampler(VK_FILTER_NEAREST, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE)),
          toneMapSet(gpu.createSets(std::array{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}, 1)),
          skyLayout(gpu.createLayout({grass.descriptorSetLayout()})),
          toneMapLayout(gpu.createLayout({toneMapSet.layout})),
          skyPipeline(screenPipeline(gpu, skyLayout, target, spirv_sky_frag)),
          toneMapPipeline(screenPipeline(gpu, toneMapLayout, kPictureTarget, spirv_tone_map_frag)) {}

    [[nodiscard]] double aspect() const { return static_cast<double>(picture.extent.width) / picture.extent.height; }

    [[nodiscard]] bool guestHasGround() const { return guest != nullptr && !guest->groundBounds().empty(); }
    [[nodiscard]] WorldBox groundBounds() const { return guestHasGround() ? guest->groundBounds() : ground.bounds(); }

    void drawGround(const Guest::Pass& main, const glm::dmat4& toClip, bool isShadow) const {
        if (guestHasGround())
            guest->drawGround({main.commands, main.frame, main.grassSet, {toClip, main.camera.position}, isShadow});
        else
            ground.draw(main.commands, main.grassSet, toClip, isShadow);
    }

    VkImageView shadowView(gpu::Texture& map, uint32_t size) const {
        if (map.extent.width == 0)
            map = gpu.createTexture({kShadowTarget.depthFormat, {size, size}, kSampledDepth});
        return map.view;
    }

    /// Also picks the sun's view of the ground.
    Frame frameFor(const Shot& shot) {
        const Camera& camera = shot.cullCamera ? *shot.cullCamera : shot.camera;
        Frame frame{shot, camera.eye, camera.focalPixels(picture.extent.height)};
        frame.views.push_back({.toClip = camera.toClip(aspect(), frame.eye),
                               .culls = shot.culling,
                               .finestLevel = shot.finestLevel,
                               .coarsestLevel = shot.coarsestLevel});
        if (shot.occlusion && !shot.cullCamera && !groundBounds().empty())
            frame.views[kCameraView].occluders = {depth.view, target.samples, true};

        wideView.reset();
        if (!shot.shadows)
            return frame;
        const glm::dvec3 toSun = shot.light.toSun;
        if (!groundBounds().empty()) {
            wideView = sunViewOfBox(toSun, groundBounds());
            frame.wideShadow = {shadowView(wideShadow, 2 * options.shadowSize), wideView->toClip(frame.eye),
                                0.02F + 2 * wideView->texelSize(2 * options.shadowSize)};
        }
        const double nearest = !grass.tiles().tiles().empty() ? grass.statistics().nearestRoot
                               : groundBounds().empty()       ? 0
                                                              : distanceTo(groundBounds(), frame.eye);
        if (const std::optional<SunView> near = sunViewNearCamera(toSun, camera, nearest, options.shadowSize)) {
            frame.nearShadow = {shadowView(nearShadow, options.shadowSize), near->toClip(frame.eye),
                                0.02F + 2.5F * near->texelSize(options.shadowSize)};
            frame.views.push_back({.toClip = frame.nearShadow.toClip,
                                   .culls = shot.culling,
                                   .finestLevel = std::max(shot.finestLevel, 1U),
                                   .coarsestLevel = shot.coarsestLevel});
        }
        return frame;
    }

    template <class Draw>
    void drawShadowMap(VkCommandBuffer commands, const gpu::Texture& map, const Draw& draw) const {
        gpu.transition(commands, map, kUndefined, kDepthTarget);
        beginPass(gpu, commands, {.depth = &map, .clearDepth = 1});
        draw();
        gpu.vkCmdEndRendering(commands);
        gpu.transition(commands, map, kDepthTarget, kSampled);
    }

    void drawBlades(const Guest::Pass& pass) {
        timer.timeCpu([&] {
            grass.draw(pass.commands, pass.isShadow ? kSunView : kCameraView,
                       pass.isShadow ? shadowMaterial : bladeMaterial, pass.camera);
            if (guest != nullptr)
                guest->draw(pass);
        });
    }

    void recordShadows(const Guest::Pass& main) {
        VkCommandBuffer commands = main.commands;
        const Frame& frame = main.frame;
        if (wideView && wideView != drawnWideView) { // the ground stands still, so its map lasts until the sun moves
            drawShadowMap(commands, wideShadow, [&] { drawGround(main, wideView->toClip(frame.eye), true); });
            drawnWideView = wideView;
        }
        timer.mark(commands, FrameTimer::BeforeShadow);
        if (frame.views.size() > kSunView) {
            timer.timeCpu([&] { grass.cull(commands, kSunView); });
            drawShadowMap(commands, nearShadow, [&] {
                drawBlades({commands,
                            frame,
                            grass.descriptorSet(kSunView),
                            {frame.nearShadow.toClip, main.camera.position},
                            true});
            });
        }
        timer.mark(commands, FrameTimer::Shadowed);
    }

    void recordScene(const Guest::Pass& pass, const Shot& shot) {
        VkCommandBuffer commands = pass.commands;
        const gpu::Texture& color = options.multisampling ? samples : radiance;
        if (options.multisampling)
            gpu.transition(commands, samples, kUndefined, kColorTarget);
        gpu.transition(commands, radiance, kUndefined, kColorTarget);
        gpu.transition(commands, depth, kUndefined, kDepthTarget);
        beginPass(gpu, commands, {.color = &color, .depth = &depth, .clearDepth = 0});
        drawGround(pass, shot.camera.toClip(aspect(), pass.frame.eye), false);
        if (shot.debugView != DebugView::Mask) {
            bindGraphics(gpu, commands, skyPipeline, skyLayout, {pass.grassSet});
            gpu.push(commands, skyLayout, glm::mat4(glm::inverse(shot.camera.toClip(aspect(), shot.camera.eye))));
            gpu.vkCmdDraw(commands, 3, 1, 0, 0);
        }
        gpu.vkCmdEndRendering(commands);

        gpu.transition(commands, depth, kDepthTarget, kSampled);
        timer.mark(commands, FrameTimer::BeforeCull);
        timer.timeCpu([&] { grass.cull(commands, kCameraView, timer.timestamp(FrameTimer::Picked)); });
        timer.mark(commands, FrameTimer::Posed);
        gpu.transition(commands, depth, kSampled, kDepthTarget);
        gpu.barrier(commands, gpu::kAnyAccess, gpu::kAnyAccess);

        beginPass(gpu, commands,
                  {.color = &color, .resolved = options.multisampling ? &radiance : nullptr, .depth = &depth});
        timer.mark(commands, FrameTimer::BeforeDraw);
        drawBlades(pass);
        timer.mark(commands, FrameTimer::Drawn);
        lines.draw(commands, shot.lines, pass.camera.toClip, pass.frame.eye);
        gpu.vkCmdEndRendering(commands);
    }

    void recordToneMap(VkCommandBuffer commands, const Shot& shot) const {
        gpu.transition(commands, radiance, kColorTarget, kSampled);
        gpu.transition(commands, picture, kUndefined, kColorTarget);
        beginPass(gpu, commands, {.color = &picture, .clearDepth = 0});
        bindGraphics(gpu, commands, toneMapPipeline, toneMapLayout, toneMapSet.sets);
        gpu.push(commands, toneMapLayout,
                 ToneMapConstants{shot.debugView == DebugView::Mask ? 0 : shot.exposure, options.supersampling});
        gpu.vkCmdDraw(commands, 3, 1, 0, 0);
        gpu.vkCmdEndRendering(commands);
        gpu.transition(commands, picture, kColorTarget, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    }

    const Device& device;
    const gpu::Context& gpu;
    const PreviewOptions options;
    const RenderTarget target;
    Grass grass;
    GroundDrawer ground;
    LineDrawer lines;
    FrameTimer timer;
    Guest* guest = nullptr;

    BladeMaterial bladeMaterial, shadowMaterial;
    gpu::Owned<VkSampler> sampler;
    gpu::DescriptorSets toneMapSet;
    gpu::Owned<VkPipelineLayout> skyLayout, toneMapLayout;
    gpu::Owned<VkPipeline> skyPipeline, toneMapPipeline;
    gpu::Texture samples, depth, radiance, picture;
    gpu::Texture nearShadow, wideShadow; ///< made when first needed
    std::optional<SunView> wideView, drawnWideView;
};

Preview::Preview(const Device& device, const PreviewOptions& options)
    : state_(std::make_unique<State>(device, options)) {
    resize(options.size);
}

Preview::~Preview() {
    state_->gpu.vkDeviceWaitIdle(state_->gpu.device);
}

Grass& Preview::grass() {
    return state_->grass;
}

void Preview::setGround(std::span<const GroundPart> parts) {
    state_->ground.set(parts);
    state_->drawnWideView.reset();
}

WorldBox Preview::groundBounds() const {
    return state_->groundBounds();
}

WorldBox Preview::grassBounds() const {
    WorldBox bounds;
    for (const std::shared_ptr<const Tile>& tile : state_->grass.tiles().tiles()) {
        for (size_t index = 0; index < tile->looks.size(); ++index) {
            const WorldBox roots = tile->file.layers()[index].worldBounds();
            const double reach = glsl::longestBlade(tile->looks[index]);
            if (!roots.empty())
                bounds.include({roots.min - reach, roots.max + reach});
        }
    }
    return bounds;
}

void Preview::resize(VkExtent2D size) {
    State& state = *state_;
    const gpu::Context& gpu = state.gpu;
    const uint32_t scale = state.options.supersampling;
    const uint32_t largest = gpu.properties.limits.maxImageDimension2D / std::max(scale, 1U);
    if (scale == 0 || size.width == 0 || size.height == 0 || size.width > largest || size.height > largest)
        throw Error("picture-size",
                    fmt::format("{} cannot draw a picture of {} × {}", state.device.name(), size.width, size.height),
                    fmt::format("Keep each side from 1 to {}.", largest));
    state.device.waitIdle();

    constexpr VkImageUsageFlags kColor = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const VkExtent2D drawn{size.width * scale, size.height * scale};
    if (state.options.multisampling)
        state.samples = gpu.createTexture({state.target.colorFormat, drawn, kColor, state.target.samples});
    state.depth = gpu.createTexture({state.target.depthFormat, drawn, kSampledDepth, state.target.samples});
    state.radiance = gpu.createTexture({state.target.colorFormat, drawn, kColor | VK_IMAGE_USAGE_SAMPLED_BIT});
    state.picture = gpu.createTexture({kPictureTarget.colorFormat, size, kColor | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    gpu.write(state.toneMapSet.sets[0], {{0, state.radiance.view, state.sampler}});
}

void Preview::setGuest(Guest* guest) {
    state_->guest = guest;
    state_->drawnWideView.reset();
}

RenderTarget Preview::mainTarget() const {
    return state_->target;
}

RenderTarget Preview::shadowTarget() const {
    return kShadowTarget;
}

void Preview::record(VkCommandBuffer commands, const Shot& shot) {
    State& state = *state_;
    const Frame frame = state.frameFor(shot);
    const DrawCamera camera{shot.camera.toClip(state.aspect(), frame.eye), shot.camera.eye - frame.eye};
    if (shot.tintsGround)
        state.ground.followCover(state.grass.tiles().tiles(), frame.eye, false);
    state.gpu.barrier(commands, gpu::kAnyAccess, gpu::kTransfer);
    state.ground.update(commands, frame.eye, camera.position, shot.tintsGround);

    state.timer.begin(commands);
    state.timer.timeCpu([&] { state.grass.update(commands, frame); }); // its last barrier covers the ground's update
    state.timer.mark(commands, FrameTimer::Uploaded);
    const Guest::Pass pass{commands, frame, state.grass.descriptorSet(kCameraView), camera, false};
    if (state.guest != nullptr)
        state.timer.timeCpu([&] { state.guest->prepare(pass); });
    state.timer.mark(commands, FrameTimer::Prepared);

    state.recordShadows(pass);
    state.recordScene(pass, shot);
    state.recordToneMap(commands, shot);
    state.timer.mark(commands, FrameTimer::End);
}

const gpu::Texture& Preview::picture() const {
    return state_->picture;
}

void Preview::draw(const Shot& shot) {
    state_->device.run([&](VkCommandBuffer commands) { record(commands, shot); });
    state_->grass.framesFinished();
    state_->timer.frameFinished();
}

void Preview::settle(const Shot& shot) {
    State& state = *state_;
    const Camera& camera = shot.cullCamera ? *shot.cullCamera : shot.camera;
    const Frame streaming{shot, camera.eye, camera.focalPixels(state.picture.extent.height)};
    state.device.waitIdle();
    do {
        state.device.run([&](VkCommandBuffer commands) { state.grass.update(commands, streaming); });
        state.grass.framesFinished();
    } while (state.grass.waitForStreaming());
    if (shot.tintsGround)
        state.ground.followCover(state.grass.tiles().tiles(), camera.eye, true);

    // A view that fills makes the next frame thinner, if it may be.
    const int attempts = shot.detail.thinsWhenFull && shot.detail.bladePixels > 0 ? 16 : 1;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        draw(shot);
        if (std::ranges::none_of(state.grass.statistics().views,
                                 [](const auto& view) { return view.droppedBlades > 0; }))
            break;
    }
}

Image Preview::readPicture() const {
    const State& state = *state_;
    const auto [width, height] = state.picture.extent;
    Image image = Image::allocate(width, height, 3, SampleType::U8);
    const gpu::Buffer pixels = state.gpu.createBuffer(4 * image.pixelCount(), 0, gpu::Memory::Readback);
    state.device.run([&](VkCommandBuffer commands) {
        const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                       .imageExtent = {image.width, image.height, 1}};
        state.gpu.vkCmdCopyImageToBuffer(commands, state.picture.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels, 1,
                                         &region);
    });
    for (size_t pixel = 0; pixel < image.pixelCount(); ++pixel)
        std::copy_n(&pixels.mapped[4 * pixel], 3, image.samples<std::byte>() + 3 * pixel);
    return image;
}

const FrameTimes& Preview::times() const {
    return state_->timer.times();
}

} // namespace grassbake
