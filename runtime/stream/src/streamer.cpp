#include "open_files.h"
#include "residency.h"

#include <grassbake/tree.h>

#include <fmt/core.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace grassbake {
namespace {

/// Chunks that fail to read are tried again after 1, 2, 4 and so on frames, up to this many.
constexpr uint32_t kMostFramesBetweenRetries = 64;
/// Metres by which a new bake may move the ground under a cut.
constexpr double kRoomForSculpting = 0.25;

std::shared_ptr<const Tile> openTile(TileId id, uint64_t opening, Reader file) {
    auto tile = std::make_shared<Tile>(Tile{id, opening, std::move(file), {}});
    for (const Layer& layer : tile->file.layers())
        tile->looks.push_back(layer.look);
    return tile;
}

std::shared_ptr<const Tile> openTile(TileId id, uint64_t opening, TileSet set) {
    const auto tile = std::make_shared<Tile>(*openTile(id, opening, set.outline()));
    tile->set = std::make_shared<TileSet>(std::move(set));
    return tile;
}

/// Adds boxes around the chunks of `file` whose blades may leave the ground inside a sphere.
void addGrassWithin(const Reader& file, std::span<const Look> looks, glm::dvec3 centre, double radius,
                    std::vector<WorldBox>& grass) {
    for (size_t index = 0; index < looks.size(); ++index) {
        const Layer& layer = file.layers()[index];
        const double spread = kRoomForSculpting + looks[index].tuftRadius;
        queryTree(
            layer, [&](const WorldBox& box, uint32_t) { return distanceTo(box.widened(spread), centre) <= radius; },
            [&](uint32_t chunk) { grass.push_back(layer.toWorld(layer.bounds(layer.chunks[chunk])).widened(spread)); });
    }
}

} // namespace

void StreamLimits::check() const {
    constexpr size_t kOneGroup = 3 * kPageBytes;
    if (poolBytes < kOneGroup || poolBytes > size_t{1} << 31 || uploadBytes < kOneGroup ||
        uploadBytes > size_t{1} << 28 || chunks < 1 || chunks > kMaxResidentChunks || blades > 1U << 30)
        throw Error("runtime-limits", "the streaming limits are out of range",
                    fmt::format("Give a pool of {0} bytes to 2 GiB, uploads of {0} bytes to 256 MiB, 1 to {1} chunks "
                                "and at most 2^30 blades.",
                                kOneGroup, kMaxResidentChunks));
}

/// The mutex is never held while a file is read.
struct Streamer::Worker : std::enable_shared_from_this<Worker> {
    Worker(const StreamLimits& streamLimits, std::span<std::byte> memory, JobRunner runner)
        : limits(streamLimits), staging(memory), slotBytes(SlotLayout(limits).size), runJob(std::move(runner)),
          residency(limits) {
        for (uint32_t slot = 0; slot < staging.size() / slotBytes; ++slot)
            freeSlots.push_back(slot);
        if (!runJob)
            thread = std::thread([this] { run(); });
    }

    [[nodiscard]] bool hasWork() const { return focus && (requestChanged || unfinished || retryDue) && !failure; }
    [[nodiscard]] bool canWork() const { return hasWork() && !ready && !freeSlots.empty() && !busy && !stopping; }

    /// Only idle frames count, so that failing reads never hold up the others.
    void countFrame() {
        if (!stalled || busy || hasWork() || ++framesStalled < framesBetweenRetries)
            return;
        retryDue = true;
        framesStalled = 0;
        framesBetweenRetries = std::min(2 * framesBetweenRetries, kMostFramesBetweenRetries);
    }

    /// Changes the shared state, and has any work that follows from that done.
    template <class Change>
    void change(const Change& apply) {
        std::unique_lock lock(mutex);
        apply();
        const bool wakes = !runJob && (stopping || canWork());
        const bool needsJob = runJob && canWork() && !std::exchange(hasJob, true);
        lock.unlock();
        if (wakes)
            wakeWorker.notify_one();
        if (needsJob)
            runJob([self = shared_from_this()] {
                std::unique_lock own(self->mutex);
                self->work(own);
                self->hasJob = false;
            });
    }

    [[nodiscard]] Tiles copyFilesInUse() {
        const std::lock_guard lock(mutex);
        return filesInUse;
    }

    void run() {
        for (std::unique_lock lock(mutex); !stopping; work(lock))
            wakeWorker.wait(lock, [&] { return stopping || canWork(); });
    }

    void work(std::unique_lock<std::mutex>& lock) {
        while (canWork()) {
            try {
                deliverOnce(lock);
            } catch (...) { // out of memory
                if (!lock.owns_lock())
                    lock.lock();
                failure = std::current_exception();
            }
            busy = false;
            wakeWaiter.notify_one();
        }
    }

    /// It does the work itself if no other thread has begun it, since a host's job may be waiting for this thread.
    void finish(std::unique_lock<std::mutex>& lock) {
        for (work(lock); busy; work(lock))
            wakeWaiter.wait(lock);
    }

    void deliverOnce(std::unique_lock<std::mutex>& lock) {
        const bool requested = std::exchange(requestChanged, false);
        const bool retry = std::exchange(retryDue, false);
        const Focus planned = focus.value_or(Focus{});
        const bool hasNewTiles = std::exchange(tilesChanged, false);
        Tiles open = tiles;
        const uint32_t slot = freeSlots.back();
        freeSlots.pop_back();
        busy = true;
        lock.unlock();

        if (retry) {
            residency.retry();
            openFiles.retry();
        }
        std::vector<Error> found;
        const size_t filesBefore = filesInUse.size(); // only the busy thread changes it
        Tiles files =
            openFiles.within(open, planned.eye, planned.detail.fadeEnd + streamingMargin(planned.detail), found);
        if (hasNewTiles)
            updatePlants(plants, open, found);
        open.clear();
        const bool replan = requested || files.size() != filesBefore;
        if (replan) {
            residency.forgetFailures(files);
            demand = findDemand(files, plants, planned, limits);
        }
        Delivery delivery = residency.deliver(demand, staging.subspan(slot * slotBytes, slotBytes), found);
        delivery.slot = slot;
        const bool stillStalled = residency.hasStalledChunks() || openFiles.hasFailures();
        uint64_t blades = 0;
        for (const std::shared_ptr<const Tile>& file : files)
            blades += file->set ? file->file.directory().bladeCount() : 0;
        bladesInSets = blades;

        lock.lock();
        filesInUse.swap(files);
        errors.insert(errors.end(), found.begin(), found.end());
        unfinished = !delivery.complete;
        stalled = stillStalled;
        if (!stalled && !unfinished)
            framesBetweenRetries = 1;
        if (!replan && deliveredAll && delivery.uploadedPages == 0) { // a retry that gained nothing
            freeSlots.push_back(slot);
            return;
        }
        deliveredAll = delivery.complete;
        ready = std::move(delivery);
    }

    const StreamLimits limits;
    const std::span<std::byte> staging;
    const size_t slotBytes;
    const JobRunner runJob;
    Residency residency; ///< for the thread that is `busy`, as are the next three
    std::shared_ptr<const PlantPack> plants;
    Demand demand;
    OpenFiles openFiles;
    std::atomic<uint64_t> bladesInSets = 0;

    std::mutex mutex;
    std::condition_variable wakeWorker;
    std::condition_variable wakeWaiter;
    Tiles tiles;
    Tiles filesInUse; ///< `tiles`, with sets replaced by their open files
    std::optional<Focus> focus;
    std::vector<uint32_t> freeSlots;
    std::optional<Delivery> ready;
    std::vector<Error> errors;
    std::exception_ptr failure;
    bool requestChanged = false;
    bool tilesChanged = false;
    bool unfinished = false;
    bool deliveredAll = false; ///< the last delivery was complete
    bool stalled = false;      ///< a chunk that the focus needs has failed to read
    bool retryDue = false;
    uint32_t framesStalled = 0;
    uint32_t framesBetweenRetries = 1;
    bool hasJob = false;
    bool busy = false;
    bool stopping = false;
    std::thread thread;
};

Streamer::Streamer(const StreamLimits& limits, std::span<std::byte> staging, JobRunner runJob) {
    limits.check();
    worker_ = std::make_shared<Worker>(limits, staging, std::move(runJob));
}

Streamer::~Streamer() {
    worker_->change([&] { worker_->stopping = true; });
    if (worker_->thread.joinable())
        worker_->thread.join();
    std::unique_lock lock(worker_->mutex);
    worker_->finish(lock);
}

const Tile* Streamer::find(TileId tile) const {
    const auto found = std::ranges::lower_bound(tiles_, tile, {}, &Tile::id);
    return found != tiles_.end() && (*found)->id == tile ? found->get() : nullptr;
}

std::shared_ptr<const Tile>& Streamer::opened(TileId tile) {
    if (find(tile) == nullptr)
        throw std::invalid_argument("the tile is not open");
    return *std::ranges::lower_bound(tiles_, tile, {}, &Tile::id);
}

void Streamer::tilesChanged() {
    storedBlades_ = 0;
    for (const std::shared_ptr<const Tile>& tile : tiles_)
        storedBlades_ += tile->file.directory().bladeCount();
    Tiles copy = tiles_;
    worker_->change([&] {
        worker_->tiles.swap(copy);
        worker_->requestChanged = worker_->tilesChanged = true;
    });
}

TileId Streamer::insert(std::shared_ptr<const Tile> tile) {
    tiles_.push_back(std::move(tile));
    tilesChanged();
    return tiles_.back()->id;
}

TileId Streamer::add(Reader file) {
    ++openings_;
    return insert(openTile(TileId{openings_}, openings_, std::move(file)));
}

TileId Streamer::add(TileSet set) {
    ++openings_;
    return insert(openTile(TileId{openings_}, openings_, std::move(set)));
}

void Streamer::replace(TileId tile, Reader file) {
    opened(tile) = openTile(tile, ++openings_, std::move(file));
    tilesChanged();
}

void Streamer::replace(TileId tile, TileSet set) {
    opened(tile) = openTile(tile, ++openings_, std::move(set));
    tilesChanged();
}

void Streamer::remove(TileId tile) {
    tiles_.erase(tiles_.begin() + (&opened(tile) - tiles_.data()));
    tilesChanged();
}

uint64_t Streamer::storedBlades() const {
    return storedBlades_ + worker_->bladesInSets;
}

void Streamer::setLook(TileId tile, size_t layer, const Look& look) {
    std::shared_ptr<const Tile>& old = opened(tile);
    auto changed = std::make_shared<Tile>(*old);
    changed->looks.at(layer) = look;
    for (const LookField& field : lookFields())
        for (float& value : field.in(changed->looks[layer]))
            value = value >= field.min ? std::min(value, field.max) : field.min;
    old = std::move(changed);
    tilesChanged();
}

std::vector<Error> Streamer::takeErrors() {
    const std::lock_guard lock(worker_->mutex);
    return std::exchange(worker_->errors, {});
}

std::vector<WorldBox> Streamer::grassWithin(glm::dvec3 centre, double radius) const {
    std::vector<WorldBox> grass;
    for (const std::shared_ptr<const Tile>& tile : tiles_) {
        addGrassWithin(tile->file, tile->looks, centre, radius, grass);
        if (!tile->set)
            continue;
        double reach = radius;
        for (const Look& look : tile->looks)
            reach = std::max(reach, radius + kRoomForSculpting + look.tuftRadius);
        const Tiles open = worker_->copyFilesInUse();
        for (const glm::ivec2 cell : tile->set->cellsWithin({centre.x, centre.z}, reach)) {
            try {
                addGrassWithin(fileOfSet(*tile, cell, open), tile->looks, centre, radius, grass);
            } catch (const std::exception&) { // streaming reports it once the eye is near
            }
        }
    }
    return grass;
}

void Streamer::setFocus(const Focus& focus) {
    if (focus_ && focus_->detail == focus.detail && focus_->focalPixels == focus.focalPixels &&
        glm::distance(focus_->eye, focus.eye) < streamingMargin(focus.detail) / 2)
        return;
    focus_ = focus;
    worker_->change([&] {
        worker_->focus = focus;
        worker_->requestChanged = true;
    });
}

std::optional<Delivery> Streamer::take() {
    std::optional<Delivery> taken;
    worker_->change([&] {
        if (worker_->failure)
            std::rethrow_exception(worker_->failure);
        taken.swap(worker_->ready);
        worker_->countFrame();
    });
    return taken;
}

void Streamer::release(uint32_t slot) {
    worker_->change([&] { worker_->freeSlots.push_back(slot); });
}

bool Streamer::wait() {
    Worker& worker = *worker_;
    std::unique_lock lock(worker.mutex);
    worker.finish(lock);
    if (worker.stalled && !worker.ready && !worker.hasWork()) {
        worker.retryDue = true;
        worker.finish(lock);
    }
    return worker.ready || worker.hasWork();
}

bool Streamer::behind() const {
    const std::lock_guard lock(worker_->mutex);
    return worker_->ready || worker_->busy || worker_->hasWork();
}

void Streamer::retry() {
    worker_->change([&] { worker_->retryDue = true; });
}

} // namespace grassbake
