// For the vertex shader of any material that Grass::drawIndirect() draws: finds the blade and corner of a vertex.
#ifndef GRASSBAKE_DRAWN_GLSL
#define GRASSBAKE_DRAWN_GLSL

#include "frame.glsl"
#include "posed_blade.glsl"

layout(set = GRASS_SET, binding = kGrassBladesBinding) readonly buffer GrassBlades { DrawnBlade grassBlades[]; };
layout(set = GRASS_SET, binding = kGrassResultsBinding) readonly buffer GrassResults {
    CullResults grassResults;
    PlantDraw grassPlantDraws[];
};

struct DrawnVertex {
    PosedBlade blade;
    BladeVertex vertex;
    uint layer; ///< into grassLayers
    uint chunk; ///< among the resident chunks
    uint level; ///< the blade's LOD, where 0 is the finest
};

/// Takes gl_VertexIndex and gl_InstanceIndex. The spare blades of a LOD's last run collapse to a point.
DrawnVertex drawnVertex(uint code, uint run) {
    DrawnVertex result;
    result.level = code / (kCornerCodes * kRunBlades);
    uint index = run * kRunBlades + code / kCornerCodes % kRunBlades, count = grassResults.bladeCount[result.level];
    DrawnBlade drawn = grassBlades[grassResults.firstBlade[result.level] + min(index, count - 1u)];
    result.blade = unpackBlade(drawn);
    result.layer = drawn.source >> 16u;
    result.chunk = drawn.source & 0xFFFFu;
    result.vertex = bladeVertex(result.blade, grassLayers[result.layer].look.curve, lodSegments(result.level),
                                index < count ? code % kCornerCodes : 0u);
    return result;
}

#endif
