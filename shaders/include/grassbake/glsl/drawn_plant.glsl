// For the vertex shader of any material that Grass::drawPlantsIndirect() draws: finds a vertex's plant, and bends it.
#ifndef GRASSBAKE_DRAWN_PLANT_GLSL
#define GRASSBAKE_DRAWN_PLANT_GLSL

#include "drawn.glsl"
#include "plants.glsl"
#include "posed_plant.glsl"

struct DrawnPlantVertex {
    PosedBlade blade; ///< of the whole plant, from posePlant()
    vec3 position;
    vec3 positionBefore; ///< in the last frame, from this frame's eye
    vec3 normal; ///< of either face, and of unit length
    vec3 color;  ///< linear and tinted; the texture multiplies it
    float along; ///< its height on the plant, as a share of the plant's
    PlantPlace place;
    uint surface; ///< for plantTexel()
    uint layer;   ///< into grassLayers
    uint chunk;   ///< among the resident chunks
    uint level;   ///< the plant's LOD
};

/// Takes gl_VertexIndex and gl_InstanceIndex. The spare plants of a draw's last run collapse to a point.
DrawnPlantVertex drawnPlantVertex(uint code, uint run) {
    uint plant = (code >> 16u) / kLodCount, lod = (code >> 16u) % kLodCount, bits = grassPlants[plant].vertexBits[lod];
    uint index = run * grassPlants[plant].runPlants[lod] + ((code & 0xFFFFu) >> bits);
    uint count = grassPlantDraws[code >> 16u].count, corner = index < count ? code & ((1u << bits) - 1u) : 0u;
    uint place = grassPlantDraws[code >> 16u].firstBlade + min(index, count - 1u);
    DrawnBlade drawn = drawnBlade(place);

    DrawnPlantVertex result;
    result.blade = unpackBlade(drawn);
    result.layer = drawn.source >> 16u;
    result.chunk = drawn.source & 0xFFFFu;
    result.level = lod;
    mat3 axes = plantAxes(result.blade);

    PlantBounds bounds = grassPlants[plant].bounds;
    PlantVertex vertex;
    if (lod == kSplatLod) {
        vertex = splatVertex(result.blade, axes, grassPlants[plant].splats[corner / 3u], corner);
        result.surface = kPlainSurface;
    } else {
        vertex = meshVertex(result.blade, grassPlantVertices[grassPlants[plant].firstVertex[lod] + corner], bounds);
        result.surface = plant * kMaxPlantMaterials + vertex.material;
    }
    float along = vertex.position.y / bounds.height, curve = grassLayers[result.layer].look.curve;
    float flutterBefore = grassView.hasMotion != 0u ? grassFrame.before.flutterPhase : grassFrame.now.flutterPhase;
    result.positionBefore =
        bentPlant(bladeBefore(result.blade, drawnMotion(place)), axes, curve, bounds, flutterBefore, vertex).position;
    vertex = bentPlant(result.blade, axes, curve, bounds, grassFrame.now.flutterPhase, vertex);
    result.position = vertex.position;
    result.normal = vertex.normal;
    result.color = vertex.color * result.blade.color / kPlantTintScale;
    result.along = clamp(along, 0.0, 1.0);
    result.place = plantPlace(result.blade, vertex.uv, along);
    return result;
}

#endif
