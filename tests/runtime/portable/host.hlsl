#define GRASSBAKE_OWN_TEXTURES
Texture2D<float4> grassbakeTable : register(t0);
Texture2DArray<float4> grassbakePages : register(t1);
Texture2D<float4> grassbakeAtlas : register(t2);
SamplerState sampler_grassbakeAtlas : register(s3);
#include "@generated@/grassbake_fragment.hlsli"
#include "@generated@/grassbake_vertex.hlsli"

float4 vertMain(int draw : DRAW, uint vertex : SV_VertexID, uint instance : SV_InstanceID) : SV_Position {
    return float4(grassbakeBlade(draw, vertex, instance).position + grassbakePlant(draw, vertex, instance).position, 1);
}

float4 fragMain(float4 place : TEXCOORD0, float4 box : TEXCOORD1, float4 rules : TEXCOORD2) : SV_Target {
    return grassbakePlantTexel(place.xyz, box, rules) * grassbakeFoldShade(place.zw);
}
