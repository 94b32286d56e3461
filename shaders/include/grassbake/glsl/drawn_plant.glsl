// For the vertex shader of any material that Grass::drawPlantsIndirect() draws: finds a vertex's plant, and bends it.
#ifndef GRASSBAKE_DRAWN_PLANT_GLSL
#define GRASSBAKE_DRAWN_PLANT_GLSL

#include "drawn.glsl"
#include "plants.glsl"

struct DrawnPlantVertex {
    PosedBlade blade; ///< of the whole plant, from posePlant()
    vec3 position;
    vec3 normal; ///< of either face, and of unit length
    vec3 color;  ///< linear and tinted; the texture multiplies it
    float along; ///< its height on the plant, as a share of the plant's
    PlantPlace place;
    uint surface; ///< for plantTexel()
    uint layer;   ///< into grassLayers
    uint chunk;   ///< among the resident chunks
    uint level;   ///< the plant's LOD
};

/// Each level slice of a plant moves with its centre line. `axes` are its own, and `local` is in its heights.
vec3 bendPlant(PosedBlade blade, mat3 axes, float curve, vec3 local) {
    float height = length(blade.stem + blade.arch);
    // Leaves that reach far from the stem bob while it is bent.
    float bent = min(length(blade.arch), 0.3 * height), outward = length(local.xz);
    float bob = sin(grassFrame.flutterPhase + dot(local.xz, vec2(5.0, 3.0)) / (outward + 0.3) + 30.0 * axes[0].x);
    return blade.base + blade.stem * local.y + blade.arch * pow(clamp(local.y, 1e-4, 1.0), curve) +
           (axes[0] * local.x + axes[2] * local.z) * height + axes[1] * (0.5 * bent * outward * bob);
}

/// Takes gl_VertexIndex and gl_InstanceIndex. The spare plants of a draw's last run collapse to a point.
DrawnPlantVertex drawnPlantVertex(uint code, uint run) {
    uint plant = (code >> 16u) / kLodCount, lod = (code >> 16u) % kLodCount, bits = grassPlants[plant].vertexBits[lod];
    uint index = run * grassPlants[plant].runPlants[lod] + ((code & 0xFFFFu) >> bits);
    uint count = grassPlantDraws[code >> 16u].count, corner = index < count ? code & ((1u << bits) - 1u) : 0u;
    DrawnBlade drawn = grassBlades[grassPlantDraws[code >> 16u].firstBlade + min(index, count - 1u)];

    DrawnPlantVertex result;
    result.blade = unpackBlade(drawn);
    result.layer = drawn.source >> 16u;
    result.chunk = drawn.source & 0xFFFFu;
    result.level = lod;
    vec3 up = result.blade.stem * inversesqrt(dot(result.blade.stem, result.blade.stem) + 1e-30);
    float widened = length(result.blade.side);
    vec3 side = result.blade.side / max(widened, 1e-15);
    mat3 axes = mat3(side, up, cross(side, up));

    PlantBounds bounds = grassPlants[plant].bounds;
    PlantVertex vertex;
    if (lod == kSplatLod) {
        Splat splat = grassPlants[plant].splats[corner / 3u];
        // It turns to the frame's eye in every view, so that its shadow is that of what is seen.
        vec3 toEye = -(result.blade.base + 0.5 * result.blade.stem);
        toEye *= inversesqrt(dot(toEye, toEye) + 1e-30);
        // It is lit as a leaf that keeps its place on the plant, so that far plants differ in shade as near ones do.
        vec3 normal = vec3(planeDirection(corner / 3u * 11000u) * 0.9, 0.436).xzy;
        vertex = PlantVertex(splatCorner(splat, corner % 3u, toEye * axes, widened), normal, vec2(0.0), splat.color, 0u);
        result.surface = kPlainSurface;
    } else {
        vertex = unpackPlantVertex(grassPlantVertices[grassPlants[plant].firstVertex[lod] + corner], bounds);
        vertex.position *= sqrt(min(widened, 1.0)); // a mesh shrinks away as it is thinned, but never widens
        result.surface = plant * kMaxPlantMaterials + vertex.material;
    }
    vec3 local = vertex.position / bounds.height;
    result.position = bendPlant(result.blade, axes, grassLayers[result.layer].look.curve, local);
    result.normal = axes * vertex.normal;
    result.color = vertex.color * result.blade.color / kPlantTintScale;
    result.along = clamp(local.y, 0.0, 1.0);
    result.place = PlantPlace(vertex.uv, result.blade.uncut < 1.0 ? local.y - result.blade.uncut : -1.0);
    return result;
}

#endif
