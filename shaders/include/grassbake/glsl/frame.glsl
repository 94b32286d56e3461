// The public part of Grass::descriptorSet(). Define GRASS_SET first to bind it as another set than 0.
#ifndef GRASSBAKE_FRAME_GLSL
#define GRASSBAKE_FRAME_GLSL

#include "bindings.h"
#include "state.h"

#ifndef GRASS_SET
#define GRASS_SET 0
#endif

layout(set = GRASS_SET, binding = kGrassFrameBinding) uniform GrassFrame { FrameState grassFrame; };
layout(set = GRASS_SET, binding = kGrassViewBinding) uniform GrassView { ViewState grassView; };
layout(set = GRASS_SET, binding = kGrassTramplersBinding) uniform GrassTramplers {
    TramplerState grassTramplers[kMaxPresses];
};
layout(set = GRASS_SET, binding = kGrassTramplersBeforeBinding) uniform GrassTramplersBefore {
    TramplerState grassTramplersBefore[kMaxPresses];
};
layout(set = GRASS_SET, binding = kGrassWindBinding) uniform sampler2D grassWindTexture;
layout(set = GRASS_SET, binding = kGrassCascadesBinding) uniform sampler2DShadow grassCascade0;
layout(set = GRASS_SET, binding = kGrassCascadesBinding + 1u) uniform sampler2DShadow grassCascade1;
layout(set = GRASS_SET, binding = kGrassCascadesBinding + 2u) uniform sampler2DShadow grassCascade2;
layout(set = GRASS_SET, binding = kGrassCascadesBinding + 3u) uniform sampler2DShadow grassCascade3;
layout(set = GRASS_SET, binding = kGrassWideShadowBinding) uniform sampler2DShadow grassWideShadow;
layout(set = GRASS_SET, binding = kGrassLayersBinding) readonly buffer GrassLayers { LayerState grassLayers[]; };

/// 1 near the eye, and 0 where no blade is drawn.
float distanceFade(float range) {
    return clamp((grassFrame.fadeEnd - range) / max(grassFrame.fadeEnd - grassFrame.fadeStart, 1e-6), 0.0, 1.0);
}

/// A blade's LOD. `bits` seed its dither, and must be the same for it in every frame.
uint lodAt(LayerState layer, float range, uint bits) {
    // Each blade changes LOD at a distance of its own, so that no ring shows on the ground.
    float staggered = range * (0.8 + 0.4 / 256.0 * float(bits * 0x9E3779B9u >> 24u));
    uvec3 beyond = uvec3(greaterThanEqual(vec3(staggered), layer.lodDistances));
    return clamp(beyond.x + beyond.y + beyond.z, grassView.finestLod, grassView.coarsestLod);
}

/// 0 where blades of `height` are seen one by one, rising to 1 where they merge into a canopy.
float distantness(float height, float range) {
    float pixels = height * grassFrame.focalPixels / max(range, 1e-6);
    return clamp(1.25 / (1.0 + pixels * pixels / 95.0), 1.0 - distanceFade(range), 1.0);
}

/// The share of its width with which a blade casts a shadow, at a distantness(). In a near shadow map, the shadows of
/// blades too small to see would be only noise, so an even shade takes their place.
float shadowWidth(float distant) {
    return grassFrame.cascadeCount > 0u ? 1.0 : 1.0 - smoothstep(0.02, 0.5, distant);
}

#endif
