#version 450
#extension GL_GOOGLE_include_directive : require
#include "grassbake/glsl/fold.glsl"
#include "grassbake/glsl/light.glsl"
#include "raise.glsl"

layout(set = 1, binding = kCountsBinding) buffer Counts {
    uint blades;
    uint triangles;
};
layout(location = 0) out LitVertex lit;
layout(location = 3) out vec2 fold;

void emitVertex(PosedBlade blade, BladeVertex vertex, uint corner) {
    if (technique.countsBlades != 0u && corner == 0u)
        atomicAdd(blades, 1u);
    if (technique.countsBlades != 0u && corner > 1u)
        atomicAdd(triangles, 1u);
    lit = lightVertex(technique.layer.look, blade, vertex, technique.ground.viewer);
    fold = foldOf(technique.layer.look, blade, vertex);
    if (grassFrame.debugView == kDebugMask)
        lit = unlitVertex(vec3(1.0));
    EmitVertex();
}
