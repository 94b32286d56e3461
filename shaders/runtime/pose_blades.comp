#version 450
#extension GL_GOOGLE_include_directive : require
// One thread a blade: grows, bends and cuts each survivor, and writes it to its place in the output.
#include "cull.glsl"

#include "grassbake/glsl/cuts.h"
#include "grassbake/glsl/pose.glsl"

layout(local_size_x = kBatchBlades) in;
layout(binding = 7) writeonly buffer Blades { DrawnBlade blades[]; };
layout(binding = 8) writeonly buffer Results { CullResults results; };
layout(binding = 16) readonly buffer CutTable { CutEntry cutTable[]; };
layout(binding = 17) readonly buffer CutCells { uint cutCells[]; };

shared uint earlier[kLevelCount]; ///< survivors of each level that come before this batch
shared uint total[kLevelCount];
shared uint nearbyTramplers[kMaxTramplers / 32u];

void countEarlier(uint slot, uvec2 batch, uint lane) {
    uvec4 before = uvec4(0u), all = uvec4(0u);
    for (uint bin = lane; bin * kBinChunks < grassFrame.chunkCount; bin += kBatchBlades) {
        uvec4 sum = sums[binSum(bin)];
        all += sum;
        before += bin < batch.x / kBinChunks ? sum : uvec4(0u);
    }
    if (lane < batch.x % kBinChunks)
        before += sums[chunkSum(batch.x - 1u - lane)];
    for (uint back = 1u + lane; back <= batch.y; back += kBatchBlades)
        for (uint level = 0u; level < kLevelCount; ++level)
            before[level] += countBits(masks[(slot - back) * kLevelCount + level]);

    for (uint level = 0u; level < kLevelCount; ++level) {
        if (before[level] > 0u)
            atomicAdd(earlier[level], before[level]);
        if (all[level] > 0u)
            atomicAdd(total[level], all[level]);
    }
}

void findTramplers(ResidentChunk chunk, LayerState layer, uint lane) {
    vec3 low, high;
    chunkBox(chunk, layer, low, high);
    for (uint index = lane; index < grassFrame.tramplerCount; index += kBatchBlades) {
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

vec3 tipColorOf(ResidentChunk chunk, LayerState layer, uint root) {
    if (layer.groupPages < 3u)
        return layer.look.tipColor;
    vec3 srgb = unpackUnorm4x8(pool[groupWord(chunk, layer, root, 2u * kPageWords + root % kGroupRoots)]).rgb;
    return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThanEqual(srgb, vec3(0.04045)));
}

PosedBlade pose(ResidentChunk chunk, LayerState layer, uint index) {
    uint member = layer.tuftBlades > 1u ? index / chunk.rootCount : 0u, rootIndex = index - member * chunk.rootCount;
    uvec2 root = loadRoot(chunk, layer, rootIndex);
    uvec3 point = rootPosition(root);
    vec3 position = latticePosition(chunk, layer, point), normal = rootNormal(root);
    uvec2 place = (uvec2(chunk.cell.xz) << layer.chunkBits) + point.xz;
    RestBlade rest = growBlade(layer.look, root, place, layer.step, layer.salt, member, layer.tuftBlades);
    PosedBlade blade = poseBlade(layer.look, rest, position, normal, tipColorOf(chunk, layer, rootIndex),
                                 trampleByNearby(position + rest.offset, normal));

    Thinning thinning = thinningAt(chunk, layer, length(position));
    float rank = bladeRank(index, chunk.rootCount * layer.tuftBlades);
    blade.side *= thinning.widening * shrinkage(rank, thinning.threshold);

    uint cut = cutCellAt(blade.base);
    if ((cut & 255u) != kUncut) {
        float ticks = mod(grassFrame.cutTick - float((cut >> 8u) - 1u), kCutTickPeriod);
        float flights = cut >> 8u == 0u ? 1.0 : ticks / (kCutTicksPerSecond * kClippingSeconds);
        cutBlade(blade, layer.look, rest, 0.01 * float(cut & 255u), flights, hashPlace(place, member));
    }
    return blade;
}

void writeResults(uvec4 first, uvec4 wanted) {
    uvec4 start = min(first, grassView.capacity), count = min(first + wanted, grassView.capacity) - start;
    uint firstIndex = 0u;
    for (uint level = 0u; level < kLevelCount; ++level) {
        uint indices = kRunBlades * 3u * (2u * levelSegments(level) - 1u);
        results.draws[level] = DrawCommand(indices, (count[level] + kRunBlades - 1u) / kRunBlades, firstIndex, 0, 0u);
        firstIndex += indices;
    }
    results.firstBlade = start;
    results.bladeCount = count;
    results.survivors = first.w + wanted.w;
    results.visibleChunks = visibleChunks;
}

void main() {
    uint slot = gl_WorkGroupID.y * kRowBatches + gl_WorkGroupID.x, lane = gl_LocalInvocationID.x;
    if (slot >= batchCount)
        return;
    if (lane < kLevelCount)
        earlier[lane] = total[lane] = 0u;
    if (lane < kMaxTramplers / 32u)
        nearbyTramplers[lane] = 0u;
    barrier();

    uvec2 batch = batches[slot];
    countEarlier(slot, batch, lane);
    findTramplers(chunks[batch.x], grassLayers[chunks[batch.x].layer], lane);
    barrier();

    uvec4 first = uvec4(0u, total[0], total[0] + total[1], total[0] + total[1] + total[2]);
    if (slot == 0u && lane == 0u)
        writeResults(first, uvec4(total[0], total[1], total[2], total[3]));

    uvec4 ownBit = uvec4(equal(uvec4(0u, 1u, 2u, 3u), uvec4(lane / 32u))) << (lane % 32u);
    uvec4 lowerBits = mix(uvec4(0u), ownBit - 1u, lessThanEqual(uvec4(0u, 1u, 2u, 3u), uvec4(lane / 32u)));
    uint place = grassView.capacity;
    for (uint level = 0u; level < kLevelCount; ++level) {
        uvec4 mask = masks[slot * kLevelCount + level];
        if ((mask & ownBit) != uvec4(0u))
            place = first[level] + earlier[level] + countBits(mask & lowerBits);
    }
    if (place < grassView.capacity) {
        ResidentChunk chunk = chunks[batch.x];
        uint index = batch.y * kBatchBlades + lane;
        blades[place] = packBlade(pose(chunk, grassLayers[chunk.layer], index), batch.x, chunk.layer, index);
    }
}
