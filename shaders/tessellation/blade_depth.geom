#version 450
#extension GL_GOOGLE_include_directive : require
#define CASTS_SHADOW
#include "raise.glsl"

void emitVertex(PosedBlade blade, BladeVertex vertex, uint corner) {
    EmitVertex();
}
