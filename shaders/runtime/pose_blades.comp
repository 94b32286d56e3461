#version 450
#extension GL_GOOGLE_include_directive : require
// Grows, bends and cuts each survivor of a batch, and writes it to its place in the output.
#include "cull.glsl"

#include "grassbake/glsl/cuts.h"
#include "grassbake/glsl/pose.glsl"
#include "order_blades.glsl"

layout(local_size_x = kThreads) in;
layout(binding = kGrassBladesBinding) writeonly buffer Blades { uvec4 blades[][3]; };
layout(binding = kGrassCutTableBinding) readonly buffer CutTable { CutEntry cutTable[]; };
layout(binding = kGrassCutCellsBinding) readonly buffer CutCells { uint cutCells[]; };

shared uint nearbyTramplers[kMaxTramplers / 32u];

void findTramplers(ResidentChunk chunk, LayerState layer, uint thread) {
    vec3 low, high;
    chunkBox(chunk, layer, low, high);
    for (uint index = thread; index < grassFrame.tramplerCount; index += kThreads) {
        TramplerState trampler = grassTramplers[index];
        if (distance(trampler.centre, clamp(trampler.centre, low, high)) < trampler.radius + layer.look.tuftRadius)
            atomicOr(nearbyTramplers[index / 32u], 1u << (index % 32u));
    }
}

vec4 trampleByNearby(vec3 base, vec3 normal) {
    vec4 press = vec4(0.0);
    for (uint word = 0u; word * 32u < grassFrame.tramplerCount; ++word)
        for (uint bits = nearbyTramplers[word]; bits != 0u; bits &= bits - 1u)
            press += trampleBy(grassTramplers[word * 32u + findLSB(bits)], base, normal);
    return press;
}

uint cutCellAt(vec3 position) {
    // Half a millimetre keeps roots off the cells' borders, where rounding would pick a side anew each frame.
    vec3 fromEyeCell = (position + grassFrame.eyeInCutCell + 1.0 / 2048.0) / kCutCellSize;
    ivec3 cell = grassFrame.eyeCutCell + ivec3(floor(fromEyeCell)), brick = cell >> kBrickShift;
    for (uint probe = 0u; probe < grassFrame.cutTableSize; ++probe) {
        CutEntry entry = cutTable[(hashBrick(brick) + probe) & (grassFrame.cutTableSize - 1u)];
        if (entry.slot == kNoCutSlot)
            break;
        if (entry.brick == brick) {
            uint index = entry.slot * kBrickCells + cellInBrick(cell);
            return bitfieldExtract(cutCells[index / 2u], int(index % 2u) * 16, 16);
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

PosedBlade pose(ResidentChunk chunk, LayerState layer, uint index) {
    uint member = layer.tuftBlades > 1u ? index / chunk.rootCount : 0u, rootIndex = index - member * chunk.rootCount;
    uvec2 root = loadRoot(chunk, layer, rootIndex);
    vec3 position = latticePosition(chunk, layer, rootPosition(root)), normal = rootNormal(root);
    uvec2 place = placeOf(chunk, layer, root);
    uint bearing;
    vec3 color = tipColorOf(chunk, layer, rootIndex, bearing);
    RestBlade rest = growBlade(layer.look, root, place, layer.step, layer.salt, member, layer.tuftBlades, bearing);
    vec4 press = trampleByNearby(position + rest.offset, normal);
    bool isPlant = layer.kind != 0u;
    PosedBlade blade = isPlant ? posePlant(layer.look, rest, position, normal, color, press)
                               : poseBlade(layer.look, rest, position, normal, color, press);

    Thinning thinning = thinningAt(chunk, layer, length(position), -position.y);
    float rank = bladeRank(index, chunk.rootCount * layer.tuftBlades, chunk.rankOffset);
    blade.side *= thinning.widening * shrinkage(rank, thinning.threshold);
    if (grassView.isNearShadow != 0u)
        blade.side *= shadowWidth(blade.distantness);

    bool isStone = isPlant && layer.look.stiffness == 1.0;
    uint cut = grassFrame.cutTableSize == 0u || isStone ? kUncut : cutCellAt(blade.base);
    if ((cut & 255u) != kUncut) {
        float ticks = mod(grassFrame.cutTick - float((cut >> 8u) - 1u), kCutTickPeriod);
        float flights = cut >> 8u == 0u || isPlant ? 1.0 : ticks / (kCutTicksPerSecond * kClippingSeconds);
        cutBlade(blade, layer.look, rest, 0.01 * float(cut & 255u), flights, hashPlace(place, member));
    }
    return blade;
}

void main() {
    uint slot = batchSlot(), thread = gl_LocalInvocationID.x;
    if (slot >= batchCount)
        return;
    if (thread == 0u) {
        keyCount = 0u;
        keyPlaces = uvec4(0u);
    }
    if (thread < kMaxTramplers / 32u)
        nearbyTramplers[thread] = 0u;
    barrier();

    uvec2 batch = batches[slot];
    ResidentChunk chunk = chunks[batch.x];
    LayerState layer = grassLayers[chunk.layer];
    countEarlier(slot, batch, thread);
    gatherKeys(slot, chunk, layer, batch.y * kBatchBlades, thread);
    if (grassFrame.tramplerCount > 0u)
        findTramplers(chunk, layer, thread);
    barrier();

    sortKeys(thread);
    for (uint rank = thread; rank < keyCount; rank += kThreads) {
        uint place = keyPlaces[keys[rank] >> kLodShift] + rank;
        uint index = batch.y * kBatchBlades + keys[rank] % kBatchBlades;
        if (place < grassView.capacity)
            blades[place] = wordsOf(packBlade(pose(chunk, layer, index), batch.x, chunk.layer, index));
    }
}
