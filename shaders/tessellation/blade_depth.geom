#version 450
#extension GL_GOOGLE_include_directive : require
#include "raise.glsl"

void emitVertex(PosedBlade blade, BladeVertex vertex, uint corner) {
    EmitVertex();
}
