#version 450
#extension GL_GOOGLE_include_directive : require
#include "grassbake/glsl/drawn.glsl"
#include "grassbake/glsl/light.glsl"

layout(binding = 9) readonly buffer Chunks { ResidentChunk chunks[]; };
layout(push_constant) uniform Push {
    mat4 toClip;
    vec3 viewer;
};
layout(location = 0) out LitVertex lit;

vec3 debugColor(DrawnVertex drawn) {
    const vec3 kLevelColors[] = {{0.9, 0.1, 0.05}, {0.9, 0.7, 0.05}, {0.1, 0.7, 0.2}, {0.1, 0.3, 0.9}};
    if (grassFrame.debugView == kDebugMask)
        return vec3(1.0);
    ivec3 cell = chunks[drawn.chunk].cell;
    vec3 ofChunk = 0.5 + 0.5 * signedBytes(hashPlace(uvec2(cell.xz), uint(cell.y) + grassLayers[drawn.layer].salt)).rgb;
    return (grassFrame.debugView == kDebugLevel ? kLevelColors[drawn.level] : ofChunk * ofChunk) *
           (0.4 + 0.6 * drawn.vertex.along);
}

void main() {
    DrawnVertex drawn = drawnVertex(gl_VertexIndex, gl_InstanceIndex);
    gl_Position = toClip * vec4(drawn.vertex.position, 1.0);
    lit = lightVertex(grassLayers[drawn.layer].look, drawn.blade, drawn.vertex, viewer);
    if (grassFrame.debugView != kDebugNone)
        lit = LitVertex(vec4(debugColor(drawn), 0.0), vec3(0.0), vec3(0.0));
}
