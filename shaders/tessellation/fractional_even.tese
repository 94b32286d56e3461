#version 450
#extension GL_GOOGLE_include_directive : require
layout(triangles, fractional_even_spacing, ccw) in;
#include "evaluate.glsl"
