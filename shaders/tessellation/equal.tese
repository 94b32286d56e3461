#version 450
#extension GL_GOOGLE_include_directive : require
layout(triangles, equal_spacing, ccw) in;
#include "evaluate.glsl"
