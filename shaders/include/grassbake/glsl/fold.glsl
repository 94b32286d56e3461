// A blade is a flat strip, shaded as if it were folded along its midrib.
#ifndef GRASSBAKE_FOLD_GLSL
#define GRASSBAKE_FOLD_GLSL

#include "frame.glsl"
#include "posed_blade.glsl"

/// For the fragments: the vertex's place across the blade, and the share by which the half toward 1 is lighter than
/// the mean. It must not be interpolated at the centroid, which spoils its derivatives.
vec2 foldOf(Look look, PosedBlade blade, BladeVertex vertex) {
    float sunward = dot(blade.side, grassFrame.toSun) * inversesqrt(dot(blade.side, blade.side) + 1e-30);
    float contrast = look.roundness * (0.4 * sunward + (sunward < 0.0 ? -0.3 : 0.3));
    return vec2(vertex.across, grassFrame.debugView == kDebugNone ? contrast : 0.0);
}

/// The factor on a blade's colour for its two halves, its midrib and its veins. `pixel` is fwidth(fold.x): they fade as
/// the blade narrows on screen.
float foldShade(vec2 fold, float pixel) {
    float halves = clamp(fold.x / (pixel + 0.04), -1.0, 1.0);
    float midrib = max(1.0 - abs(fold.x) / (0.16 + pixel), 0.0);
    float veins = (abs(fract(3.0 * fold.x) - 0.5) - 0.25) * max(1.0 - 8.0 * pixel, 0.0);
    return 1.0 + clamp(1.6 - 3.0 * pixel, 0.0, 1.0) * (fold.y * halves + abs(fold.y) * (1.2 * midrib + 1.2 * veins));
}

#endif
