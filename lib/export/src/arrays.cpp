#include "export/arrays.h"

#include "points.h"
#include "prototype.h"

#include <tbb/parallel_for.h>

namespace grassbake {

using namespace exporting;

namespace {

Slice wholeSliceOf(const Selection& selection, const Excerpt& excerpt) {
    return {&excerpt, std::make_shared<ChunkData>(selection.read(excerpt)), 0, excerpt.rootCount};
}

/// The finaliser of SplitMix64.
uint64_t scrambled(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

/// The blades of a tuft have this id and the ones after it.
uint64_t idOfRoot(glm::dvec3 position, uint32_t salt) {
    uint64_t id = scrambled(salt);
    for (int axis = 0; axis < 3; ++axis)
        id = scrambled(id ^ std::bit_cast<uint64_t>(position[axis]));
    return id;
}

void writePoints(const Slice& slice, const PointMaker& maker, BladePoint* out) {
    const Layer& layer = *slice.excerpt->layer;
    const BladeDecoder decoder(layer, *slice.excerpt->chunk);
    const PackedRoot* root = slice.data->roots.data();
    uint64_t id = 0;
    uint32_t restOfTuft = 0;
    maker.forEachPoint(slice, [&](const BladePoint& point) {
        if (restOfTuft == 0) {
            id = idOfRoot(decoder.position(*root++), layer.salt);
            restOfTuft = layer.tuftBlades;
        }
        --restOfTuft;
        (*out++ = point).id = id++;
    });
}

/// For R = Rz Ry Rx. The angle about X is found last, so that it makes up for any error where Y is a right angle.
glm::vec3 eulerAnglesOf(const glm::mat3& rotation) {
    const glm::vec3 side = rotation[0];
    const float level = glm::length(glm::vec2(side));
    const glm::vec2 across = level > 0 ? glm::vec2(-side.y, side.x) : glm::vec2(0, 1);
    return {std::atan2(-glm::dot(across, glm::vec2(rotation[2])), glm::dot(across, glm::vec2(rotation[1]))),
            std::atan2(-side.z, level), std::atan2(-across.x, across.y)};
}

void writeInstances(const Slice& slice, const Prototype& prototype, const Space& space, glm::dvec3 origin,
                    const InstanceArrays& out, uint64_t first) {
    const Excerpt& excerpt = *slice.excerpt;
    const Fitter fit(prototype, excerpt, space);
    const glm::dvec3 shift = space.point(excerpt.origin()) - origin;
    const glm::vec3 toTint = prototype.colorToTint(excerpt.layer->look);
    const double dither = ditherOf(*excerpt.chunk);
    uint64_t at = first;
    slice.forEachBlade([&](const ColoredBlade& blade, size_t /*plant*/) {
        const Transform transform = fit(blade);
        if (out.positions != nullptr)
            out.positions[at] = shift + glm::dvec3(transform.translation);
        if (out.quaternions != nullptr) {
            const glm::quat turn = transform.quaternion();
            out.quaternions[at] = {turn.x, turn.y, turn.z, turn.w};
        }
        if (out.eulers != nullptr)
            out.eulers[at] = eulerAnglesOf(transform.rotation);
        if (out.scales != nullptr)
            out.scales[at] = transform.scale;
        if (out.tints != nullptr)
            out.tints[at] = {blade.color * toTint, 1};
        if (out.ranks != nullptr)
            out.ranks[at] = static_cast<float>((static_cast<double>(at - first) + dither) /
                                               static_cast<double>(excerpt.bladeCount));
        ++at;
    });
}

} // namespace

void readPoints(const Reader& file, const ExportOptions& options,
                const std::function<BladePoint*(uint64_t)>& makeRoom) {
    const Selection selection(file, options, PlantOrder::Mixed);
    const PointMaker maker(selection, options.preset);
    BladePoint* const points = makeRoom(selection.bladeCount());
    tbb::parallel_for(size_t{0}, selection.excerpts().size(), [&](size_t index) {
        const Excerpt& excerpt = selection.excerpts()[index];
        writePoints(wholeSliceOf(selection, excerpt), maker, points + excerpt.firstBlade);
    });
}

void readInstances(const Reader& file, const ExportOptions& options,
                   const std::function<InstanceArrays(const InstanceGroup&)>& makeRoom) {
    const Selection selection(file, options, PlantOrder::Apart);
    const Space space = spaceOf(options.preset);
    const Prototypes prototypes(selection, options, space);
    std::vector<WorldBox> bounds(selection.layers().size());
    std::map<std::pair<size_t, uint8_t>, std::vector<const Excerpt*>> groups; // by layer and plant
    for (const Excerpt& excerpt : selection.excerpts()) {
        bounds[excerpt.layerIndex].include(excerpt.bounds());
        groups[{excerpt.layerIndex, excerpt.plant.value_or(0)}].push_back(&excerpt);
    }
    for (const auto& entry : groups) {
        const auto [layerIndex, plant] = entry.first;
        const std::vector<const Excerpt*>& excerpts = entry.second;
        std::vector<uint64_t> firsts{0};
        for (const Excerpt* excerpt : excerpts)
            firsts.push_back(firsts.back() + excerpt->bladeCount);
        const Layer* layer = selection.layers()[layerIndex];
        const Prototype& prototype = prototypes.of(layerIndex, plant);
        const glm::dvec3 origin = space.point((bounds[layerIndex].min + bounds[layerIndex].max) / 2.0);
        const InstanceArrays out = makeRoom({layer, layer->plants.empty() ? std::nullopt : std::optional(plant),
                                             prototype.parts, origin, firsts.back()});
        tbb::parallel_for(size_t{0}, excerpts.size(), [&](size_t index) {
            writeInstances(wholeSliceOf(selection, *excerpts[index]), prototype, space, origin, out, firsts[index]);
        });
    }
}

} // namespace grassbake
