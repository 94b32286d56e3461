// Reads the runtime's records out of the two textures. Fields that no portable shader uses are left unset.
#include "grassbake/glsl/growth.glsl"
#include "layout.h"

layout(binding = 0) uniform sampler2D grassbakeTable;
layout(binding = 1) uniform sampler2DArray grassbakePages;

vec4 tableTexel(uint texel) {
    return texelFetch(grassbakeTable, ivec2(texel & ((1u << kTableWidthBits) - 1u), texel >> kTableWidthBits), 0);
}

uvec3 tableWords(uint texel) {
    uvec4 parts = uvec4(tableTexel(texel));
    return parts.xyz | (uvec3(parts.w, parts.w >> 8u, parts.w >> 16u) << 24u);
}

uint pageWord(uint page, uint word) {
    uint texel = page * kPageWords + word;
    uvec3 place = uvec3(uvec2(texel, texel >> kPagesSideBits) & ((1u << kPagesSideBits) - 1u), texel >> (2u * kPagesSideBits));
    uvec4 bytes = uvec4(texelFetch(grassbakePages, ivec3(place), 0) * 255.0 + 0.5);
    return bytes.x | bytes.y << 8u | bytes.z << 16u | bytes.w << 24u;
}

uvec4 pageWords(uint page, uint word) {
    return uvec4(pageWord(page, word), pageWord(page, word + 1u), pageWord(page, word + 2u), pageWord(page, word + 3u));
}

uint cutsPage, plantsPage;

void loadFrame() {
    vec4 wind = tableTexel(kWindTexel), gust = tableTexel(kGustTexel), fade = tableTexel(kFadeTexel);
    vec4 regions = tableTexel(kRegionsTexel), inCutCell = tableTexel(kInCutCellTexel), sun = tableTexel(kSunTexel);
    grassFrame.now = MotionState(wind.xy, wind.zw, gust.x, gust.y, gust.z, gust.w, uvec3(0u), 0u);
    grassFrame.windFromTexture = 0u;
    grassFrame.cascadeCount = 0u;
    grassFrame.debugView = kDebugNone;
    grassFrame.fadeStart = fade.x;
    grassFrame.fadeEnd = fade.y;
    grassFrame.densityScale = fade.z;
    grassFrame.focalPixels = fade.w;
    grassFrame.overlap = regions.x;
    grassFrame.cutTableSize = uint(regions.y);
    cutsPage = uint(regions.z);
    plantsPage = uint(regions.w);
    grassFrame.eyeCutCell = ivec3(tableWords(kCutCellTexel));
    grassFrame.eyeInCutCell = inCutCell.xyz;
    grassFrame.cutTick = inCutCell.w;
    grassFrame.toSun = sun.xyz;
    grassFrame.hazeDensity = sun.w;
    grassFrame.sunColor = tableTexel(kSunColorTexel).rgb;
    grassFrame.skyColor = tableTexel(kSkyColorTexel).rgb;
    grassFrame.hazeColor = tableTexel(kHazeColorTexel).rgb;
}

/// It takes the numbers in their order in memory, so only a change to the Look's types needs a change here.
Look loadLook(uint texel) {
    vec4 a = tableTexel(texel), b = tableTexel(texel + 1u), c = tableTexel(texel + 2u), d = tableTexel(texel + 3u);
    vec4 e = tableTexel(texel + 4u), f = tableTexel(texel + 5u), g = tableTexel(texel + 6u), h = tableTexel(texel + 7u);
    vec4 i = tableTexel(texel + 8u);
    return Look(a.xyz, a.w, b.xyz, b.w, c.xyz, c.w, d.x, d.y, d.z, d.w, e.x, e.y, e.z, e.w, f.x, f.y, f.z, f.w, g.xyz, g.w,
                h.x, h.y, h.z, h.w, i.x, i.y, i.z);
}

LayerState loadLayer(uint texel, uint kind) {
    vec4 inCell = tableTexel(texel + kLayerInCellTexel), sizes = tableTexel(texel + kLayerSizesTexel);
    uvec3 salt = tableWords(texel + kLayerSaltTexel);
    LayerState layer;
    layer.look = loadLook(texel);
    layer.eyeCell = ivec3(tableWords(texel + kLayerEyeCellTexel));
    layer.eyeInCell = inCell.xyz;
    layer.step = inCell.w;
    layer.salt = salt.x;
    layer.picks = salt.yz;
    layer.fullDistance = sizes.x;
    layer.chunkBits = uint(sizes.y);
    layer.tuftBlades = uint(sizes.z);
    layer.groupPages = uint(sizes.w);
    layer.kind = kind;
    return layer;
}

CutEntry loadCutEntry(uint index) {
    uvec4 words = pageWords(cutsPage, 4u * index);
    return CutEntry(ivec3(words.xyz), words.w);
}

uint loadCutCell(uint index) {
    return (pageWord(cutsPage, 4u * grassFrame.cutTableSize + (index >> 1u)) >> ((index & 1u) * 16u)) & 0xFFFFu;
}

/// As trampleAt(), for the `count` presses at `texel`.
vec4 loadPress(uint texel, uint count, vec3 base, vec3 normal) {
    Trampling sum = kUntrampled;
    if (count > 0u) {
        vec4 around = tableTexel(texel);
        uint end = texel + (distance(base, around.xyz) < around.w ? count * kPressTexels : 0u);
        for (uint press = texel + 1u; press < end; press += kPressTexels) {
            vec4 sphere = tableTexel(press), rest = tableTexel(press + 1u);
            addTrampler(sum, TramplerState(sphere.xyz, sphere.w, rest.x, uint(rest.y), rest.z, rest.w), base, normal);
        }
    }
    return pressOf(sum);
}
