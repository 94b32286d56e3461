// For the vertex shader of any material that Grass::drawPlantsIndirect() draws: finds a vertex's plant, and bends it.
#ifndef GRASSBAKE_DRAWN_PLANT_GLSL
#define GRASSBAKE_DRAWN_PLANT_GLSL

#include "drawn.glsl"
#include "plants.glsl"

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

/// `vector` under the shortest rotation from one unit vector to another.
vec3 turned(vec3 vector, vec3 from, vec3 to) {
    vec3 halfway = from + to;
    return vector - halfway * (dot(vector, halfway) / max(1.0 + dot(from, to), 1e-3)) + to * (2.0 * dot(vector, from));
}

/// Takes a vertex from the plant's own space to the frame's. Each level slice of a plant moves with its centre line.
/// Those of a slender one also tilt with it, while a broad one's stay level, and so keep out of the ground.
PlantVertex bentPlant(PosedBlade blade, mat3 axes, float curve, PlantBounds bounds, float flutterPhase, PlantVertex vertex) {
    vec3 local = vertex.position / bounds.height;
    float height = length(blade.stem + blade.arch), t = clamp(local.y, 1e-4, 1.0), arching = pow(t, curve - 1.0);
    vec3 tangent = blade.stem + curve * arching * blade.arch;
    float slender = clamp(1.3 - 1.5 * bounds.radius / bounds.height, 0.0, 0.9);
    tangent = normalize(mix(axes[1], tangent * inversesqrt(dot(tangent, tangent) + 1e-30), slender) + 1e-6);

    // Leaves that reach far from the stem bob while it is bent.
    float bent = min(length(blade.arch), 0.3 * height), outward = length(local.xz);
    float bob = sin(flutterPhase + dot(local.xz, vec2(5.0, 3.0)) / (outward + 0.3) + 30.0 * axes[0].x);
    vec3 fromCentre = axes * vec3(local.x * height, 0.5 * bent * outward * bob, local.z * height);
    vertex.position = blade.base + blade.stem * local.y + blade.arch * (t * arching) + turned(fromCentre, axes[1], tangent);
    vertex.normal = turned(axes * vertex.normal, axes[1], tangent);
    return vertex;
}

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
    float along = vertex.position.y / bounds.height, curve = grassLayers[result.layer].look.curve;
    float flutterBefore = grassView.hasMotion != 0u ? grassFrame.before.flutterPhase : grassFrame.now.flutterPhase;
    result.positionBefore =
        bentPlant(bladeBefore(result.blade, drawnMotion(place)), axes, curve, bounds, flutterBefore, vertex).position;
    vertex = bentPlant(result.blade, axes, curve, bounds, grassFrame.now.flutterPhase, vertex);
    result.position = vertex.position;
    result.normal = vertex.normal;
    result.color = vertex.color * result.blade.color / kPlantTintScale;
    result.along = clamp(along, 0.0, 1.0);
    result.place = PlantPlace(vertex.uv, result.blade.uncut < 1.0 ? along - result.blade.uncut : -1.0);
    return result;
}

#endif
