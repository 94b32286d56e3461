#version 450
#extension GL_GOOGLE_include_directive : require
layout(triangles, fractional_odd_spacing, ccw) in;
#include "evaluate.glsl"
