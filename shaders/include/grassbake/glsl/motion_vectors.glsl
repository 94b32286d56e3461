// How far a point has moved in the picture since the last frame. It uses the matrices of Frame::views, so it has no
// jitter.
#ifndef GRASSBAKE_MOTION_VECTORS_GLSL
#define GRASSBAKE_MOTION_VECTORS_GLSL

#include "frame.glsl"

/// X, Y and W in clip space. Interpolate it from the vertices to the fragments.
struct ClipMotion {
    vec3 now;
    vec3 before;
};

/// Both positions are in metres from this frame's eye. `eye` is 0, or under multiview gl_ViewIndex.
ClipMotion clipMotion(vec3 position, vec3 positionBefore, uint eye) {
    return ClipMotion((grassView.eyes[eye].toClip * vec4(position, 1.0)).xyw,
                      (grassView.eyes[eye].toClipBefore * vec4(positionBefore, 1.0)).xyw);
}

/// From where the point is to where it was, in normalised device coordinates. What was behind the eye was far outside.
vec2 motionVector(ClipMotion motion) {
    return clamp(motion.before.xy / max(motion.before.z, 1e-6) - motion.now.xy / max(motion.now.z, 1e-6), -4.0, 4.0);
}

#endif
