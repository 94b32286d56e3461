#version 450
#extension GL_GOOGLE_include_directive : require
// The body of grassbakeBlade().
#include "listed.glsl"

#include "grassbake/glsl/fold.glsl"

void main() {
    clearVertex();
    Listed listed = listedBlade(0u);
    if (listed.isDrawn) {
        BladeVertex vertex = bladeVertex(listed.blade, listed.look.curve, lodSegments(listed.lod), listed.corner);
        vec3 toViewer = unitOrZero(-vertex.position);
        writeVertex(listed.blade, vertex.position, vertex.along, bladeSurface(listed.look, listed.blade, vertex, toViewer),
                    shadeBlade(listed.look, listed.blade, vertex, toViewer));
        OUT_fold = foldOf(listed.look, listed.blade, vertex);
    }
}
