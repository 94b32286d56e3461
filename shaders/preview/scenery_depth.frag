#version 450
#extension GL_GOOGLE_include_directive : require
#include "scenery.glsl"

void main() {
    if (sceneryTexel().a < 0.5)
        discard;
}
