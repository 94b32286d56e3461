#version 450
#extension GL_GOOGLE_include_directive : require
// The body of grassbakeFoldShade().
#include "common.glsl"

#include "grassbake/glsl/fold.glsl"

layout(location = 0) in vec2 ARG_fold;
layout(location = 0) out float OUT_value;

void main() {
    OUT_value = foldShade(ARG_fold, fwidth(ARG_fold.x));
}
