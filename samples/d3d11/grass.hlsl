// The grass, with the built-in lighting, and plain ground to stand it on.
#define GRASSBAKE_OWN_TEXTURES
Texture2D<float4> grassbakeTable : register(t0);
Texture2DArray<float4> grassbakePages : register(t1);
Texture2D<float4> grassbakeAtlas : register(t2);
SamplerState sampler_grassbakeAtlas : register(s0);
#include "grassbake_fragment.hlsli"
#include "grassbake_vertex.hlsli"

cbuffer View : register(b0) {
    float4x4 toClip; // from metres from the eye
    float3 eye;
    bool isMask;
};

cbuffer Draw : register(b1) {
    int drawId;
};

struct Fragment {
    float4 clip : SV_Position;
    centroid float3 color : COLOR; // outside a thin blade, it would be extrapolated too far
    float2 fold : TEXCOORD0;
    float3 place : TEXCOORD1;
    float4 atlasBox : TEXCOORD2;
    float4 atlasRules : TEXCOORD3;
};

Fragment project(GrassbakeVertex vertex) {
    Fragment fragment;
    fragment.clip = mul(toClip, float4(vertex.position, 1));
    fragment.color = vertex.ambient + vertex.sunlit * vertex.sunlight;
    fragment.fold = vertex.fold;
    fragment.place = vertex.place;
    fragment.atlasBox = vertex.atlasBox;
    fragment.atlasRules = vertex.atlasRules;
    return fragment;
}

/// Highlights roll off, as the picture has no pass for tone mapping.
float3 display(float3 color, float inMask) {
    return isMask ? inMask.xxx : color * pow(1 + abs(color * color * color), -1.0 / 3);
}

Fragment bladeVertex(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
    return project(grassbakeBlade(drawId, vertex, instance));
}

Fragment plantVertex(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
    return project(grassbakePlant(drawId, vertex, instance));
}

float4 solidPixel(Fragment fragment) : SV_Target {
    return float4(display(fragment.color * grassbakeFoldShade(fragment.fold), 1), 1);
}

/// Its alpha becomes the share of the samples that it covers.
float4 cutOutPixel(Fragment fragment) : SV_Target {
    float4 texel = grassbakePlantTexel(fragment.place, fragment.atlasBox, fragment.atlasRules);
    return float4(display(fragment.color * texel.rgb, 1), texel.a);
}

void groundVertex(float3 position : POSITION, out float4 clip : SV_Position, out float3 fromEye : TEXCOORD0) {
    fromEye = position - eye;
    clip = mul(toClip, float4(fromEye, 1));
}

float4 groundPixel(float4 clip : SV_Position, float3 fromEye : TEXCOORD0) : SV_Target {
    float flatness = abs(normalize(cross(ddx(fromEye), ddy(fromEye))).y);
    return float4(display(float3(0.13, 0.15, 0.04) * lerp(0.3, 1, flatness * flatness), 0), 1);
}
