#include "stream/frame_state.h"

#include <glm/gtc/constants.hpp>
#include <glm/gtc/matrix_access.hpp>

namespace grassbake {
namespace {

constexpr double kFluttersPerSecond = 1.3;
/// A plant's coarser form takes over once its error spans this share of Detail::segmentPixels.
constexpr float kErrorInSegments = 0.75F;

/// Turns the state of a layer's blades into that of one of its plants.
void fitToPlant(glsl::LayerState& state, const Focus& focus, std::span<const LayerPlant> plants, size_t index,
                float detailScale) {
    const Plant& plant = *plants[index].plant;
    state.look = lookOfPlant(state.look, plants, index);
    state.longestBlade = glsl::longestBlade(state.look) * plant.reach();
    state.picks = plants[index].picks;

    const float scale = state.look.height / plant.bounds.height * state.look.meshDetail * detailScale;
    const float size = glm::length(glm::vec2(plant.bounds.height, 2 * plant.bounds.radius));
    const auto rangeFor = [&](float error) {
        // The larger a plant is on screen, the sooner the eye catches the same error in it.
        const float noticed = error * std::sqrt(std::sqrt(size / std::max(error, 1e-20F)));
        return noticed * scale * focus.focalPixels / (kErrorInSegments * focus.detail.segmentPixels);
    };
    state.lodDistances = glm::vec3(rangeFor(plant.splatError));
    for (size_t lod = 1; lod < plant.lods.size(); ++lod)
        state.lodDistances[static_cast<int>(lod) - 1] = rangeFor(std::min(plant.lods[lod].error, plant.splatError));
    // Only splats can widen, so meshes are not thinned.
    state.fullDistance =
        std::max(focus.detail.fullDistance(state.look, focus.focalPixels) * detailScale, state.lodDistances.z);
}

/// A plane without a normal, such as a far plane at infinity, has everything inside it.
void addPlane(glm::vec4 plane, float margin, glsl::EyeState& eye) {
    const float length = glm::length(glm::vec3(plane));
    eye.planes[eye.planeCount++] =
        length > 1e-12F ? plane / length + glm::vec4(0, 0, 0, margin) : glm::vec4(0, 0, 0, 1);
}

} // namespace

void requireOfFrame(bool condition, const char* remedy) {
    if (!condition)
        throw Error("frame-invalid", "a frame's settings are out of range", remedy);
}

void checkFrame(const Focus& focus, const PlainWind& wind, double seconds) {
    const Detail& detail = focus.detail;
    requireOfFrame(glm::length(focus.eye) < 1e12 && std::isfinite(seconds), "Give a finite eye and time.");
    requireOfFrame(focus.focalPixels > 0 && focus.focalPixels < 1e9F, "Give a focal length above 0.");
    requireOfFrame(detail.fadeStart >= 0 && detail.fadeEnd >= 0 && detail.fadeEnd < 1e9F,
                   "Give fade distances of 0 or more.");
    requireOfFrame(detail.bladePixels >= 0 && detail.bladePixels < 1e9F && detail.segmentPixels > 0,
                   "Give a blade width of 0 pixels or more, and a segment length above 0.");
    requireOfFrame(detail.overlap >= 0 && detail.shadowCoarseness >= 1 && detail.shadowCoarseness < 1e9F,
                   "Give an overlap of 0 or more, and a shadowCoarseness of 1 or more.");
    requireOfFrame(wind.scale > 0 &&
                       std::isfinite(wind.scale + wind.strength + wind.speed + glm::length(wind.direction)),
                   "Give the wind finite numbers, and a scale above 0.");
}

glsl::MotionState motionState(const PlainWind& wind, glm::dvec3 eyeInWind, double seconds, size_t presses) {
    return {.windDirection = unitDirection(wind),
            .windOffset = glm::dvec2(eyeInWind),
            .windFrequency = static_cast<float>(1 / repeatLength(wind)),
            .windStrength = wind.strength,
            .wavePhase = static_cast<float>(eyeInWind.z),
            .flutterPhase = static_cast<float>(glm::fract(seconds * kFluttersPerSecond) * glm::two_pi<double>()),
            .pressCount = static_cast<uint32_t>(presses)};
}

glsl::FrameState frameState(const Conditions& conditions, const Focus& focus, const PlainWind& wind,
                            const Delivery& resident, const CutCache& cuts) {
    const Light& light = conditions.light;
    const glm::ivec3 eyeCutCell = cutCell(focus.eye);
    const auto fadeEnd = static_cast<float>(std::min<double>(focus.detail.fadeEnd, resident.reach));
    return {
        .toSun = glm::length(light.toSun) > 0 ? glm::normalize(light.toSun) : glm::vec3(0, 1, 0),
        .hazeDensity = light.hazeDensity,
        .sunColor = light.sunColor,
        .skyColor = light.skyColor,
        .hazeColor = light.hazeColor,
        .eyeCutCell = eyeCutCell,
        .cutTableSize = cuts.empty() ? 0 : static_cast<uint32_t>(cuts.table().size()),
        .eyeInCutCell = focus.eye - glm::dvec3(eyeCutCell) * glm::dvec3(glsl::kCutCellSize),
        .cutTick = static_cast<float>(cutTick(conditions.seconds)),
        .fadeStart = std::min(focus.detail.fadeStart / std::max(focus.detail.fadeEnd, 1e-6F), 1.0F) * fadeEnd,
        .fadeEnd = fadeEnd,
        .densityScale = resident.densityScale,
        .focalPixels = focus.focalPixels,
        .chunkCount = resident.chunkCount,
        .debugView = static_cast<uint32_t>(conditions.debugView),
        .plantCount = resident.plants ? static_cast<uint32_t>(resident.plants->plants.size()) : 0,
        .windFromTexture = wind.texture,
        .overlap = focus.detail.overlap,
    };
}

glsl::EyeState eyeState(const glm::mat4& toClip, bool culls) {
    glsl::EyeState eye{.toClip = toClip, .toClipBefore = toClip};
    const auto row = [&](int index) { return glm::row(toClip, index); };
    for (const glm::vec4 plane :
         {row(3) + row(0), row(3) - row(0), row(3) + row(1), row(3) - row(1), row(2), row(3) - row(2)})
        addPlane(culls ? plane : glm::vec4(0), 0, eye);
    return eye;
}

void keepCastersInto(const glsl::EyeState& camera, glm::vec3 toSun, float margin, glsl::EyeState& sun) {
    // No shadow falls inward through a side that faces the sun. Each of the others is tilted toward each of those until
    // it runs along the light, which gives the outline of the frustum as the sun sees it.
    const std::span sides(camera.planes, 4);
    const auto sunward = [&](glm::vec4 side) { return glm::dot(glm::vec3(side), toSun); };
    for (const glm::vec4 side : sides) {
        if (!(sunward(side) >= 0))
            continue;
        addPlane(side, margin, sun);
        for (const glm::vec4 other : sides)
            if (sunward(other) < 0)
                addPlane(other * sunward(side) - side * sunward(other), margin, sun);
    }
}

glsl::LayerState layerState(const Focus& focus, const LayerInfo& layer, const Look& look, float detailScale,
                            size_t plant) {
    const glm::ivec3 eyeCell =
        glm::clamp(glm::floor(focus.eye / layer.chunkSide()), double{INT32_MIN}, double{INT32_MAX});
    // A LOD ends where the next one's segments are short enough. Fewer segments cut more off, so they must be
    // shorter.
    const float oneSegment = look.height * focus.focalPixels / focus.detail.segmentPixels;
    glsl::LayerState state{.look = look,
                           .eyeCell = eyeCell,
                           .chunkBits = static_cast<uint32_t>(layer.chunkBits),
                           .eyeInCell = focus.eye - glm::dvec3(eyeCell) * layer.chunkSide(),
                           .step = static_cast<float>(layer.latticeStep()),
                           .lodDistances = oneSegment / glm::vec3(11, 3.7F, 1),
                           .fullDistance = focus.detail.fullDistance(look, focus.focalPixels) * detailScale,
                           .salt = layer.salt,
                           .tuftBlades = layer.tuftBlades,
                           .groupPages = groupPages(layer),
                           .longestBlade = glsl::longestBlade(look)};
    if (!layer.plants.empty())
        fitToPlant(state, focus, layer.plants, plant, detailScale);
    return state;
}

std::vector<glsl::LayerState> layerStates(const Focus& focus, const Delivery& resident, const Streamer& streamer,
                                          float detailScale) {
    std::vector<glsl::LayerState> states;
    for (const auto& [delivered, index, plant, kind] : resident.layers) {
        const Tile* now = streamer.find(delivered->id);
        const Tile& latest = now != nullptr && now->opening == delivered->opening ? *now : *delivered;
        states.push_back(layerState(focus, delivered->file.layers()[index], latest.looks[index], detailScale, plant));
        states.back().kind = kind;
        if (now == nullptr)
            states.back().tuftBlades = 0;
    }
    return states;
}

} // namespace grassbake
