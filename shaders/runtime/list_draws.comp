#version 450
#extension GL_GOOGLE_include_directive : require
// One workgroup: writes the draws of the blades and of each plant, from the sums of their chunks' survivors.
#define RESULTS_ACCESS
#include "cull.glsl"

#include "grassbake/glsl/plants.glsl"

layout(local_size_x = kThreads) in;

/// For each LayerState::kind, and for one past the last: each LOD's survivors of the kinds before it.
shared uvec4 beforeKind[kMaxResidentPlants + 2u];
shared uint shadowedBlades; ///< of the last LOD
shared uint drawnPlants;
shared uint plantTriangles;

uint firstChunkOf(uint kind) {
    uint low = kind > grassFrame.plantCount ? grassFrame.chunkCount : 0u, high = kind == 0u ? 0u : grassFrame.chunkCount;
    while (low < high) {
        uint middle = (low + high) / 2u;
        if (grassLayers[chunks[middle].layer].kind < kind)
            low = middle + 1u;
        else
            high = middle;
    }
    return low;
}

uvec4 survivorsBefore(uint chunk) {
    uvec4 sum = uvec4(0u);
    for (uint bin = 0u; bin < chunk / kBinChunks; ++bin)
        sum += sums[binSum(bin)];
    for (uint earlier = chunk - chunk % kBinChunks; earlier < chunk; ++earlier)
        sum += sums[chunkSum(earlier)];
    return sum;
}

/// Where the survivors of a kind begin in each LOD, as far as the output has room.
uvec4 startsOf(uint kind) {
    return min(lodStarts(beforeKind[grassFrame.plantCount + 1u]) + beforeKind[kind], grassView.capacity);
}

void listPlant(uint plant) {
    uvec4 first = startsOf(plant + 1u), count = startsOf(plant + 2u) - first;
    for (uint lod = 0u; lod < kLodCount; ++lod) {
        uint draw = plant * kLodCount + lod;
        uint run = grassPlants[plant].runPlants[lod], triangles = grassPlants[plant].triangles[lod];
        DrawCommand command = DrawCommand(3u * triangles * run, (count[lod] + run - 1u) / run,
                                          grassPlants[plant].firstIndex[lod], int(draw << 16u), 0u);
        plantDraws[draw] = PlantDraw(command, first[lod], count[lod], 0u);
        atomicAdd(drawnPlants, count[lod]);
        atomicAdd(plantTriangles, count[lod] * triangles);
    }
}

CullResults listBlades() {
    uvec4 all = beforeKind[grassFrame.plantCount + 1u];
    CullResults made;
    made.firstBlade = startsOf(0u);
    made.bladeCount = startsOf(1u) - made.firstBlade;
    made.survivors = all.x + all.y + all.z + all.w;
    made.visibleChunks = visibleChunks;
    made.drawnPlants = drawnPlants;
    made.plantTriangles = plantTriangles;
    uint last = made.bladeCount[kLodCount - 1u];
    made.farBlades = last - min(shadowedBlades, last);
    made.unused = uvec2(0u);
    for (uint draw = 0u, firstIndex = 0u; draw <= kFarDraw; ++draw) {
        uint lod = min(draw, kLodCount - 1u), indices = kRunBlades * 3u * (2u * lodSegments(lod) - 1u);
        uint blades = draw == kFarDraw ? made.farBlades : lod + 1u == kLodCount ? last - made.farBlades : made.bladeCount[lod];
        made.draws[draw] = DrawCommand(indices, (blades + kRunBlades - 1u) / kRunBlades, firstIndex, 0, 0u);
        firstIndex += indices;
    }
    return made;
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    if (thread == kThreads - 1u) {
        drawnPlants = plantTriangles = 0u;
        shadowedBlades = survivorsBefore(shadowedChunks)[kLodCount - 1u];
    }
    for (uint kind = thread; kind <= grassFrame.plantCount + 1u; kind += kThreads)
        beforeKind[kind] = survivorsBefore(firstChunkOf(kind));
    barrier();
    for (uint plant = thread; plant < grassFrame.plantCount; plant += kThreads)
        listPlant(plant);
    barrier();
    if (thread == 0u) {
        CullResults made = listBlades();
        results = made;
        bladeGroups = inRows((min(made.survivors, grassView.capacity) + kThreads - 1u) / kThreads);
    }
}
