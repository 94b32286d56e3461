// What the fragment stages of the built-in material share. Variant: MOTION.
#include "grassbake/glsl/light.glsl"
#include "grassbake/glsl/motion_vectors.glsl"
#include "material.h"

layout(constant_id = 0) const uint kKind = kFolded;

// With multisampling, a pixel's centre can lie far outside a thin blade.
layout(location = 0) centroid in LitVertex lit;
layout(location = 0) out vec4 color;

#ifdef MOTION
layout(constant_id = 1) const float kMotionScaleX = 0.5;
layout(constant_id = 2) const float kMotionScaleY = 0.5;
layout(location = 6) centroid in ClipMotion motion;
layout(location = kMotionLocation) out vec4 moved;
#endif

void writeMotion() {
#ifdef MOTION
    moved = vec4((kKind < kFolded ? motion.now.xy : motionVector(motion)) * vec2(kMotionScaleX, kMotionScaleY), 0.0, 0.0);
#endif
}
