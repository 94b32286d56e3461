#pragma once

#include <grassbake/cut_field.h>
#include <grassbake/frame.h>
#include <grassbake/gpu.h>
#include <grassbake/streamer.h>

namespace grassbake {

/// In Grass::descriptorSetLayout(). They count toward each graphics stage's limit, in any pipeline layout that has it.
/// The compute stage has three more.
constexpr uint32_t kGrassStorageBuffers = 5;

/// Fixes the memory that Grass takes, all of it at construction but for the meshes and textures of plants. The
/// defaults suit pictures up to 4K.
struct GrassLimits {
    StreamLimits stream;
    /// The most blades drawn in each view, at 48 bytes each. A view that fills loses its furthest blades, and the
    /// following frames thin the grass until it fits.
    std::vector<uint32_t> viewBlades{640U << 10};
    size_t cutBytes = size_t{16} << 20; ///< 512 bytes a square metre; past it, the cuts nearest the eye show
    /// When update() is called, the GPU has finished the frame of this many calls ago.
    uint32_t framesInFlight = 2;
    /// So many views, from the first, have motion vectors, at 16 bytes more for each blade.
    uint32_t motionViews = 0;
};

struct ViewStatistics {
    uint32_t visibleChunks = 0;
    uint32_t drawnBlades = 0;
    uint32_t droppedBlades = 0; ///< for want of room
    uint64_t triangles = 0;
    uint32_t drawnPlants = 0; ///< which count among the blades too
};

struct GrassStatistics {
    uint64_t storedBlades = 0;
    uint64_t residentBlades = 0;
    uint32_t residentChunks = 0;
    size_t residentBytes = 0;
    size_t allocatedBytes = 0;         ///< all the Vulkan memory, staging included
    float densityScale = 1;            ///< below 1 while the stream limits thin the grass
    float detailScale = 1;             ///< below 1 while a full view does
    float drawDistance = 0;            ///< Detail::fadeEnd, unless the stream limits shorten it
    double nearestRoot = HUGE_VAL;     ///< about how far from the eye the grass begins
    bool filling = false;              ///< more has to be uploaded before the grass is as it should be
    std::vector<ViewStatistics> views; ///< of the last frame that the GPU is known to have finished
};

/// A camera to draw with, in metres from Frame::eye. It is usually that of the view, with any jitter.
struct DrawCamera {
    glm::mat4 toClip{1};
    glm::vec3 position{0};  ///< under multiview both eyes are lit as if at Frame::eye
    glm::mat4 secondEye{1}; ///< the matrix of view index 1
};

/// The built-in material for one RenderTarget. It writes linear colour, and its viewport and scissor are dynamic.
struct BladeMaterial {
    gpu::Owned<VkPipeline> plain;
    gpu::Owned<VkPipeline> shadowed; ///< reads Frame::nearShadow or the cascades; null for a target without colour
    gpu::Owned<VkPipeline> folded;   ///< the same, with a midrib, for the finest LODs
    gpu::Owned<VkPipeline> plants;
    gpu::Owned<VkPipeline> cutOutPlants; ///< for those with textures, and for all once anything is mown
    bool isMultiview = false;
};

/// A timestamp query for Grass to write.
struct Timestamp {
    VkQueryPool pool = VK_NULL_HANDLE;
    uint32_t query = 0;
};

/// A view's blades after cull(): glsl::DrawnBlade records, and one glsl::CullResults that locates them.
struct CulledBuffers {
    VkBuffer blades;
    VkBuffer results;
};

/// Streams, culls and draws grass as a guest on the host's device. It records into the host's command buffers, and
/// never submits or waits. Each frame: update(), then for each view cull() and draw().
/// Call it from one thread at a time, and destroy it once the GPU has finished its work.
class Grass {
public:
    /// Throws Error if the device, or `limits`, will not do.
    explicit Grass(const HostDevice& device, const GrassLimits& limits = {});
    ~Grass();
    Grass(const Grass&) = delete;
    Grass& operator=(const Grass&) = delete;

    /// Opens and closes .grass files, and changes their looks.
    [[nodiscard]] Streamer& tiles();

    /// Cuts the grass of the open tiles. Clippings fly from `seconds`, on the clock of Frame::seconds.
    void cut(const Cutter& cutter, std::optional<double> seconds = std::nullopt);
    /// To regrow, save, or assign a loaded state to.
    [[nodiscard]] CutField& cuts();

    /// Begins a frame, outside any render pass. What it records must be submitted.
    void update(VkCommandBuffer commands, const Frame& frame);

    /// Picks the blades of one of the frame's views and poses them, outside any render pass. It changes the bound
    /// compute pipeline and sets. `picked` is written between those two steps.
    void cull(VkCommandBuffer commands, uint32_t view, Timestamp picked = {});

    [[nodiscard]] BladeMaterial createMaterial(const RenderTarget& target) const;
    /// Draws a culled view, inside the host's render pass.
    void draw(VkCommandBuffer commands, uint32_t view, const BladeMaterial& material, const DrawCamera& camera) const;

    /// For a material of your own: bind its pipeline and descriptorSet(), whose contents glsl/drawn.glsl declares, and
    /// call drawIndirect(). The set is another one each frame.
    [[nodiscard]] VkDescriptorSetLayout descriptorSetLayout() const;
    [[nodiscard]] VkDescriptorSet descriptorSet(uint32_t view) const;
    void drawIndirect(VkCommandBuffer commands, uint32_t view) const;
    /// The same for the plants, which drawIndirect() leaves out. Their vertex shader includes glsl/drawn_plant.glsl.
    void drawPlantsIndirect(VkCommandBuffer commands, uint32_t view) const;
    [[nodiscard]] CulledBuffers culledBuffers(uint32_t view) const;
    /// This frame's glsl::ResidentChunk records, which DrawnBlade::source indexes.
    [[nodiscard]] VkBuffer residentChunks() const;
    /// The layers that it indexes too.
    [[nodiscard]] std::span<const Delivery::TileLayer> residentLayers() const;

    /// Says that the GPU has finished every frame so far, which brings the statistics up to date.
    void framesFinished();
    /// For a loading screen or a still picture. Blocks until streaming has something for the next update(), and
    /// returns false if nothing more is needed.
    bool waitForStreaming();

    [[nodiscard]] const GrassStatistics& statistics() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace grassbake
