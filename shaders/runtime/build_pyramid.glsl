// Builds every level of the depth pyramid in one dispatch. The includer defines depthSize() and farthestIn(pixel).
#include "pyramid.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 15) writeonly buffer Pyramid { float pyramid[]; };

shared float tile[16][16];

void main() {
    uvec2 texel = gl_GlobalInvocationID.xy, local = gl_LocalInvocationID.xy;
    uvec2 size = uvec2(kPyramidWidth, kPyramidHeight), pixels = depthSize();
    uvec2 first = texel * pixels / size, end = ((texel + 1u) * pixels + size - 1u) / size;
    float farthest = 1e30;
    for (uint y = first.y; y < end.y; ++y)
        for (uint x = first.x; x < end.x; ++x)
            farthest = min(farthest, farthestIn(ivec2(x, y)));
    pyramid[pyramidTexel(0u, texel)] = tile[local.y][local.x] = farthest;

    for (uint level = 1u; level < kPyramidLevels; ++level) {
        barrier();
        uint gap = 1u << (level - 1u);
        if (((local.x | local.y) & (2u * gap - 1u)) == 0u) {
            farthest = min(min(farthest, tile[local.y][local.x + gap]),
                           min(tile[local.y + gap][local.x], tile[local.y + gap][local.x + gap]));
            pyramid[pyramidTexel(level, texel >> level)] = tile[local.y][local.x] = farthest;
        }
    }
}
