#pragma once

// Draws grass on any graphics API whose vertex shaders can read textures. docs/portable.md has the host's side.

#include <grassbake/conditions.h>
#include <grassbake/cut_field.h>
#include <grassbake/fetcher.h>
#include <grassbake/streamer.h>

namespace grassbake {

/// The pages and the table take memory only as they fill.
struct PortableLimits {
    StreamLimits stream;               ///< with a pool of 64 MiB at most
    size_t cutBytes = size_t{8} << 20; ///< 512 bytes a square metre; past it, the cuts nearest the eye show
    size_t fetchedBytes = Fetcher::kDefaultKeptBytes;
    /// Beyond the nearest chunks, the CPU culls up to so many blades of a view one by one, and as many plants, where
    /// that spares most of their vertices. Fewer give a faster update(), and more a faster draw, of the same picture.
    uint32_t testedBlades = 1U << 17;
};

struct PortableFrame : Conditions {
    BasicWind<bool> wind; ///< without a texture
    glm::dvec3 eye{0};
    float focalPixels = 1000; ///< see focalPixels()
    /// From metres from the eye to the clip space of any API, since only its four sides count. All zeros cull nothing.
    glm::mat4 toClip{0};
    /// Metres outside the frustum within which grass is drawn too: for a second eye, for a camera that moves before it
    /// draws, or for shadow passes that must reuse the camera's draws.
    float margin = 0;
    /// Above 0 there are draws for shadow passes too. They hold the grass within so many metres that can cast into the
    /// picture, away from Light::toSun.
    float shadowDistance = 0;
};

/// An instanced draw of indexed, two-sided triangles that have no vertex attributes.
struct PortableDraw {
    uint32_t id; ///< for the shader. It has the same indices until PortableLists::plantsChanged.
    uint32_t instanceCount;
    std::span<const uint16_t> indices;
    uint32_t vertexCount; ///< above every index
    uint32_t lod;
    bool isPlant;  ///< it takes grassbakePlant(), and not grassbakeBlade()
    bool isShadow; ///< it is for shadow passes alone, and the others are not for them
    bool cutsOut;  ///< its fragments need grassbakePlantTexel(), and may be discarded
};

/// Whole rows of one layer of the pages.
struct PageRows {
    uint32_t layer;
    uint32_t firstRow;
    uint32_t rowCount;
};

/// What to upload and draw in a frame. Each texture is here whole, so a host that has lost its own can make it anew.
struct PortableLists {
    static constexpr uint32_t kTableWidth = 1024;
    static constexpr uint32_t kPagesSide = 256;

    std::vector<PortableDraw> draws; ///< none is empty; the camera's come first, from the finest LOD

    std::span<const glm::vec4> table; ///< grassbakeTable: RGBA32F, with `tableHeight` rows
    uint32_t tableHeight = 0;         ///< it seldom changes
    uint32_t tableRows = 0;           ///< those in use, from the first; upload them in every frame

    std::span<const uint32_t> pages;   ///< grassbakePages: an array of square RGBA8 layers, not sRGB
    uint32_t pageLayers = 0;           ///< when it changes, all of them are among `changedRows`
    std::vector<PageRows> changedRows; ///< since the last frame; a layer is here once at most

    std::span<const glm::u8vec4> atlas; ///< grassbakeAtlas: sRGB with linear alpha, and every mip down to 1 × 1 in turn
    glm::uvec2 atlasSize{0};
    bool plantsChanged = false; ///< the atlas and the indices of plants are new, as they are in the first frame
};

struct PortableStatistics {
    uint64_t storedBlades = 0;
    uint64_t residentBlades = 0;
    uint64_t listedBlades = 0;  ///< in the camera's draws, whose shader still thins some away
    uint64_t droppedBlades = 0; ///< the furthest, for want of room in the table
    uint64_t triangles = 0;     ///< in the camera's draws
    size_t textureBytes = 0;
    float densityScale = 1; ///< below 1 while the stream limits thin the grass
    float drawDistance = 0; ///< Detail::fadeEnd, unless the stream limits shorten it
    bool filling = false;   ///< more has to be fetched, read or uploaded before the grass is as it should be
};

/// Streams, culls and thins grass on the CPU, for the generated shaders to grow. Call it from one thread at a time.
class PortableGrass {
public:
    /// Limits out of range throw Error. With `runJob` it starts no thread; one that runs its job at once needs none.
    explicit PortableGrass(const PortableLimits& limits = {}, JobRunner runJob = {});
    ~PortableGrass();
    PortableGrass(const PortableGrass&) = delete;
    PortableGrass& operator=(const PortableGrass&) = delete;

    /// Opens and closes .grass files, and changes their looks.
    [[nodiscard]] Streamer& tiles();
    /// Opens files whose bytes the host has to fetch.
    [[nodiscard]] Fetcher& fetcher();

    /// Cuts the grass of the open tiles. Clippings fly from `seconds`, on the clock of PortableFrame::seconds.
    void cut(const Cutter& cutter, std::optional<double> seconds = std::nullopt);
    /// To regrow, save, or assign a loaded state to.
    [[nodiscard]] CutField& cuts();

    /// Call it once a frame, and apply every result. That holds until the next call.
    const PortableLists& update(const PortableFrame& frame);
    /// For a loading screen or a still picture. Blocks until streaming has something for the next update(), and
    /// returns false if nothing more is needed. It does not wait for the fetcher's bytes.
    bool waitForStreaming();

    [[nodiscard]] const PortableStatistics& statistics() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace grassbake
