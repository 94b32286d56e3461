// What the vertex stages of the built-in material share. Variants: MOTION and MULTIVIEW.
#include "grassbake/glsl/light.glsl"
#include "grassbake/glsl/motion_vectors.glsl"
#include "material.h"

layout(constant_id = 0) const uint kKind = kFolded;
layout(binding = kGrassChunksBinding) readonly buffer Chunks { ResidentChunk chunks[]; };

#ifdef MULTIVIEW
#define EYE gl_ViewIndex
layout(push_constant) uniform Push { mat4 toClip[kMaxEyes]; };
const vec3 viewer = vec3(0.0); // both eyes see the same glints, which would otherwise not fuse
#else
#define EYE 0
layout(push_constant) uniform Push {
    mat4 toClip[1];
    vec3 viewer;
};
#endif

invariant gl_Position;
layout(location = 0) out LitVertex lit;
#ifdef MOTION
layout(location = 6) out ClipMotion motion;
#endif

void placeVertex(vec3 position, vec3 positionBefore) {
    gl_Position = toClip[EYE] * vec4(position, 1.0);
#ifdef MOTION
    motion = clipMotion(position, positionBefore, EYE);
    if (kKind < kFolded) // a small triangle needs no perspective, so two numbers will do
        motion.now.xy = motionVector(motion);
#endif
}

/// For a frame with a debug view. `along` runs from 0 at the ground to 1 at the tip.
LitVertex debugVertex(uint chunk, uint layer, uint lod, float along) {
    const vec3 kLodColors[] = {{0.9, 0.1, 0.05}, {0.9, 0.7, 0.05}, {0.1, 0.7, 0.2}, {0.1, 0.3, 0.9}};
    if (grassFrame.debugView == kDebugMask)
        return unlitVertex(vec3(1.0));
    ivec3 cell = chunks[chunk].cell;
    vec3 ofChunk = 0.5 + 0.5 * signedBytes(hashPlace(uvec2(cell.xz), uint(cell.y) + grassLayers[layer].salt)).rgb;
    return unlitVertex((grassFrame.debugView == kDebugLod ? kLodColors[lod] : ofChunk * ofChunk) * (0.4 + 0.6 * along));
}
