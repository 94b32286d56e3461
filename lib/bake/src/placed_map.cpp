#include "placed_map.h"

#include "heightmap_layout.h"

namespace grassbake {
namespace {

bool hasTexelOnEachSample(const Image& image, const Ground& ground) {
    return ground.heightmap && glm::uvec2(image.width, image.height) == samplesAcross(*ground.heightmap);
}

/// With `centresOnRim`, UVs of 0 and 1 are the centres of the outer texels, and not their outer edges.
MapProjection projectionWith(const MapLookup& map, const Image& image, bool centresOnRim) {
    const glm::dvec2 turn = cosSinDegrees(map.rotate);
    if (map.rect)
        return {.fromAbove = true, .min = map.rect->min, .size = map.rect->max - map.rect->min, .turn = turn};
    if (!centresOnRim)
        return {.uvSet = map.uvSet, .turn = turn};
    const glm::dvec2 texel = 1.0 / glm::max(glm::dvec2(image.width, image.height) - 1.0, 1.0);
    return {.uvSet = map.uvSet, .min = -texel / 2.0, .size = 1.0 + texel, .turn = turn};
}

Sampler samplerOf(const MapLookup& map, const Image& image) {
    const Wrap wrap = map.repeat ? Wrap::Repeat : Wrap::Clamp;
    return {image, {wrap, wrap}, !map.classes.empty()};
}

} // namespace

MapProjection projectionOf(const MapLookup& map, const Image& image, const Ground& ground) {
    // Unity's terrain shaders lay a weight map of any size from the centre of its first texel to that of its last.
    const bool fromUnity = ground.heightmap && ground.heightmap->from == TerrainSource::Unity;
    return projectionWith(map, image, fromUnity || hasTexelOnEachSample(image, ground));
}

PlacedMap placeMap(const MapLookup& map, const Image& image, const Ground& ground) {
    return {projectionOf(map, image, ground), samplerOf(map, image), rampOf(map.remap).with(false, map.strength)};
}

PlacedMap placeHoles(const Ground& ground) {
    const MapLookup& map = *ground.heightmap->holes;
    const Image& image = map.images.at(0);
    const bool onSamples = !map.rect && hasTexelOnEachSample(image, ground);
    PlacedMap holes{projectionWith(map, image, onSamples), samplerOf(map, image)};
    holes.sampler.nearest = !onSamples; // each texel is then a square of ground, as in Unity

    // Unreal's visibility layer is white in a hole, and clips the landscape above two thirds.
    const bool fromUnreal = ground.heightmap->from == TerrainSource::Unreal;
    const double rim = fromUnreal ? 2.0 / 3 : 0.5;
    const Remap& remap = map.remap;
    holes.ramp = rampTo(remap.full() - (1 - rim) * remap.width(),
                        std::copysign(0.0, fromUnreal ? -remap.width() : remap.width()));
    return holes;
}

} // namespace grassbake
