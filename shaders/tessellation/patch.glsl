// What every stage of the tessellation technique shares.
#include "grassbake/glsl/frame.glsl"
#include "patch_state.h"

layout(push_constant) uniform Push { PatchDraw draw; };
layout(set = 1, binding = kPatchFrameBinding) readonly buffer Technique { PatchFrame technique; };
layout(set = 1, binding = kPartsBinding) readonly buffer Parts { PatchPart parts[]; };
layout(set = 1, binding = kVisibilityBinding) uniform sampler2D visibilityMap;
layout(set = 1, binding = kDisplacementBinding) uniform sampler2D displacementMap;

/// A point of the ground, as each stage hands it to the next.
struct Corner {
    vec3 position;
    vec3 local; ///< from the mesh's origin, and so the same to the last bit wherever the eye is
    vec3 normal;
    vec3 color;
    vec2 colorUv;
    vec4 mapUvs; ///< of the visibility map, then of the displacement map
};

/// The mix of the field of three Corners by barycentric weights. Both patches at an edge get the same bits on it.
#define BLEND(corners, field, weights) \
    (corners[0].field * weights.x + corners[1].field * weights.y + corners[2].field * weights.z)

uint role() {
    return parts[draw.part].role;
}

float mapValue(sampler2D map, vec2 uv, vec2 ramp) {
    return clamp(textureLod(map, uv, 0.0).r * ramp.x + ramp.y, 0.0, 1.0);
}

float visibilityAt(vec4 mapUvs) {
    float least = parts[draw.part].leastVisibility;
    return least + (1.0 - least) * mapValue(visibilityMap, mapUvs.xy, parts[draw.part].visibilityRamp);
}

/// Metres along the normal.
float displacementAt(vec4 mapUvs) {
    PatchPart part = parts[draw.part];
    return (mapValue(displacementMap, mapUvs.zw, part.displacementRamp) - part.midpoint) * part.strength;
}

/// Metres that displacement rises over `span` of the maps, at the rate that it has within a texel of `mapUvs`.
float riseAlong(vec4 mapUvs, vec4 span) {
    float share = 1.0 / max(length(span.zw * vec2(textureSize(displacementMap, 0))), 1.0);
    return (displacementAt(mapUvs + span * share) - displacementAt(mapUvs - span * share)) / (2.0 * share);
}

/// What displacement adds to the unit normal at a point of a triangle: minus its gradient along that.
vec3 tiltAt(vec4 mapUvs, Corner a, Corner b, Corner c) {
    vec3 toB = b.local - a.local, toC = c.local - a.local, face = cross(toB, toC);
    vec3 across = riseAlong(mapUvs, b.mapUvs - a.mapUvs) * toC - riseAlong(mapUvs, c.mapUvs - a.mapUvs) * toB;
    return cross(face, across) / max(dot(face, face), 1e-30);
}

vec3 unitOrUp(vec3 vector) {
    return dot(vector, vector) > 1e-30 ? normalize(vector) : vec3(0.0, 1.0, 0.0);
}

/// True only if everything within `reach` of a triangle is outside the frustum: all of it behind one plane.
bool outOfView(vec3 a, vec3 b, vec3 c, float reach) {
    bool outside = false;
    for (uint index = 0u; index < 6u; ++index) {
        vec4 plane = grassView.eyes[0].planes[index];
        outside = outside || max(dot(plane.xyz, a), max(dot(plane.xyz, b), dot(plane.xyz, c))) + plane.w < -reach;
    }
    return outside && (role() == kRoleBlades || role() == kRoleGround);
}
