#include "frame_timer.h"
#include "ground.h"
#include "line_drawer.h"
#include "passes.h"
#include "picture.h"
#include "shadows.h"

#include <sky.frag.h>

#include <future>

namespace grassbake {
namespace {

constexpr uint32_t kCameraView = 0;
constexpr uint32_t kSunView = 1;

/// The camera that streams, thins and culls.
const Camera& cullCameraOf(const Shot& shot) {
    return shot.cullCamera ? *shot.cullCamera : shot.camera;
}

GrassLimits limitsFor(const PreviewOptions& options) {
    GrassLimits limits = options.limits;
    if (options.motion) { // a blade then takes a third more, and the buffer must stay within what every device has
        limits.motionViews = 1;
        limits.viewBlades.at(0) = std::min(limits.viewBlades.at(0), 1U << 21);
    }
    return limits;
}

} // namespace

struct Preview::State {
    State(const Device& owner, const PreviewOptions& options)
        : device(owner), gpu(owner.gpu()), picture(owner, options), shadows(owner, options.shadowSize),
          grass(gpu, limitsFor(options)), ground(device, grass.descriptorSetLayout(), picture.target()),
          lines(gpu, picture.target()), timer(owner), skyLayout(gpu.createLayout({grass.descriptorSetLayout()})) {
        // With a cold driver cache, compiling is most of the time to the first picture.
        auto forBlades = std::async(std::launch::async, [&] { return grass.createMaterial(picture.target()); });
        auto forShadows = std::async(std::launch::async, [&] { return grass.createMaterial(ShadowMaps::kTarget); });
        skyPipeline = screenPipeline(gpu, skyLayout, picture.target(), spirv_sky_frag);
        bladeMaterial = forBlades.get();
        shadowMaterial = forShadows.get();
    }

    [[nodiscard]] bool guestHasGround() const { return guest != nullptr && !guest->groundBounds().empty(); }
    [[nodiscard]] WorldBox groundBounds() const { return guestHasGround() ? guest->groundBounds() : ground.bounds(); }

    void drawGround(const Guest::Pass& main, const glm::dmat4& toClip, bool isShadow) const {
        if (guestHasGround())
            guest->drawGround({main.commands, main.frame, main.grassSet, {toClip, main.camera.position}, isShadow});
        else
            ground.draw(MeshUse::Ground, main.commands, main.grassSet, toClip, isShadow);
        ground.draw(MeshUse::Scenery, main.commands, main.grassSet, toClip, isShadow);
    }

    /// A frame that only drives streaming.
    [[nodiscard]] Frame frameWithoutViews(const Shot& shot) const {
        return {shot, cullCameraOf(shot).eye, cullCameraOf(shot).focalPixels(picture.finished().extent.height)};
    }

    Frame frameFor(const Shot& shot) {
        Frame frame = frameWithoutViews(shot);
        const WorldBox bounds = groundBounds();
        const auto addView = [&](const glm::mat4& toClip, uint32_t finestLod) {
            frame.views.push_back({toClip, {}, shot.culling, finestLod});
        };
        addView(cullCameraOf(shot).toClip(picture.aspect(), frame.eye), shot.finestLod);
        if (shot.occlusion && !shot.cullCamera && !bounds.empty())
            frame.views[kCameraView].occluders = {picture.depth().view, picture.target().samples, true};

        const double nearestGrass = !grass.tiles().tiles().empty() ? grass.statistics().nearestRoot
                                    : bounds.empty()               ? 0
                                                                   : distanceTo(bounds, frame.eye);
        if (shot.shadows)
            shadows.aim(frame, cullCameraOf(shot), ground.withNearScenery(bounds), nearestGrass);
        if (frame.nearShadow.depth != VK_NULL_HANDLE) {
            addView(frame.nearShadow.toClip, std::max(shot.finestLod, 1U));
            frame.views[kSunView].shadow = {shadows.nearSize(), kCameraView};
        }
        return frame;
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
        shadows.drawWide(commands, frame, [&](const glm::dmat4& toClip) { drawGround(main, toClip, true); });
        timer.mark(commands, FrameTimer::BeforeShadow);
        if (frame.views.size() > kSunView) {
            timer.timeCpu([&] { grass.cull(commands, kSunView); });
            const DrawCamera sun{frame.nearShadow.toClip, main.camera.position};
            shadows.drawNear(commands, [&] {
                drawBlades({commands, frame, grass.descriptorSet(kSunView), sun, true});
            });
        }
        timer.mark(commands, FrameTimer::Shadowed);
    }

    void recordScene(const Guest::Pass& pass, const Shot& shot) {
        VkCommandBuffer commands = pass.commands;
        const bool isMask = shot.debugView == DebugView::Mask;
        picture.beginFirstPass(commands);
        drawGround(pass, shot.camera.toClip(picture.aspect(), pass.frame.eye), false);
        if (!isMask) {
            bindGraphics(gpu, commands, skyPipeline, skyLayout, {pass.grassSet});
            gpu.push(commands, skyLayout,
                     glm::mat4(glm::inverse(shot.camera.toClip(picture.aspect(), shot.camera.eye))));
            gpu.vkCmdDraw(commands, 3, 1, 0, 0);
        }
        picture.endFirstPass(commands);

        timer.mark(commands, FrameTimer::BeforeCull);
        timer.timeCpu([&] { grass.cull(commands, kCameraView, timer.timestamp(FrameTimer::Picked)); });
        timer.mark(commands, FrameTimer::Posed);

        picture.beginSecondPass(commands);
        timer.mark(commands, FrameTimer::BeforeDraw);
        drawBlades(pass);
        if (shot.overlay != nullptr)
            timer.timeCpu([&] { shot.overlay->draw(pass); });
        timer.mark(commands, FrameTimer::Drawn);
        lines.draw(commands, shot.lines, pass.camera.toClip, pass.frame.eye);
        picture.finish(commands, isMask ? 0 : shot.exposure);
    }

    void record(VkCommandBuffer commands, const Shot& shot) {
        const Frame frame = frameFor(shot);
        cameras = {cameras[1], shot.camera};
        const DrawCamera camera{shot.camera.toClip(picture.aspect(), frame.eye), shot.camera.eye - frame.eye};
        if (shot.tintsGround)
            ground.followCover(grass.tiles().tiles(), frame.eye, false);
        gpu.barrier(commands, gpu::kAnyAccess, gpu::kTransfer);
        ground.update(commands, frame.eye, camera.position, shot.tintsGround);
        gpu.barrier(commands, gpu::kTransfer, gpu::kAnyAccess);

        timer.begin(commands);
        timer.timeCpu([&] { grass.update(commands, frame); });
        timer.mark(commands, FrameTimer::Uploaded);
        const Guest::Pass pass{commands, frame, grass.descriptorSet(kCameraView), camera, false};
        if (guest != nullptr)
            timer.timeCpu([&] { guest->prepare(pass); });
        timer.mark(commands, FrameTimer::Prepared);

        recordShadows(pass);
        recordScene(pass, shot);
        timer.mark(commands, FrameTimer::End);
    }

    const Device& device;
    const gpu::Context& gpu;
    Picture picture;
    ShadowMaps shadows;
    Grass grass;
    GroundDrawer ground;
    LineDrawer lines;
    FrameTimer timer;
    Guest* guest = nullptr;
    std::array<Camera, 2> cameras; ///< of the last two frames

    BladeMaterial bladeMaterial, shadowMaterial;
    gpu::Owned<VkPipelineLayout> skyLayout;
    gpu::Owned<VkPipeline> skyPipeline;
};

Preview::Preview(const Device& device, const PreviewOptions& options)
    : state_(std::make_unique<State>(device, options)) {}

Preview::~Preview() = default;

Grass& Preview::grass() {
    return state_->grass;
}

void Preview::setGround(const GroundPart& ground) {
    state_->ground.set(ground);
    state_->shadows.groundChanged();
}

WorldBox Preview::subject() const {
    WorldBox bounds = state_->guest != nullptr ? state_->guest->grassBounds() : WorldBox{};
    for (const std::shared_ptr<const Tile>& tile : state_->grass.tiles().tiles()) {
        for (size_t index = 0; index < tile->looks.size(); ++index) {
            const WorldBox roots = tile->file.layers()[index].worldBounds();
            const double reach = tile->file.layers()[index].longest(tile->looks[index]);
            if (!roots.empty())
                bounds.include({roots.min - reach, roots.max + reach});
        }
    }
    return bounds.empty() ? state_->groundBounds() : bounds;
}

void Preview::resize(VkExtent2D size) {
    state_->picture.resize(size);
}

void Preview::setGuest(Guest* guest) {
    state_->guest = guest;
    state_->shadows.groundChanged();
}

RenderTarget Preview::mainTarget() const {
    return state_->picture.target();
}

const gpu::Texture& Preview::picture() const {
    return state_->picture.finished();
}

void Preview::draw(const Shot& shot) {
    state_->device.run([&](VkCommandBuffer commands) { state_->record(commands, shot); });
    state_->grass.framesFinished();
    state_->timer.frameFinished();
}

void Preview::settle(const Shot& shot) {
    State& state = *state_;
    const Frame streaming = state.frameWithoutViews(shot);
    do {
        state.device.run([&](VkCommandBuffer commands) { state.grass.update(commands, streaming); });
        state.grass.framesFinished();
    } while (state.grass.waitForStreaming());
    if (shot.tintsGround)
        state.ground.followCover(state.grass.tiles().tiles(), streaming.eye, true);

    // A view that overflows thins the next frame, so draw again until the blades fit.
    const int attempts = shot.detail.thinsWhenFull && shot.detail.bladePixels > 0 ? 16 : 1;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        draw(shot);
        if (std::ranges::none_of(state.grass.statistics().views,
                                 [](const auto& view) { return view.droppedBlades > 0; }))
            break;
    }
}

Image Preview::readPicture() const {
    return state_->picture.read();
}

Image Preview::readMotion(bool cameraAlone) const {
    const auto& [before, now] = state_->cameras;
    const double aspect = state_->picture.aspect();
    return state_->picture.readMotion(before.toClip(aspect, now.eye) * glm::inverse(now.toClip(aspect, now.eye)),
                                      cameraAlone);
}

const FrameTimes& Preview::times() const {
    return state_->timer.times();
}

} // namespace grassbake
