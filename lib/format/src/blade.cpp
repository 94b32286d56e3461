// The loops over lanes vectorise only if all that they call is inlined, and has no branches.
#if defined(__clang__)
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
#elif defined(__GNUC__)
// With these GCC turns every branch into a selection.
#pragma GCC optimize("no-trapping-math", "no-thread-jumps", "no-tree-pre", "fp-contract=off", "no-math-errno")
#endif

#include <grassbake/blade.h>
#include <grassbake/color.h>

#if defined(__clang__)
#pragma clang attribute pop
#endif

#include "vectorised.h"

#include <stdexcept>

namespace grassbake {
namespace {

constexpr size_t kLanes = 32;

template <class Number>
using Lanes = std::array<Number, kLanes>;

struct VectorLanes {
    Lanes<float> x, y, z;

    [[nodiscard]] glm::vec3 at(size_t lane) const { return {x[lane], y[lane], z[lane]}; }
    void set(size_t lane, glm::vec3 value) {
        x[lane] = value.x;
        y[lane] = value.y;
        z[lane] = value.z;
    }
};

/// Structure of arrays, so that the compiler can run the shader's code on a blade in each SIMD lane.
struct BladeLanes {
    Lanes<uint32_t> rootLow, rootHigh, member, bearing;
    VectorLanes tipColor;
    VectorLanes offset, up, facing, color;
    Lanes<float> height, width, forward;
};

GRASSBAKE_VECTORISED void growLanes(const BladeDecoder& chunkDecoder, const Look& layerLook, BladeLanes& lanes) {
    // Copies, which the stores below cannot alias.
    const BladeDecoder decoder = chunkDecoder;
    const Look look = layerLook;
    for (size_t lane = 0; lane < kLanes; ++lane) {
        const glsl::RestBlade blade =
            decoder.uncombedShape({lanes.rootLow[lane], lanes.rootHigh[lane]}, lanes.member[lane]);
        lanes.offset.set(lane, blade.offset);
        lanes.up.set(lane, blade.up);
        lanes.facing.set(lane, blade.facing);
        lanes.color.set(lane, glsl::bladeTipColor(look, blade, lanes.tipColor.at(lane)));
        lanes.height[lane] = blade.height;
        lanes.width[lane] = blade.width;
        lanes.forward[lane] = blade.forward;
    }
}

GRASSBAKE_VECTORISED void combLanes(const Look& layerLook, BladeLanes& lanes) {
    const Look look = layerLook;
    for (size_t lane = 0; lane < kLanes; ++lane) {
        const glsl::RestBlade blade =
            glsl::combedBlade(look, {lanes.rootLow[lane], lanes.rootHigh[lane]}, lanes.bearing[lane],
                              {.up = lanes.up.at(lane), .facing = lanes.facing.at(lane), .height = lanes.height[lane]});
        lanes.up.set(lane, blade.up);
        lanes.facing.set(lane, blade.facing);
    }
}

void fitToPlants(const LayerInfo& layer, const BladeDecoder& decoder, std::span<const PackedRoot> roots,
                 std::span<ColoredBlade> blades, std::span<uint8_t> plants) {
    const float tallest = tallestHeight(layer.plants);
    for (size_t index = 0; const PackedRoot root : roots) {
        for (uint32_t member = 0; member < layer.tuftBlades; ++member, ++index) {
            const size_t plant = decoder.plant(layer.plants, root, member);
            const glsl::PlantBounds& bounds = layer.plants[plant].plant->bounds;
            ColoredBlade& blade = blades[index];
            const float scale = blade.height / tallest;
            blade.height = scale * bounds.height;
            blade.width = scale * 2 * bounds.radius;
            blade.forward = 0;
            if (!plants.empty())
                plants[index] = static_cast<uint8_t>(plant);
        }
    }
}

} // namespace

void decodeBlades(const LayerInfo& layer, const Chunk& chunk, std::span<const PackedRoot> roots,
                  std::span<const PackedColor> colors, std::span<ColoredBlade> out, std::span<uint8_t> plants) {
    if (out.size() != roots.size() * layer.tuftBlades || (!plants.empty() && plants.size() != out.size()) ||
        colors.size() != (layer.hasColor ? roots.size() : 0))
        throw std::invalid_argument("decodeBlades takes room for every blade, and colours if the layer has them");
    const BladeDecoder decoder(layer, chunk);
    BladeLanes lanes{};
    size_t root = 0;
    uint32_t member = 0;
    for (size_t first = 0; first < out.size(); first += kLanes) {
        const size_t count = std::min(kLanes, out.size() - first);
        for (size_t lane = 0; lane < count; ++lane) {
            lanes.rootLow[lane] = roots[root].x;
            lanes.rootHigh[lane] = roots[root].y;
            lanes.member[lane] = member;
            lanes.bearing[lane] = colors.empty() ? glsl::kLooksBearing : bearingOf(colors[root]);
            lanes.tipColor.set(lane, colors.empty() ? layer.look.tipColor : unpackColor(colors[root]));
            if (++member == layer.tuftBlades) {
                member = 0;
                ++root;
            }
        }
        growLanes(decoder, layer.look, lanes);
        if (layer.look.comb > 0)
            combLanes(layer.look, lanes);
        for (size_t lane = 0; lane < count; ++lane) {
            const glm::dvec3 position = decoder.position({lanes.rootLow[lane], lanes.rootHigh[lane]});
            out[first + lane] = {position + glm::dvec3(lanes.offset.at(lane)),
                                 lanes.up.at(lane),
                                 lanes.facing.at(lane),
                                 lanes.color.at(lane),
                                 lanes.height[lane],
                                 lanes.width[lane],
                                 lanes.forward[lane]};
        }
    }
    std::ranges::fill(plants, 0);
    if (!layer.plants.empty())
        fitToPlants(layer, decoder, roots, out, plants);
}

} // namespace grassbake
