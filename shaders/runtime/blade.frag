#version 450
#extension GL_GOOGLE_include_directive : require
#include "grassbake/glsl/fold.glsl"
#include "material_fragment.glsl"

layout(location = 3) in vec2 fold;

void main() {
    if (kKind == kFolded) {
        float pixel = fwidth(fold.x);
        // On a blade over eight pixels wide, the texels of the shadow map would show as bands.
        color = vec4(shadowedColor(lit, pixel < 0.25) * foldShade(fold, pixel), 1.0);
    } else {
        color = vec4(kKind == kShadowed ? shadowedColor(lit, false) : lit.ambient.rgb, 1.0);
    }
    writeMotion();
}
