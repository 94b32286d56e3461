#version 450
#extension GL_GOOGLE_include_directive : require
#include "grassbake/glsl/frame.glsl"

layout(binding = 19) uniform sampler2D depth;

uvec2 depthSize() {
    return uvec2(textureSize(depth, 0));
}

float farthestIn(ivec2 pixel) {
    return texelFetch(depth, pixel, 0).x * grassView.nearSign;
}

#include "build_pyramid.glsl"
