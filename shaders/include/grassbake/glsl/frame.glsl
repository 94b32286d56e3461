// The public part of Grass::descriptorSet(). Define GRASS_SET first to bind it as another set than 0.
#ifndef GRASSBAKE_FRAME_GLSL
#define GRASSBAKE_FRAME_GLSL

#include "bindings.h"
#include "state.h"

#ifdef GRASS_UNBOUND
// For a shader that has no such set, and fills these in itself.
FrameState grassFrame;
ViewState grassView;
#else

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
#endif

#include "ranges.h"

#endif
