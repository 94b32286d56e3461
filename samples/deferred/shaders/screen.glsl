// What the passes over the whole picture read. Positions are in metres from the eye.

const int kCascades = 3;

layout(binding = 0) uniform Constants {
    mat4 fromClip;
    mat4 toCascade[kCascades];
    vec3 toSun;
    vec3 sunColor;
    vec3 skyColor;
    vec3 hazeColor;
    float hazeDensity;
    float historyShare;
};
layout(binding = 1) uniform sampler2DArrayShadow cascades;
layout(binding = 2) uniform sampler2D depths;
layout(binding = 3) uniform sampler2D albedoAndTranslucency;
layout(binding = 4) uniform sampler2D normalAndRoughness;
layout(binding = 5) uniform sampler2D motionAndOcclusion;
layout(binding = 6) uniform sampler2D lit;
layout(binding = 7) uniform sampler2D history;

layout(location = 0) in vec2 uv;
