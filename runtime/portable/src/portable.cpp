#include "draw_meshes.h"
#include "lister.h"

#include "stream/frame_state.h"
#include "stream/trail.h"

namespace grassbake {
namespace {

/// A slot of the table names a root's page in 18 bits.
constexpr size_t kMostPoolBytes = size_t{64} << 20;
constexpr size_t kMostCutBytes = size_t{64} << 20;

const PortableLimits& checkedPortableLimits(const PortableLimits& limits) {
    limits.stream.check();
    if (limits.stream.poolBytes > kMostPoolBytes || limits.cutBytes < sizeof(CutField::Cells) ||
        limits.cutBytes > kMostCutBytes)
        throw Error("runtime-limits", "the portable renderer's limits are out of range",
                    "Give a pool of 64 MiB at most, and 2 KiB to 64 MiB for cuts.");
    return limits;
}

StreamLimits withGrowingPool(StreamLimits limits) {
    limits.poolGrows = true;
    return limits;
}

void checkPortableFrame(const PortableFrame& frame, const Focus& focus) {
    checkFrame(focus, frame.wind, frame.seconds);
    requireOfFrame(!frame.wind.texture, "Give a wind without a texture.");
    requireOfFrame(frame.margin >= 0 && frame.shadowDistance >= 0, "Give a margin and a shadow distance of 0 or more.");
    requireOfFrame(std::isfinite(glm::length(frame.toClip * glm::vec4(1))), "Give a matrix of finite numbers.");
}

template <class Value>
void copyOut(const std::byte* from, size_t count, std::vector<Value>& to) {
    to.resize(count);
    std::copy_n(from, count * sizeof(Value), std::as_writable_bytes(std::span(to)).begin());
}

ListedView cameraView(const PortableFrame& frame, const glsl::FrameState& state) {
    ListedView view{{.eyeCount = 1, .coarsestLod = glsl::kLodCount - 1, .coarseness = 1}, frame.margin, state.fadeEnd};
    view.state.eyes[0] = eyeState(frame.toClip, true);
    view.state.eyes[0].planeCount = 4; // APIs differ in the other two, and the fade does their work
    return view;
}

ListedView sunView(const PortableFrame& frame, const glsl::FrameState& state, const ListedView& camera) {
    ListedView view{camera.state, camera.margin, std::min(camera.reach, frame.shadowDistance)};
    view.state.isShadow = view.state.narrowsShadows = 1;
    view.state.coarseness = frame.detail.shadowCoarseness;
    view.state.eyes[0].planeCount = 0;
    keepCastersInto(camera.state.eyes[0], state.toSun, 0, view.state.eyes[0]);
    return view;
}

} // namespace

struct PortableGrass::State {
    State(const PortableLimits& limits, JobRunner runJob)
        : layout(checkedPortableLimits(limits).stream), testedBlades(limits.testedBlades),
          staging(new std::byte[layout.size]), fetcher(limits.fetchedBytes),
          streamer(withGrowingPool(limits.stream), {staging.get(), layout.size}, std::move(runJob)),
          cutCache(static_cast<uint32_t>(limits.cutBytes / sizeof(CutField::Cells))),
          pages(limits.stream.poolBytes + limits.cutBytes) {}

    /// Copies a delivery out of the staging memory, which is then free for the next.
    void apply(Delivery delivery) {
        resident = std::move(delivery);
        copyOut(staging.get(), resident.chunkCount, chunks);
        copyOut(&staging[layout.pageList], resident.pageListLength, pageList);
        std::vector<uint32_t> targets;
        copyOut(&staging[layout.targets], resident.uploadedPages, targets);
        pages.reserve(Pages::Pool, resident.poolBytes);
        for (size_t page = 0; page < targets.size(); ++page)
            pages.write(Pages::Pool, targets[page] * kPageBytes,
                        {&staging[layout.pages + page * kPageBytes], kPageBytes});
        streamer.release(resident.slot);
    }

    void followPlants() {
        lists.plantsChanged = atlas.empty() || plants != resident.plants;
        if (!lists.plantsChanged)
            return;
        plants = resident.plants;
        const PlantAtlas none;
        atlas = wholeMipChain(plants ? plants->atlas : none);
        lists.atlas = atlas;
        lists.atlasSize = (plants ? plants->atlas : none).size;
        if (!plants)
            return;
        const std::span states = std::as_bytes(std::span(plants->states));
        pages.write(Pages::Plants, states.size(), std::as_bytes(std::span(plants->vertices)));
        pages.write(Pages::Plants, 0, states);
    }

    /// Until something is cut, the cuts take no pages.
    void followCuts(const PortableFrame& frame) {
        cuts.advance(frame.seconds);
        const CutCache::Changes changes = cutCache.update(cuts, frame.eye);
        const std::span entries = cutCache.table();
        for (const auto& [slot, cells] : changes.slots)
            pages.write(Pages::Cuts, entries.size_bytes() + slot * sizeof(*cells), std::as_bytes(std::span(*cells)));
        if (!cutCache.empty() && (changes.wholeTable || !hasCutTable))
            pages.write(Pages::Cuts, 0, std::as_bytes(entries));
        hasCutTable = !cutCache.empty();
        for (const uint32_t entry : changes.entries)
            pages.write(Pages::Cuts, entry * sizeof(glsl::CutEntry), std::as_bytes(entries.subspan(entry, 1)));
    }

    /// Moves the wind and the trails on, so it is called once a frame.
    void list(const PortableFrame& frame, const Focus& focus) {
        const std::vector<glsl::TramplerState> presses = trail.advance(frame, frame.eye);
        const std::vector<glsl::LayerState> layers = layerStates(focus, resident, streamer, 1);
        glsl::FrameState state = frameState(frame, focus, frame.wind, resident, cutCache);
        state.now = motionState(frame.wind, windScroll.advance(frame.wind, frame.eye, frame.seconds), frame.seconds,
                                presses.size());

        table.begin(state, pages, lists.atlasSize);
        const ResidentGrass grass{state, layers, chunks, pageList, pages.words(), presses, testedBlades};
        const ListedView camera = cameraView(frame, state);
        const ListedCounts counts = listBlades(grass, camera, table);
        if (frame.shadowDistance > 0)
            listBlades(grass, sunView(frame, state, camera), table);
        table.publish(plants.get(), frame.detail.shadowCoarseness, !cutCache.empty(), lists);
        pages.publish(lists);

        statistics = {.storedBlades = streamer.storedBlades(),
                      .residentBlades = resident.residentBlades,
                      .listedBlades = counts.listed,
                      .droppedBlades = counts.dropped,
                      .textureBytes = lists.table.size_bytes() + lists.pages.size_bytes() + lists.atlas.size_bytes(),
                      .densityScale = resident.densityScale,
                      .drawDistance = state.fadeEnd,
                      .filling = streamer.behind() || fetcher.waiting() || cutCache.behind()};
        for (const PortableDraw& draw : lists.draws)
            statistics.triangles += draw.isShadow ? 0 : uint64_t{draw.instanceCount} * draw.indices.size() / 3;
    }

    const SlotLayout layout;
    const uint32_t testedBlades;
    const std::unique_ptr<std::byte[]> staging; ///< one slot, left unset so that what is never used takes no memory
    Fetcher fetcher;
    Streamer streamer; ///< after what its thread uses
    Delivery resident;
    std::vector<glsl::ResidentChunk> chunks;
    std::vector<uint32_t> pageList;
    std::shared_ptr<const PlantPack> plants;
    std::vector<glm::u8vec4> atlas;
    CutField cuts;
    CutCache cutCache;
    bool hasCutTable = false; ///< in the pages
    WindScroll windScroll;
    Trail trail;
    Pages pages;
    Table table;
    PortableLists lists;
    PortableStatistics statistics;
};

PortableGrass::PortableGrass(const PortableLimits& limits, JobRunner runJob)
    : state_(std::make_unique<State>(limits, std::move(runJob))) {}

PortableGrass::~PortableGrass() = default;

Streamer& PortableGrass::tiles() {
    return state_->streamer;
}

Fetcher& PortableGrass::fetcher() {
    return state_->fetcher;
}

CutField& PortableGrass::cuts() {
    return state_->cuts;
}

void PortableGrass::cut(const Cutter& cutter, std::optional<double> seconds) {
    state_->cuts.cut(cutter, state_->streamer.grassWithin(cutter.centre, cutter.radius), seconds);
}

const PortableLists& PortableGrass::update(const PortableFrame& frame) {
    State& state = *state_;
    const Focus focus{frame.eye, frame.focalPixels, frame.detail};
    checkPortableFrame(frame, focus);
    state.streamer.setFocus(focus);
    if (state.fetcher.advance())
        state.streamer.retry();
    if (std::optional<Delivery> delivery = state.streamer.take())
        state.apply(std::move(*delivery));
    state.followPlants();
    state.followCuts(frame);
    state.list(frame, focus);
    return state.lists;
}

bool PortableGrass::waitForStreaming() {
    return state_->streamer.wait() || state_->cutCache.behind();
}

const PortableStatistics& PortableGrass::statistics() const {
    return state_->statistics;
}

} // namespace grassbake
