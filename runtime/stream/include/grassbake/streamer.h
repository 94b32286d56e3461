#pragma once

#include <grassbake/detail.h>
#include <grassbake/plant_pack.h>
#include <grassbake/tile_set.h>

#include <functional>

namespace grassbake {

enum class TileId : uint64_t {};

/// An open .grass file or tile set, and how its layers look now.
struct Tile {
    TileId id;
    uint64_t opening; ///< differs for each file that is added, or that replaces another
    Reader file;      ///< of a set, its outline()
    std::vector<Look> looks;
    std::shared_ptr<const TileSet> set;
};

/// Resident chunks and their layers are numbered in 16 bits.
constexpr uint32_t kMaxResidentChunks = 1U << 16;
constexpr size_t kPageBytes = glsl::kPageWords * sizeof(uint32_t);

/// The pages that a group of roots fills.
[[nodiscard]] inline uint32_t groupPages(const LayerInfo& layer) {
    return layer.hasColor ? 3 : 2;
}

/// How many times a chunk of the layer is listed, and culled: once for each of its plants.
[[nodiscard]] inline uint32_t listingsOf(const LayerInfo& layer) {
    return std::max(static_cast<uint32_t>(layer.plants.size()), 1U);
}

/// The chunk's offset for glsl::bladeRank(). It holds for as long as the chunk's roots do.
[[nodiscard]] inline float rankOffset(const Chunk& chunk) {
    const glm::u16vec2 cell(chunk.cell.x, chunk.cell.z);
    return (static_cast<float>(glsl::hashPlace(cell, static_cast<uint32_t>(chunk.checksum)) >> 16) + 0.5F) / 65536;
}

struct StreamLimits {
    size_t poolBytes = size_t{48} << 20;  ///< GPU memory for roots and colours
    size_t uploadBytes = size_t{2} << 20; ///< the most of them that one frame uploads
    uint32_t chunks = 1U << 15;           ///< with more in range, the draw distance shortens
    uint32_t blades = 1U << 23;           ///< with more in range all around the eye, grass thins evenly
    /// For a pool that takes memory only as far as Delivery::poolBytes. Roots that are no longer needed then give way
    /// before it grows, and fewer are loaded ahead of need.
    bool poolGrows = false;

    /// Throws Error if any is out of range.
    void check() const;
    /// The most batches that the chunks of one delivery can queue for the cull.
    [[nodiscard]] uint32_t batches() const { return blades / glsl::kBatchBlades + chunks; }
};

/// Where the parts of a delivery lie in its slot of the staging memory, in bytes. The resident chunks come first.
struct SlotLayout {
    explicit SlotLayout(const StreamLimits& limits);

    size_t pageList; ///< the pool pages of each chunk in turn
    size_t targets;  ///< the pool page that each uploaded page replaces
    size_t pages;
    size_t size;
};

/// What streaming is centred on.
struct Focus {
    glm::dvec3 eye{0};
    float focalPixels = 1000;
    Detail detail;
};

/// The new pages, and the whole tables that describe the pool once they are in. Every delivery must be applied, in
/// order, after the GPU work that reads the one before: it may reuse any page that that one listed.
struct Delivery {
    struct TileLayer {
        std::shared_ptr<const Tile> tile;
        uint32_t index;
        uint32_t plant = 0; ///< into the layer's plants, each of which is listed in turn
        uint32_t kind = 0;  ///< as in glsl::LayerState
    };

    uint32_t slot = 0;
    uint32_t chunkCount = 0;
    uint32_t pageListLength = 0;
    uint32_t uploadedPages = 0;
    std::vector<TileLayer> layers;           ///< what ResidentChunk::layer indexes; at most StreamLimits::chunks
    std::shared_ptr<const PlantPack> plants; ///< the same one until the open tiles have other plants; null for none

    float densityScale = 1;        ///< below 1 where the limits thin the grass
    double reach = HUGE_VAL;       ///< finite where they shorten the draw distance
    double nearestRoot = HUGE_VAL; ///< a lower bound on its distance from the focus
    uint64_t residentBlades = 0;
    size_t residentBytes = 0;
    size_t poolBytes = 0; ///< all that the focus needs will lie within these; they never get fewer
    bool complete = true; ///< false while the upload budget holds back pages that the focus needs
};

/// The id of the Error that a ByteSource throws for bytes that are on their way. It is not reported as a failure: call
/// Streamer::retry() once some have come.
constexpr std::string_view kPendingError = "bytes-pending";

/// Has a job run once, soon, on any thread, even the calling one. A job reads files, and may take milliseconds.
using JobRunner = std::function<void(std::function<void()> job)>;

/// Keeps the chunk prefixes that a focus needs in a pool of pages that it never sees itself: a worker thread plans,
/// reads and verifies them, and hands them over as deliveries. Call it from one thread. Only wait() blocks.
class Streamer {
public:
    /// `staging` is a whole number of slots, and outlives the streamer. Limits out of range throw Error. With `runJob`
    /// it starts no thread. It has one job out at a time, and one that starts after its end does nothing.
    Streamer(const StreamLimits& limits, std::span<std::byte> staging, JobRunner runJob = {});
    ~Streamer();
    Streamer(const Streamer&) = delete;
    Streamer& operator=(const Streamer&) = delete;

    TileId add(Reader file);
    /// The set's files are opened as the eye comes near them, and closed as it leaves. They share one TileId.
    TileId add(TileSet set);
    /// Takes the new file's looks. Chunks whose layer name, cell and checksum are unchanged stay resident.
    void replace(TileId tile, Reader file);
    void replace(TileId tile, TileSet set);
    void remove(TileId tile);
    /// Values outside lookFields()' ranges are clamped.
    void setLook(TileId tile, size_t layer, const Look& look);

    /// In the order they were added. A change makes a new Tile, so other threads may hold on to these.
    [[nodiscard]] std::span<const std::shared_ptr<const Tile>> tiles() const { return tiles_; }
    /// Null if the tile is not open.
    [[nodiscard]] const Tile* find(TileId tile) const;
    /// Of a set, it counts the files that are open.
    [[nodiscard]] uint64_t storedBlades() const;

    /// One Error for each chunk, or file of a set, found damaged or unreadable since the last call. Such a chunk keeps
    /// the roots that it had, and is read again within about 64 frames, and then as often, with no further Error.
    [[nodiscard]] std::vector<Error> takeErrors();

    // The rest is for the owner of the pool, which is Grass unless you write your own renderer.

    /// For CutField::cut(): boxes around the chunks whose blades may leave the ground inside a sphere. It reads the
    /// directory of any file of a set that the sphere touches, and that is not open.
    [[nodiscard]] std::vector<WorldBox> grassWithin(glm::dvec3 centre, double radius) const;
    /// Small moves ask for nothing new, since a margin is kept loaded.
    void setFocus(const Focus& focus);
    /// Call it once a frame. The next delivery, if one is ready, whose slot is the caller's until release().
    [[nodiscard]] std::optional<Delivery> take();
    void release(uint32_t slot);
    /// Blocks until a delivery is ready or none can come. True if the focus needs more than has been taken. Before it
    /// returns false, it tries the chunks that failed to read once more.
    bool wait();
    /// Whether a delivery is ready or on its way.
    [[nodiscard]] bool behind() const;
    /// Tries the chunks and files that could not be read again.
    void retry();

private:
    struct Worker;
    std::shared_ptr<const Tile>& opened(TileId tile);
    TileId insert(std::shared_ptr<const Tile> tile);
    void tilesChanged();

    std::vector<std::shared_ptr<const Tile>> tiles_;
    uint64_t openings_ = 0;
    uint64_t storedBlades_ = 0;
    std::optional<Focus> focus_;
    std::shared_ptr<Worker> worker_;
};

} // namespace grassbake
