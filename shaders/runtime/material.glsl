// What the vertex stages of the built-in material share.
#include "grassbake/glsl/light.glsl"

layout(binding = kGrassChunksBinding) readonly buffer Chunks { ResidentChunk chunks[]; };
layout(push_constant) uniform Push {
    mat4 toClip;
    vec3 viewer;
};

/// For a frame with a debug view. `along` runs from 0 at the ground to 1 at the tip.
LitVertex debugVertex(uint chunk, uint layer, uint lod, float along) {
    const vec3 kLodColors[] = {{0.9, 0.1, 0.05}, {0.9, 0.7, 0.05}, {0.1, 0.7, 0.2}, {0.1, 0.3, 0.9}};
    if (grassFrame.debugView == kDebugMask)
        return unlitVertex(vec3(1.0));
    ivec3 cell = chunks[chunk].cell;
    vec3 ofChunk = 0.5 + 0.5 * signedBytes(hashPlace(uvec2(cell.xz), uint(cell.y) + grassLayers[layer].salt)).rgb;
    return unlitVertex((grassFrame.debugView == kDebugLod ? kLodColors[lod] : ofChunk * ofChunk) * (0.4 + 0.6 * along));
}
