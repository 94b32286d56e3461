// From a stored root to this frame's blade: grown, thinned, bent and cut. The shader that includes it says where the
// cuts are kept.
#ifndef GRASSBAKE_GROWTH_GLSL
#define GRASSBAKE_GROWTH_GLSL

#include "cuts.h"
#include "pose.glsl"
#include "selection.h"

CutEntry loadCutEntry(uint index);
/// `index` counts through the cells of all the slots.
uint loadCutCell(uint index);

uint cutCellAt(vec3 position) {
    // Half a millimetre keeps roots off the cells' borders, where rounding would pick a side anew each frame.
    vec3 fromEyeCell = (position + grassFrame.eyeInCutCell + 1.0 / 2048.0) / kCutCellSize;
    ivec3 cell = grassFrame.eyeCutCell + ivec3(floor(fromEyeCell)), brick = cell >> kBrickShift;
    uint slot = kNoCutSlot;
    for (uint probe = 0u; probe < grassFrame.cutTableSize; ++probe) {
        CutEntry entry = loadCutEntry((hashBrick(brick) + probe) & (grassFrame.cutTableSize - 1u));
        if (entry.slot == kNoCutSlot || entry.brick == brick) {
            slot = entry.slot;
            break;
        }
    }
    return slot == kNoCutSlot ? kUncut : loadCutCell(slot * kBrickCells + cellInBrick(cell));
}

/// All of a blade that does not change with time.
struct Grown {
    RestBlade rest;
    vec3 position; ///< of its root
    vec3 normal;
    vec3 color;
    float width; ///< a factor
    uint cut;    ///< its cell
    uint bits;
};

/// The factor on the width of blade `index` of a chunk. It is 0 for one that is thinned away.
float thinnedWidth(ResidentChunk chunk, LayerState layer, uint index, Thinning thinning) {
    float rank = bladeRank(index, chunk.rootCount * layer.tuftBlades, chunk.rankOffset);
    return thinning.widening * shrinkage(rank, max(thinning.threshold, 1e-20));
}

/// Blade `member` of the tuft on `root`. `color` is the root's, in a layer that has colours.
Grown growOn(ResidentChunk chunk, LayerState layer, uvec2 root, uint color, uint member, float width) {
    uvec2 place = placeOf(chunk, layer, root);
    uint bearing = kLooksBearing;
    Grown grown;
    grown.position = latticePosition(chunk, layer, rootPosition(root));
    grown.normal = rootNormal(root);
    grown.color = layer.look.tipColor;
    if (layer.groupPages == 3u) {
        vec3 srgb = unpackUnorm4x8(color).rgb;
        grown.color = mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, step(srgb, vec3(0.04045)));
        bearing = color >> 24u;
    }
    grown.rest = growBlade(layer.look, root, place, layer.step, layer.salt, member, layer.tuftBlades, bearing);
    grown.bits = hashPlace(place, member);
    grown.width = width;
    bool isStone = layer.kind != 0u && layer.look.stiffness == 1.0;
    grown.cut = grassFrame.cutTableSize == 0u || isStone ? kUncut : cutCellAt(grown.position + grown.rest.offset);
    return grown;
}

/// The blade or plant under the `forces` of a moment `secondsAgo`.
PosedBlade poseGrown(LayerState layer, Grown grown, Forces forces, float secondsAgo) {
    bool isPlant = layer.kind != 0u;
    PosedBlade blade = isPlant ? posePlant(layer.look, grown.rest, grown.position, grown.normal, grown.color, forces)
                               : poseBlade(layer.look, grown.rest, grown.position, grown.normal, grown.color, forces);
    blade.side *= grown.width * (grassView.narrowsShadows != 0u ? shadowWidth(blade.distantness) : 1.0);
    if ((grown.cut & 255u) != kUncut) {
        float seconds = mod(grassFrame.cutTick - float((grown.cut >> 8u) - 1u), kCutTickPeriod) / kCutTicksPerSecond;
        float flights = grown.cut >> 8u == 0u || isPlant ? 1.0 : max(seconds - secondsAgo, 0.0) / kClippingSeconds;
        cutBlade(blade, layer.look, grown.rest, 0.01 * float(grown.cut & 255u), flights, grown.bits);
    }
    return blade;
}

#endif
