#include "preview/gpu_check.h"

#include "reference_cull.h"

#include "preview/preview.h"

#include <grassbake/blade.h>

#include <fmt/core.h>

namespace grassbake {
namespace {

constexpr VkExtent2D kCheckSize{256, 144};
constexpr size_t kFlightBudget = size_t{96} << 10;
constexpr int kFlightLegs = 3;
constexpr int kFramesPerLeg = 5;

/// A camera about a blade, in blade heights: across the ground, up from it, and across again.
struct Viewpoint {
    const char* name;
    glm::dvec3 eye;
    glm::dvec3 target;
    double fieldOfView;
    float bladePixels;
};

const Viewpoint kViewpoints[] = {
    {"eye height", {0, 4, 0}, {20, 0, 6}, 60, 0.5F},  {"in the grass", {0.1, 0.4, 0.1}, {-5, 0.6, 2}, 80, 0.5F},
    {"from above", {0, 30, 0}, {0, 0, 0}, 50, 0.25F}, {"from afar", {-50, 25, -50}, {0, 0, 0}, 40, 1},
    {"at the feet", {1, 3, 1}, {0, 0, 0}, 60, 0},     {"looking up", {0, 0.1, 0}, {0.3, 5, -1}, 100, 2.5F},
    {"long lens", {8, 3, -30}, {0, 1, 0}, 10, 2.5F},  {"from below", {-6, -5, 9}, {0, 0, 0}, 70, 2.5F},
};

/// A blade to look at.
struct Anchor {
    glm::dvec3 base{0};
    glm::dmat3 frame{1}; ///< from a Viewpoint's units to metres

    [[nodiscard]] glm::dvec3 at(glm::dvec3 local) const { return base + frame * local; }
};

/// Spread over the layers, and over each by its blades.
Anchor findAnchor(const Reader& file, size_t number) {
    std::vector<const Layer*> layers;
    for (const Layer& layer : file.layers())
        if (!layer.chunks.empty())
            layers.push_back(&layer);
    if (layers.empty())
        return {};
    const Layer& layer = *layers[number % layers.size()];
    auto before = static_cast<uint64_t>(glm::fract(0.5 + 0.618034 * static_cast<double>(number)) *
                                        static_cast<double>(layer.rootCount()));
    const Chunk* chunk = layer.chunks.data();
    for (; before >= chunk->rootCount; ++chunk)
        before -= chunk->rootCount;

    ChunkData data;
    file.read(layer, *chunk, data, kFirstBlockRoots);
    const PackedRoot root = data.roots[number % data.roots.size()];
    const glm::vec3 normal = glsl::rootNormal(root);
    const glm::dmat3 frame(glsl::alongPlane(normal, {1, 0}), normal, glsl::alongPlane(normal, {0, 1}));
    return {BladeDecoder(layer, *chunk)(root).base, frame * std::max(0.05, double{layer.look.height})};
}

/// A wall across a part of the picture, for the depth pyramid to cull behind.
GroundPart wallBefore(const Camera& camera) {
    const double distance = std::min(0.4 * glm::distance(camera.eye, camera.target), 2.0);
    Mesh wall{.triangles = {{0, 1, 2}, {0, 2, 3}}};
    for (const glm::dvec2 corner : {glm::dvec2(0.3, 0.2), {0.35, 0.9}, {0.7, 0.85}, {0.65, 0.15}}) {
        wall.positions.push_back(camera.eye + distance * camera.rayThrough(corner, 16.0 / 9));
        wall.normals.emplace_back(camera.axes()[2]);
    }
    return {std::make_shared<Scene>(Scene{.meshes = {wall}, .instances = {{}}})};
}

class GpuChecker {
public:
    GpuChecker(const Device& device, const Reader& file, const Reader& reference)
        : device_(device), reference_(reference),
          preview_(device, {.size = kCheckSize,
                            .multisampling = false,
                            .shadowSize = 256,
                            .limits = {.stream = {.poolBytes = size_t{64} << 20, .uploadBytes = size_t{256} << 10},
                                       .viewBlades = {200'000, 200'000},
                                       .cutBytes = 4096}}) {
        preview_.grass().tiles().add(file);
    }

    void checkViewpoint(const Viewpoint& viewpoint, const Anchor& anchor) {
        Shot shot = stormAt(anchor, {anchor.at(viewpoint.eye), anchor.at(viewpoint.target), viewpoint.fieldOfView});
        shot.detail.bladePixels = viewpoint.bladePixels;
        preview_.setGround(wallBefore(shot.camera));

        shot.culling = false;
        settleWithRoom(shot);
        const Image everything = preview_.readPicture();
        shot.culling = true;
        preview_.draw(shot);
        const Image culled = preview_.readPicture();
        uint64_t pixels = 0;
        for (size_t pixel = 0; pixel < culled.pixelCount(); ++pixel)
            pixels += culled.samples<glm::u8vec3>()[pixel] == everything.samples<glm::u8vec3>()[pixel] ? 0U : 1U;
        note(pixels, fmt::format("{}: culling changes {} pixels", viewpoint.name, pixels));

        shot.occlusion = false;
        preview_.draw(shot);
        compareBlades(viewpoint.name, shot, true);
    }

    /// Each leg starts with a teleport and flies on without waiting for the streamer, and then comes to rest.
    void checkFlight(const Anchor& anchor) {
        preview_.setGround({});
        Shot shot;
        for (int frame = 0; frame <= kFramesPerLeg; ++frame) {
            const glm::dvec3 eye(4 * (frame - kFramesPerLeg), 4, 0);
            shot = stormAt(anchor, {anchor.at(eye), anchor.at(eye + glm::dvec3(10, -3, 2))});
            shot.detail.memoryBudget = kFlightBudget;
            shot.shadows = false;
            const bool rests = frame == kFramesPerLeg;
            if (rests)
                settleWithRoom(shot);
            else
                preview_.draw(shot);
            const size_t bytes = preview_.grass().statistics().residentBytes;
            budgetApplied_ = budgetApplied_ || rests;
            if (budgetApplied_)
                note(bytes > kFlightBudget ? 1 : 0,
                     fmt::format("flight: {} bytes are resident, over the budget", bytes));
            compareBlades("flight", shot, rests);
        }
    }

    GpuCheckReport finish() && {
        for (const Error& error : preview_.grass().tiles().takeErrors())
            note(1, error.what());
        return std::move(report_);
    }

private:
    static Shot stormAt(const Anchor& anchor, const Camera& camera) {
        const auto height = static_cast<float>(glm::length(anchor.frame[1]));
        Shot shot{.camera = camera, .tintsGround = false};
        shot.seconds = 3.7;
        shot.wind.strength = 2.5F;
        shot.detail = {.fadeStart = 70 * height,
                       .fadeEnd = 110 * height,
                       .bladePixels = 0.5F,
                       .segmentPixels = 6,
                       .thinsWhenFull = false};
        shot.tramplers = {{anchor.at({2, 0, 1}), 4 * height}, {anchor.at({-1, 0, 2}), 3 * height}};
        return shot;
    }

    /// Shortens the draw distance until the blades fit their buffers.
    void settleWithRoom(Shot& shot) {
        preview_.settle(shot);
        for (int attempt = 0; attempt < 24; ++attempt) {
            const auto& views = preview_.grass().statistics().views;
            const ViewStatistics fullest = std::ranges::max(views, {}, &ViewStatistics::droppedBlades);
            if (fullest.droppedBlades == 0)
                return;
            const float room = static_cast<float>(fullest.drawnBlades) /
                               static_cast<float>(fullest.drawnBlades + fullest.droppedBlades);
            shot.detail.fadeEnd *= 0.8F * std::sqrt(room);
            shot.detail.fadeStart = 0.7F * shot.detail.fadeEnd;
            preview_.settle(shot);
        }
    }

    /// Until streaming has settled only positions are compared: a chunk that is short of roots has fewer blades, and
    /// wider ones, which reach into the picture from further out.
    void compareBlades(std::string_view name, const Shot& shot, bool settled) {
        const GrassStatistics& statistics = preview_.grass().statistics();
        ReferenceView view{shot.camera, kCheckSize, shot.detail, statistics.densityScale};
        view.detail.fadeStart *= statistics.drawDistance / view.detail.fadeEnd;
        view.detail.fadeEnd = statistics.drawDistance;
        std::vector<CulledBlade> drawn = readCulledBlades(device_, preview_.grass());
        if (settled) {
            ++report_.views;
            report_.bladesDrawn += drawn.size();
        }
        CullDifferences found = compareWithReference(reference_, view, std::move(drawn));
        if (!settled)
            found.missing = found.extra = 0;
        note(found.missing + found.extra + found.misplaced,
             fmt::format("{}: {} blades are missing, {} should not be drawn, and {} are out of place", name,
                         found.missing, found.extra, found.misplaced));
    }

    void note(uint64_t mismatches, std::string finding) {
        report_.mismatches += mismatches;
        if (mismatches > 0)
            report_.findings.push_back(std::move(finding));
    }

    const Device& device_;
    const Reader& reference_;
    Preview preview_;
    bool budgetApplied_ = false; ///< it takes a delivery to come into force
    GpuCheckReport report_;
};

} // namespace

GpuCheckReport checkOnGpu(const Device& device, const Reader& file, const Reader& reference) {
    GpuChecker checker(device, file, reference);
    size_t anchors = 0;
    for (const Viewpoint& viewpoint : kViewpoints)
        checker.checkViewpoint(viewpoint, findAnchor(reference, anchors++));
    for (int leg = 0; leg < kFlightLegs; ++leg)
        checker.checkFlight(findAnchor(reference, anchors++));
    return std::move(checker).finish();
}

} // namespace grassbake
