#version 450
#extension GL_GOOGLE_include_directive : require
// One thread a survivor: grows, bends and cuts it. For motion vectors it does so again, as the last frame did.
#include "cull.glsl"

#include "grassbake/glsl/cuts.h"
#include "grassbake/glsl/pose.glsl"

layout(local_size_x = kThreads) in;
layout(binding = kGrassBladesBinding) buffer Blades { uvec4 bladeWords[]; };
/// The table of CutEntry, and then each slot's cells.
layout(binding = kGrassCutsBinding) readonly buffer Cuts { uvec4 cuts[]; };

/// The two moments at which a blade is posed.
const uint kNow = 0u, kBefore = 1u;
const uint kPressWords = kMaxPresses / 32u;

/// In whole metres, around the workgroup's blades.
shared ivec3 lowest, highest;
shared uint nearbyTramplers[2][kPressWords];

uint pressCountAt(uint moment) {
    return moment == kNow ? grassFrame.now.pressCount : grassView.hasMotion * grassFrame.before.pressCount;
}

/// From this frame's eye.
TramplerState tramplerAt(uint moment, uint index) {
    if (moment == kNow)
        return grassTramplers[index];
    TramplerState trampler = grassTramplersBefore[index];
    trampler.centre -= grassFrame.eyeMoved;
    return trampler;
}

/// All the threads of the workgroup call it together.
void findTramplers(vec3 base, uint thread) {
    if (thread == 0u)
        lowest = highest = ivec3(floor(base));
    if (thread < 2u * kPressWords)
        nearbyTramplers[thread / kPressWords][thread % kPressWords] = 0u;
    barrier();
    for (int axis = 0; axis < 3; ++axis) {
        atomicMin(lowest[axis], int(floor(base[axis])));
        atomicMax(highest[axis], int(ceil(base[axis])));
    }
    barrier();
    for (uint moment = kNow; moment <= kBefore; ++moment) {
        for (uint index = thread; index < pressCountAt(moment); index += kThreads) {
            TramplerState trampler = tramplerAt(moment, index);
            if (distance(trampler.centre, clamp(trampler.centre, vec3(lowest), vec3(highest))) < trampler.radius)
                atomicOr(nearbyTramplers[moment][index / 32u], 1u << (index % 32u));
        }
    }
    barrier();
}

Forces forcesAt(uint moment, vec3 base, vec3 normal) {
    Trampling sum = kUntrampled;
    for (uint word = 0u; word * 32u < pressCountAt(moment); ++word)
        for (uint bits = nearbyTramplers[moment][word]; bits != 0u; bits &= bits - 1u)
            addTrampler(sum, tramplerAt(moment, word * 32u + findLSB(bits)), base, normal);
    MotionState state = grassFrame.now;
    if (moment == kBefore) {
        state = grassFrame.before;
        base += grassFrame.eyeMoved;
    }
    return Forces(windAt(state, base), state.flutterPhase, pressOf(sum));
}

uint cutCellAt(vec3 position) {
    // Half a millimetre keeps roots off the cells' borders, where rounding would pick a side anew each frame.
    vec3 fromEyeCell = (position + grassFrame.eyeInCutCell + 1.0 / 2048.0) / kCutCellSize;
    ivec3 cell = grassFrame.eyeCutCell + ivec3(floor(fromEyeCell)), brick = cell >> kBrickShift;
    for (uint probe = 0u; probe < grassFrame.cutTableSize; ++probe) {
        uvec4 words = cuts[(hashBrick(brick) + probe) & (grassFrame.cutTableSize - 1u)];
        CutEntry entry = CutEntry(ivec3(words.xyz), words.w);
        if (entry.slot == kNoCutSlot)
            break;
        if (entry.brick == brick) {
            uint index = entry.slot * kBrickCells + cellInBrick(cell);
            return bitfieldExtract(cuts[grassFrame.cutTableSize + index / 8u][index / 2u % 4u], int(index % 2u) * 16, 16);
        }
    }
    return kUncut;
}

/// A root's tip colour, and the bearing that it is combed toward.
vec3 tipColorOf(ResidentChunk chunk, LayerState layer, uint root, out uint bearing) {
    bearing = kLooksBearing;
    if (layer.groupPages < 3u)
        return layer.look.tipColor;
    uint stored = pool[groupWord(chunk, layer, root, 2u * kPageWords + root % kGroupRoots)];
    bearing = stored >> 24u;
    vec3 srgb = unpackUnorm4x8(stored).rgb;
    return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThanEqual(srgb, vec3(0.04045)));
}

/// All of a blade that is the same at both moments.
struct Grown {
    RestBlade rest;
    vec3 position; ///< of its root
    vec3 normal;
    vec3 color;
    float width; ///< a factor
    uint cut;    ///< its cell
    uint bits;
};

Grown grow(ResidentChunk chunk, LayerState layer, uint index) {
    uint member = layer.tuftBlades > 1u ? index / chunk.rootCount : 0u, rootIndex = index - member * chunk.rootCount;
    uvec2 root = loadRoot(chunk, layer, rootIndex), place = placeOf(chunk, layer, root);
    uint bearing;
    Grown grown;
    grown.position = latticePosition(chunk, layer, rootPosition(root));
    grown.normal = rootNormal(root);
    grown.color = tipColorOf(chunk, layer, rootIndex, bearing);
    grown.rest = growBlade(layer.look, root, place, layer.step, layer.salt, member, layer.tuftBlades, bearing);
    grown.bits = hashPlace(place, member);

    Thinning thinning = thinningOf(chunk, layer, root, grown.position);
    float rank = bladeRank(index, chunk.rootCount * layer.tuftBlades, chunk.rankOffset);
    grown.width = thinning.widening * shrinkage(rank, max(thinning.threshold, 1e-20));
    bool isStone = layer.kind != 0u && layer.look.stiffness == 1.0;
    grown.cut = grassFrame.cutTableSize == 0u || isStone ? kUncut : cutCellAt(grown.position + grown.rest.offset);
    return grown;
}

PosedBlade pose(uint moment, LayerState layer, Grown grown) {
    bool isPlant = layer.kind != 0u;
    Forces forces = forcesAt(moment, grown.position + grown.rest.offset, grown.normal);
    PosedBlade blade = isPlant ? posePlant(layer.look, grown.rest, grown.position, grown.normal, grown.color, forces)
                               : poseBlade(layer.look, grown.rest, grown.position, grown.normal, grown.color, forces);
    blade.side *= grown.width * (grassView.narrowsShadows != 0u ? shadowWidth(blade.distantness) : 1.0);
    if ((grown.cut & 255u) != kUncut) {
        float seconds = mod(grassFrame.cutTick - float((grown.cut >> 8u) - 1u), kCutTickPeriod) / kCutTicksPerSecond;
        seconds = max(seconds - (moment == kNow ? 0.0 : grassFrame.secondsPassed), 0.0);
        float flights = grown.cut >> 8u == 0u || isPlant ? 1.0 : seconds / kClippingSeconds;
        cutBlade(blade, layer.look, grown.rest, 0.01 * float(grown.cut & 255u), flights, grown.bits);
    }
    return blade;
}

void main() {
    uint thread = gl_LocalInvocationID.x, first = groupNumber() * kThreads, count = min(results.survivors, grassView.capacity);
    if (first >= count)
        return;
    uint place = min(first + thread, count - 1u); // spare threads stay for the barriers
    uvec2 which = bladeWords[3u * place + 2u].zw;
    ResidentChunk chunk = chunks[which.x & 0xFFFFu];
    LayerState layer = grassLayers[chunk.layer];
    Grown grown = grow(chunk, layer, which.y);
    if (pressCountAt(kNow) + pressCountAt(kBefore) > 0u)
        findTramplers(grown.position + grown.rest.offset, thread);
    if (first + thread >= count)
        return;

    // One loop for both moments rounds them alike, so that still grass has no motion at all.
    PosedBlade now;
    for (uint moment = kNow; moment <= grassView.hasMotion; ++moment) {
        PosedBlade blade = pose(moment, layer, grown);
        if (moment == kNow)
            now = blade;
        else
            bladeWords[3u * grassView.capacity + place] = packMotion(now, blade);
    }
    uvec4 words[3] = wordsOf(packBlade(now, which.x & 0xFFFFu, chunk.layer, which.y));
    for (uint word = 0u; word < 3u; ++word)
        bladeWords[3u * place + word] = words[word];
}
