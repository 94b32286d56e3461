#include "frame_state.h"
#include "grass_resources.h"

#include <grassbake/cut_cache.h>
#include <grassbake/tree.h>

#include <cstring>

namespace grassbake {
namespace {

const GrassLimits& checkedLimits(const GrassLimits& limits) {
    if (limits.framesInFlight < 1 || limits.framesInFlight > 8 || limits.viewBlades.empty() ||
        limits.cutBytes < sizeof(CutField::Cells) || limits.cutBytes > kMaxCutBricks * sizeof(CutField::Cells))
        throw Error("runtime-limits", "the runtime's limits are out of range",
                    "Give 1 to 8 frames in flight, at least one view, and 2 KiB to 512 MiB for cuts.");
    return limits;
}

ViewStatistics statisticsOf(const glsl::CullResults& results) {
    ViewStatistics view{.visibleChunks = results.visibleChunks};
    for (uint32_t level = 0; level < glsl::kLevelCount; ++level) {
        const uint32_t blades = results.bladeCount[static_cast<int>(level)];
        view.drawnBlades += blades;
        view.triangles += uint64_t{blades} * (2 * glsl::levelSegments(level) - 1);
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
    };

    State(const HostDevice& device, const GrassLimits& grassLimits)
        : limits(checkedLimits(grassLimits)), gpu(device),
          cutCache(static_cast<uint32_t>(limits.cutBytes / sizeof(CutField::Cells))),
          resources(gpu, limits, cutCache.table().size_bytes()), streamer(limits.stream, resources.staging.mapped),
          inFlight(limits.framesInFlight) {
        statistics.allocatedBytes = resources.allocatedBytes;
        statistics.views.resize(limits.viewBlades.size());
    }

    void retire(uint32_t slot) {
        const InFlight finished = std::exchange(inFlight[slot], {});
        if (finished.stagingSlot)
            streamer.release(*finished.stagingSlot);
        if (std::ranges::count(finished.culled, true) == 0)
            return;
        float fullest = 0;
        for (uint32_t view = 0; view < finished.culled.size(); ++view) {
            const glsl::CullResults results = resources.takeResults(slot, view);
            statistics.views[view] = statisticsOf(results);
            fullest = std::max(fullest, static_cast<float>(results.survivors) /
                                            static_cast<float>(std::max(limits.viewBlades[view], 1U)));
        }
        // Detail falls at once to what fits, and comes back slowly.
        float& scale = fittingDetailScale;
        if (fullest > 1)
            scale = std::clamp(0.85F * finished.detailScale / fullest, 1e-4F, scale);
        else if (fullest * scale < 0.8F * finished.detailScale)
            scale = std::min(1.0F, scale * (fullest < 0.4F ? 1.05F : 1.01F));
    }

    void bind(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t view) const {
        VkDescriptorSet set = resources.set(frameSlot, view);
        gpu.vkCmdBindDescriptorSets(commands, point, resources.layout, 0, 1, &set, 0, nullptr);
    }

    void receive(VkCommandBuffer commands, Delivery delivery) {
        resident = std::move(delivery);
        inFlight[frameSlot].stagingSlot = resident.slot;
        const SlotLayout layout(limits.stream);
        const size_t start = resident.slot * layout.size;
        const auto copy = [&](VkBuffer target, size_t offset, size_t size) {
            const VkBufferCopy region{start + offset, 0, size};
            if (size > 0)
                gpu.vkCmdCopyBuffer(commands, resources.staging, target, 1, &region);
        };
        copy(resources.chunks, 0, resident.chunkCount * sizeof(glsl::ResidentChunk));
        copy(resources.pageList, layout.pageList, resident.pageListLength * sizeof(uint32_t));
        if (resident.uploadedPages == 0)
            return;
        bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, 0);
        gpu.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, resources.upload);
        gpu.push(commands, resources.layout,
                 glm::uvec3((start + layout.targets) / sizeof(uint32_t), (start + layout.pages) / sizeof(uint32_t),
                            resident.uploadedPages));
        gpu.vkCmdDispatch(commands, std::min(resident.uploadedPages, 65535U), 1, 1);
    }

    void uploadCuts(VkCommandBuffer commands, const Frame& frame) {
        cuts.advance(frame.seconds);
        const CutCache::Changes changes = cutCache.update(cuts, frame.eye);
        for (const auto& [slot, cells] : changes.slots)
            gpu.update(commands, resources.cutCells, gpu::bytesOf(*cells), slot * sizeof(*cells));
        if (changes.wholeTable)
            gpu.update(commands, resources.cutTable, std::as_bytes(cutCache.table()));
        else
            for (const uint32_t entry : changes.entries)
                gpu.update(commands, resources.cutTable, gpu::bytesOf(cutCache.table()[entry]),
                           entry * sizeof(glsl::CutEntry));
    }

    /// The tables may be a few frames old. A look takes effect at once all the same, as does closing a tile.
    [[nodiscard]] glsl::LayerState currentLayerState(const Frame& frame, const Delivery::TileLayer& layer) const {
        const Tile* now = streamer.find(layer.tile->id);
        const Tile& looks = now != nullptr && now->opening == layer.tile->opening ? *now : *layer.tile;
        glsl::LayerState state =
            layerState(frame, layer.tile->file.layers()[layer.index], looks.looks[layer.index], statistics.detailScale);
        if (now == nullptr)
            state.tuftBlades = 0;
        return state;
    }

    void uploadConstants(VkCommandBuffer commands, const Frame& frame) {
        const std::vector<glsl::TramplerState> tramplers = tramplerStates(frame);
        gpu.update(commands, resources.tramplers, std::as_bytes(std::span(tramplers)));

        glsl::FrameState state = frameState(frame, resident);
        state.tramplerCount = static_cast<uint32_t>(tramplers.size());
        state.cutTableSize = cutCache.empty() ? 0 : static_cast<uint32_t>(cutCache.table().size());
        statistics.drawDistance = state.fadeEnd;

        const size_t firstLayer = viewStateOffset(limits.viewBlades.size());
        std::vector<std::byte> bytes(firstLayer + resident.layers.size() * sizeof(glsl::LayerState));
        const auto put = [&](size_t offset, const auto& record) {
            std::memcpy(&bytes[offset], &record, sizeof(record));
        };
        put(0, state);
        for (size_t view = 0; view < views.size(); ++view) {
            put(viewStateOffset(view), viewState(views[view], limits.viewBlades[view]));
            gpu.update(commands, resources.views[view].queue, gpu::bytesOf(QueueHead{}));
        }
        for (size_t layer = 0; layer < resident.layers.size(); ++layer)
            put(firstLayer + layer * sizeof(glsl::LayerState), currentLayerState(frame, resident.layers[layer]));
        gpu.update(commands, resources.constants, bytes);
    }

    const GrassLimits limits;
    const gpu::Context gpu;
    CutField cuts;
    CutCache cutCache;
    GrassResources resources;
    Streamer streamer; ///< after the staging memory that its thread writes
    Delivery resident;
    std::vector<View> views;
    bool hasNearShadow = false;
    std::vector<InFlight> inFlight;
    uint32_t frameSlot = 0;
    float fittingDetailScale = 1;
    float fittedBladePixels = 0; ///< what that scale was found for
    bool initialised = false;
    GrassStatistics statistics;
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
    std::vector<WorldBox> grass;
    for (const std::shared_ptr<const Tile>& tile : state_->streamer.tiles()) {
        for (size_t index = 0; index < tile->looks.size(); ++index) {
            const Layer& layer = tile->file.layers()[index];
            const double spread = 0.25 + tile->looks[index].tuftRadius; // and room for a new bake of a sculpted ground
            const auto padded = [&](const WorldBox& box) { return WorldBox{box.min - spread, box.max + spread}; };
            queryTree(
                layer,
                [&](const WorldBox& box, uint32_t) { return distanceTo(padded(box), cutter.centre) <= cutter.radius; },
                [&](uint32_t chunk) { grass.push_back(padded(layer.toWorld(layer.bounds(layer.chunks[chunk])))); });
        }
    }
    state_->cuts.cut(cutter, grass, seconds);
}

void Grass::update(VkCommandBuffer commands, const Frame& frame) {
    State& state = *state_;
    checkFrame(frame, state.limits);
    state.frameSlot = (state.frameSlot + 1) % state.limits.framesInFlight;
    state.retire(state.frameSlot);
    state.views = frame.views;
    state.hasNearShadow = frame.nearShadow.depth != VK_NULL_HANDLE;
    const float bladePixels = frame.detail.thinsWhenFull ? frame.detail.bladePixels : 0;
    if (std::exchange(state.fittedBladePixels, bladePixels) != bladePixels || bladePixels == 0)
        state.fittingDetailScale = 1;
    state.statistics.detailScale = state.fittingDetailScale;
    state.inFlight[state.frameSlot] = {.culled = std::vector<bool>(state.limits.viewBlades.size()),
                                       .detailScale = state.statistics.detailScale};
    for (uint32_t view = 0; view < std::max<size_t>(frame.views.size(), 1); ++view) // uploads use the first set
        state.resources.bindImages(state.gpu, frame, state.frameSlot, view);

    // Past this barrier no earlier frame reads the pool or the tables, so their memory can be reused.
    state.gpu.barrier(commands, gpu::kAnyAccess, gpu::kTransfer | gpu::kCompute);
    if (!std::exchange(state.initialised, true))
        state.resources.initialise(state.gpu, commands);
    state.streamer.setFocus({frame.eye, frame.focalPixels, frame.detail});
    if (std::optional<Delivery> delivery = state.streamer.take())
        state.receive(commands, std::move(*delivery));
    state.uploadCuts(commands, frame);
    state.uploadConstants(commands, frame);
    state.gpu.barrier(commands, gpu::kTransfer | gpu::kCompute, gpu::kAnyAccess);

    GrassStatistics& statistics = state.statistics;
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
    std::vector<bool>& culled = state.inFlight[state.frameSlot].culled;
    // A second cull would queue every batch again, past the end of the queue.
    if (view >= state.views.size() || culled.empty() || culled[view])
        throw std::logic_error("Grass::cull takes each view of the last update() once");
    culled[view] = true;

    const gpu::Context& gpu = state.gpu;
    const GrassResources& resources = state.resources;
    const ViewBuffers& buffers = resources.views[view];
    const auto use = [&](VkPipeline pipeline) {
        gpu.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    };
    state.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE, view);

    if (const Occluders& occluders = state.views[view].occluders;
        state.views[view].culls && occluders.depth != VK_NULL_HANDLE) {
        use(occluders.samples == VK_SAMPLE_COUNT_1_BIT ? resources.buildPyramid : resources.buildPyramidMultisampled);
        gpu.push(commands, resources.layout, static_cast<int32_t>(occluders.samples));
        gpu.vkCmdDispatch(commands, glsl::kPyramidWidth / 16, glsl::kPyramidHeight / 16, 1);
        gpu.barrier(commands, gpu::kCompute, gpu::kCompute);
    }
    use(resources.cullChunks);
    gpu.vkCmdDispatch(commands, state.resident.chunkCount / 64 + 1, 1, 1);
    gpu.barrier(commands, gpu::kCompute, gpu::kCompute | gpu::kIndirect);
    use(resources.cullBlades);
    gpu.vkCmdDispatchIndirect(commands, buffers.queue, 0);
    gpu.barrier(commands, gpu::kCompute, gpu::kCompute);
    if (picked.pool != VK_NULL_HANDLE)
        gpu.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, picked.pool, picked.query);
    use(resources.poseBlades);
    gpu.vkCmdDispatchIndirect(commands, buffers.queue, 0);
    gpu.barrier(commands, gpu::kCompute, gpu::kAnyAccess | gpu::kHostRead);
}

BladeMaterial Grass::createMaterial(const RenderTarget& target) const {
    return state_->resources.createMaterial(state_->gpu, target);
}

void Grass::draw(VkCommandBuffer commands, uint32_t view, const BladeMaterial& material,
                 const DrawCamera& camera) const {
    const bool shadowed = state_->hasNearShadow && material.shadowed != VK_NULL_HANDLE;
    state_->gpu.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                  shadowed ? material.shadowed : material.plain);
    state_->bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, view);
    state_->gpu.push(commands, state_->resources.layout, camera);
    drawIndirect(commands, view);
}

void Grass::drawIndirect(VkCommandBuffer commands, uint32_t view) const {
    state_->gpu.vkCmdBindIndexBuffer(commands, state_->resources.indices, 0, VK_INDEX_TYPE_UINT16);
    for (uint32_t level = 0; level < glsl::kLevelCount; ++level)
        state_->gpu.vkCmdDrawIndexedIndirect(commands, culledBuffers(view).results, level * sizeof(glsl::DrawCommand),
                                             1, 0);
}

VkDescriptorSetLayout Grass::descriptorSetLayout() const {
    return state_->resources.sets.layout;
}

VkDescriptorSet Grass::descriptorSet(uint32_t view) const {
    return state_->resources.set(state_->frameSlot, view);
}

CulledBuffers Grass::culledBuffers(uint32_t view) const {
    const ViewBuffers& buffers = state_->resources.views.at(view);
    return {buffers.blades, buffers.results};
}

VkBuffer Grass::residentChunks() const {
    return state_->resources.chunks;
}

std::span<const Delivery::TileLayer> Grass::residentLayers() const {
    return state_->resident.layers;
}

void Grass::framesFinished() {
    for (uint32_t age = 1; age <= state_->limits.framesInFlight; ++age)
        state_->retire((state_->frameSlot + age) % state_->limits.framesInFlight);
}

bool Grass::waitForStreaming() {
    return state_->streamer.wait() || state_->cutCache.behind();
}

const GrassStatistics& Grass::statistics() const {
    return state_->statistics;
}

} // namespace grassbake
