// For the vertex shader of any material that Grass::drawIndirect() draws: finds the blade and corner of a vertex.
#ifndef GRASSBAKE_DRAWN_GLSL
#define GRASSBAKE_DRAWN_GLSL

#include "frame.glsl"
#include "posed_blade.glsl"

layout(set = GRASS_SET, binding = kGrassBladesBinding) readonly buffer GrassBlades { uvec4 grassBladeWords[]; };
layout(set = GRASS_SET, binding = kGrassResultsBinding) readonly buffer GrassResults {
    CullResults grassResults;
    PlantDraw grassPlantDraws[];
};

DrawnBlade drawnBlade(uint place) {
    uvec4 first = grassBladeWords[3u * place], last = grassBladeWords[3u * place + 2u];
    return DrawnBlade(uintBitsToFloat(first.xyz), first.w, grassBladeWords[3u * place + 1u], last.x, last.y, last.z, last.w);
}

/// For bladeBefore(). It is none in a view without motion vectors.
uvec4 drawnMotion(uint place) {
    return grassView.hasMotion != 0u ? grassBladeWords[3u * grassView.capacity + place] : uvec4(0u);
}

struct DrawnVertex {
    PosedBlade blade;
    BladeVertex vertex;
    vec3 positionBefore; ///< in the last frame, from this frame's eye
    uint layer; ///< into grassLayers
    uint chunk; ///< among the resident chunks
    uint level; ///< the blade's LOD, where 0 is the finest
};

/// Takes gl_VertexIndex and gl_InstanceIndex. The spare blades of a draw's last run collapse to a point.
DrawnVertex drawnVertex(uint code, uint run) {
    uint draw = code / (kCornerCodes * kRunBlades), level = min(draw, kLodCount - 1u);
    uint first = grassResults.firstBlade[level], count = grassResults.bladeCount[level];
    if (draw == kFarDraw) {
        first += count - grassResults.farBlades;
        count = grassResults.farBlades;
    } else if (draw == kLodCount - 1u) {
        count -= grassResults.farBlades;
    }
    uint index = run * kRunBlades + code / kCornerCodes % kRunBlades, place = first + min(index, count - 1u);
    uint corner = index < count ? code % kCornerCodes : 0u;
    DrawnBlade drawn = drawnBlade(place);

    DrawnVertex result;
    result.blade = unpackBlade(drawn);
    result.layer = drawn.source >> 16u;
    result.chunk = drawn.source & 0xFFFFu;
    result.level = level;
    float curve = grassLayers[result.layer].look.curve;
    result.vertex = bladeVertex(result.blade, curve, lodSegments(level), corner);
    result.positionBefore =
        bladeVertex(bladeBefore(result.blade, drawnMotion(place)), curve, lodSegments(level), corner).position;
    return result;
}

#endif
