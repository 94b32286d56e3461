// The vertices of a plant that posePlant() has posed.
#ifndef GRASSBAKE_POSED_PLANT_GLSL
#define GRASSBAKE_POSED_PLANT_GLSL

#include "plant_texel.glsl"
#include "posed_blade.glsl"

/// The plant's own X, Y and Z, before it bends.
mat3 plantAxes(PosedBlade plant) {
    vec3 up = plant.stem * inversesqrt(dot(plant.stem, plant.stem) + 1e-30);
    vec3 side = plant.side / max(length(plant.side), 1e-15);
    return mat3(side, up, cross(side, up));
}

/// In the plant's own space. `corner` counts through all of its splats.
PlantVertex splatVertex(PosedBlade plant, mat3 axes, Splat splat, uint corner) {
    // It turns to the frame's eye in every view, so that its shadow is that of what is seen.
    vec3 toEye = -(plant.base + 0.5 * plant.stem);
    toEye *= inversesqrt(dot(toEye, toEye) + 1e-30);
    // It is lit as a leaf that keeps its place on the plant, so that far plants differ in shade as near ones do.
    vec3 normal = vec3(planeDirection(corner / 3u * 11000u) * 0.9, 0.436).xzy;
    return PlantVertex(splatCorner(splat, corner % 3u, toEye * axes, length(plant.side)), normal, vec2(0.0), splat.color, 0u);
}

/// In the plant's own space. A mesh shrinks away as it is thinned, but never widens.
PlantVertex meshVertex(PosedBlade plant, uvec4 words, PlantBounds bounds) {
    PlantVertex vertex = unpackPlantVertex(words, bounds);
    vertex.position *= sqrt(min(length(plant.side), 1.0));
    return vertex;
}

/// `along` is the vertex's height before it bends, as a share of the plant's.
PlantPlace plantPlace(PosedBlade plant, vec2 uv, float along) {
    return PlantPlace(uv, plant.uncut < 1.0 ? along - plant.uncut : -1.0);
}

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

#endif
