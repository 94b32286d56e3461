#include "grass_resources.h"
#include "views.h"

#include "stream/detail_fitter.h"
#include "stream/frame_state.h"
#include "stream/trail.h"

namespace grassbake {
namespace {

const GrassLimits& checkedLimits(const GrassLimits& limits) {
    limits.stream.check();
    if (limits.framesInFlight < 1 || limits.framesInFlight > 8 || limits.viewBlades.empty() ||
        limits.cutBytes < sizeof(CutField::Cells) || limits.cutBytes > kMaxCutBricks * sizeof(CutField::Cells))
        throw Error("runtime-limits", "the runtime's limits are out of range",
                    "Give 1 to 8 frames in flight, at least one view, and 2 KiB to 512 MiB for cuts.");
    return limits;
}

ViewStatistics statisticsOf(const glsl::CullResults& results) {
    ViewStatistics view{.visibleChunks = results.visibleChunks,
                        .drawnBlades = results.drawnPlants,
                        .triangles = results.plantTriangles,
                        .drawnPlants = results.drawnPlants};
    for (uint32_t lod = 0; lod < glsl::kLodCount; ++lod) {
        const uint32_t blades = results.bladeCount[static_cast<int>(lod)];
        view.drawnBlades += blades;
        view.triangles += uint64_t{blades} * (2 * glsl::lodSegments(lod) - 1);
    }
    view.droppedBlades = results.survivors - view.drawnBlades;
    return view;
}

} // namespace

struct Grass::State {
    /// What must be kept until the GPU has finished a frame.
    struct InFlight {
        std::optional<uint32_t> stagingSlot;
        std::vector<bool> culled; ///< for each view
        float detailScale = 1;
        std::shared_ptr<const PlantStore> plants;
        gpu::Buffer plantStaging;
    };

    /// What motion vectors need of a frame.
    struct Moment {
        glm::dvec3 eye;
        double seconds;
        glsl::MotionState motion;
        std::vector<glsl::TramplerState> presses;
        std::vector<View> views;
    };

    State(const HostDevice& device, const GrassLimits& grassLimits)
        : limits(checkedLimits(grassLimits)),
          cutCache(static_cast<uint32_t>(limits.cutBytes / sizeof(CutField::Cells))),
          resources(device, limits, cutCache.table().size_bytes()),
          streamer(limits.stream, resources.staging(), device.runJob), inFlight(limits.framesInFlight) {
        statistics.allocatedBytes = resources.allocatedBytes();
        statistics.views.resize(limits.viewBlades.size());
    }

    void retire(uint32_t finishedSlot) {
        const InFlight finished = std::exchange(inFlight[finishedSlot], {});
        if (finished.stagingSlot)
            streamer.release(*finished.stagingSlot);
        if (std::ranges::count(finished.culled, true) == 0)
            return;
        float fullest = 0;
        for (uint32_t view = 0; view < statistics.views.size(); ++view) {
            const glsl::CullResults results = resources.takeResults(finishedSlot, view);
            statistics.views[view] = statisticsOf(results);
            fullest = std::max(fullest, static_cast<float>(results.survivors) /
                                            static_cast<float>(std::max(limits.viewBlades[view], 1U)));
        }
        fitter.learn(finished.detailScale, fullest);
    }

    /// Uploads the resident plants, if they are new.
    void followPlants(VkCommandBuffer commands, InFlight& kept) {
        if (!resident.plants)
            plants = nullptr;
        else if (!plants || plants->pack != resident.plants)
            plants = std::make_shared<PlantStore>(resources.context(), commands, resident.plants, resources.readers(),
                                                  kept.plantStaging);
        kept.plants = plants;
        statistics.allocatedBytes = resources.allocatedBytes() + (plants ? plants->allocatedBytes : 0);
    }

    /// Moves the wind and the trails on, so it is called once a frame.
    FrameConstants constantsOf(const Frame& frame, const Focus& focus, const PlainWind& wind) {
        Moment now{frame.eye, frame.seconds, {}, trail.advance(frame, frame.eye), frame.views};
        now.motion =
            motionState(wind, windScroll.advance(wind, frame.eye, frame.seconds), frame.seconds, now.presses.size());
        const Moment& before = last && limits.motionViews > 0 ? *last : now;

        FrameConstants constants{.frame = frameState(frame, focus, wind, resident, cutCache),
                                 .layers = layerStates(focus, resident, streamer, statistics.detailScale)};
        constants.tramplers = {now.presses, limits.motionViews > 0 ? before.presses : decltype(now.presses)()};
        constants.frame.now = now.motion;
        constants.frame.before = before.motion;
        constants.frame.eyeMoved = now.eye - before.eye;
        constants.frame.secondsPassed = static_cast<float>(now.seconds - before.seconds);
        constants.frame.pageListStart = static_cast<uint32_t>(resources.pageListOffset() / sizeof(uint32_t));
        addShadowMaps(constants.frame, frame);
        for (size_t index = 0; index < frame.views.size(); ++index) {
            glsl::ViewState& view = constants.views.emplace_back(
                viewState(frame, index, index < before.views.size() ? &before.views[index] : nullptr, constants.frame));
            view.capacity = limits.viewBlades[index];
            view.hasMotion = index < limits.motionViews;
        }
        if (!frame.views.empty())
            last = std::move(now);
        return constants;
    }

    const GrassLimits limits;
    CutField cuts;
    CutCache cutCache;
    GrassResources resources;
    Streamer streamer; ///< after the staging memory that its thread writes
    Delivery resident;
    std::shared_ptr<const PlantStore> plants;
    DetailFitter fitter;
    WindScroll windScroll;
    Trail trail;
    std::optional<Moment> last; ///< of the last frame that had a view
    GrassStatistics statistics;

    std::vector<InFlight> inFlight;
    uint32_t slot = 0; ///< this and the next belong to the frame last begun
    bool hasNearShadow = false;
};

Grass::Grass(const HostDevice& device, const GrassLimits& limits) : state_(std::make_unique<State>(device, limits)) {}

Grass::~Grass() = default;

Streamer& Grass::tiles() {
    return state_->streamer;
}

CutField& Grass::cuts() {
    return state_->cuts;
}

void Grass::cut(const Cutter& cutter, std::optional<double> seconds) {
    state_->cuts.cut(cutter, state_->streamer.grassWithin(cutter.centre, cutter.radius), seconds);
}

void Grass::update(VkCommandBuffer commands, const Frame& frame) {
    State& state = *state_;
    GrassStatistics& statistics = state.statistics;
    const Focus focus{frame.eye, frame.focalPixels, frame.detail};
    const PlainWind wind = plainWind(frame.wind);
    checkFrame(focus, wind, frame.seconds);
    requireOfFrame(frame.views.size() <= state.limits.viewBlades.size(),
                   "Give GrassLimits::viewBlades an entry for each view.");
    checkViews(frame);

    state.slot = (state.slot + 1) % state.limits.framesInFlight;
    state.retire(state.slot);
    state.hasNearShadow = !pixelShadowsOf(frame).empty();
    statistics.detailScale = state.fitter.scaleFor(frame.detail);
    State::InFlight& kept = state.inFlight[state.slot];
    kept = {.culled = std::vector<bool>(frame.views.size()), .detailScale = statistics.detailScale};

    GrassResources& resources = state.resources;
    state.streamer.setFocus(focus);
    if (std::optional<Delivery> delivery = state.streamer.take()) {
        state.resident = std::move(*delivery);
        kept.stagingSlot = state.resident.slot;
    }
    resources.beginUploads(commands);
    state.followPlants(commands, kept);
    resources.bindImages(frame, state.plants.get(), state.slot);
    if (kept.stagingSlot)
        resources.upload(commands, state.resident);
    state.cuts.advance(frame.seconds);
    resources.upload(commands, state.cutCache, state.cutCache.update(state.cuts, frame.eye));
    const FrameConstants constants = state.constantsOf(frame, focus, wind);
    resources.upload(commands, constants);
    resources.endUploads(commands);

    statistics.drawDistance = constants.frame.fadeEnd;
    statistics.storedBlades = state.streamer.storedBlades();
    statistics.residentBlades = state.resident.residentBlades;
    statistics.residentChunks = state.resident.chunkCount;
    statistics.residentBytes = state.resident.residentBytes;
    statistics.densityScale = state.resident.densityScale;
    statistics.nearestRoot = state.resident.nearestRoot;
    statistics.filling = !state.resident.complete || state.cutCache.behind();
}

void Grass::cull(VkCommandBuffer commands, uint32_t view, Timestamp picked) {
    State& state = *state_;
    std::vector<bool>& culled = state.inFlight[state.slot].culled;
    // A second cull would queue every batch again, past the end of the queue.
    if (view >= culled.size() || culled[view])
        throw std::logic_error("Grass::cull takes each view of the last update() once");
    culled[view] = true;
    state.resources.cull(commands, state.slot, view, state.last->views[view], state.resident.chunkCount, picked);
}

BladeMaterial Grass::createMaterial(const RenderTarget& target) const {
    return state_->resources.createMaterial(target);
}

void Grass::draw(VkCommandBuffer commands, uint32_t view, const BladeMaterial& material,
                 const DrawCamera& camera) const {
    const State& state = *state_;
    state.resources.bindCamera(commands, state.slot, view, camera, material.isMultiview);
    state.resources.drawBlades(commands, view, &material, state.hasNearShadow);
    if (state.plants)
        state.resources.drawPlants(commands, view, *state.plants, &material, !state.cutCache.empty());
}

void Grass::drawIndirect(VkCommandBuffer commands, uint32_t view) const {
    state_->resources.drawBlades(commands, view, nullptr, false);
}

void Grass::drawPlantsIndirect(VkCommandBuffer commands, uint32_t view) const {
    if (state_->plants)
        state_->resources.drawPlants(commands, view, *state_->plants, nullptr, false);
}

VkDescriptorSetLayout Grass::descriptorSetLayout() const {
    return state_->resources.setLayout();
}

VkDescriptorSet Grass::descriptorSet(uint32_t view) const {
    return state_->resources.set(state_->slot, view);
}

CulledBuffers Grass::culledBuffers(uint32_t view) const {
    return state_->resources.culled(view);
}

VkBuffer Grass::residentChunks() const {
    return state_->resources.chunks();
}

std::span<const Delivery::TileLayer> Grass::residentLayers() const {
    return state_->resident.layers;
}

void Grass::framesFinished() {
    for (uint32_t age = 1; age <= state_->limits.framesInFlight; ++age)
        state_->retire((state_->slot + age) % state_->limits.framesInFlight);
}

bool Grass::waitForStreaming() {
    return state_->streamer.wait() || state_->cutCache.behind();
}

const GrassStatistics& Grass::statistics() const {
    return state_->statistics;
}

} // namespace grassbake
