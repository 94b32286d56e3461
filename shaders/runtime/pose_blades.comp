#version 450
#extension GL_GOOGLE_include_directive : require
// One thread a survivor: grows, bends and cuts it. For motion vectors it does so again, as the last frame did.
#include "cull.glsl"

#include "grassbake/glsl/growth.glsl"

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

CutEntry loadCutEntry(uint index) {
    uvec4 words = cuts[index];
    return CutEntry(ivec3(words.xyz), words.w);
}

uint loadCutCell(uint index) {
    return bitfieldExtract(cuts[grassFrame.cutTableSize + index / 8u][index / 2u % 4u], int(index % 2u) * 16, 16);
}

Grown grow(ResidentChunk chunk, LayerState layer, uint index) {
    uint member = layer.tuftBlades > 1u ? index / chunk.rootCount : 0u, rootIndex = index - member * chunk.rootCount;
    uvec2 root = loadRoot(chunk, layer, rootIndex);
    uint color = layer.groupPages == 3u ? pool[groupWord(chunk, layer, rootIndex, 2u * kPageWords + rootIndex % kGroupRoots)] : 0u;
    Thinning thinning = thinningOf(chunk, layer, root, latticePosition(chunk, layer, rootPosition(root)));
    return growOn(chunk, layer, root, color, member, thinnedWidth(chunk, layer, index, thinning));
}

PosedBlade pose(uint moment, LayerState layer, Grown grown) {
    Forces forces = forcesAt(moment, grown.position + grown.rest.offset, grown.normal);
    return poseGrown(layer, grown, forces, moment == kNow ? 0.0 : grassFrame.secondsPassed);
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
