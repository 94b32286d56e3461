// The bindings of Grass::descriptorSet(). GLSL and C++.
#ifndef GRASSBAKE_GLSL_BINDINGS_H
#define GRASSBAKE_GLSL_BINDINGS_H

#include "portable.h"

GRASS_BEGIN

// Visible to every stage. frame.glsl, drawn.glsl and plants.glsl declare them, for any material.
const uint kGrassFrameBinding = 0u;
const uint kGrassViewBinding = 1u;
const uint kGrassTramplersBinding = 2u;
const uint kGrassTramplersBeforeBinding = 3u;
const uint kGrassWindBinding = 4u;
const uint kGrassCascadesBinding = 5u; ///< the first of kMaxCascades; a near shadow map is the only one
const uint kGrassWideShadowBinding = 9u;
const uint kGrassPlantAtlasBinding = 10u;
const uint kGrassLayersBinding = 11u;
const uint kGrassBladesBinding = 12u;
const uint kGrassResultsBinding = 13u;
const uint kGrassPlantsBinding = 14u;
const uint kGrassChunksBinding = 15u;

// The runtime's own, visible to the compute stage alone.
const uint kGrassPoolBinding = 16u;
const uint kGrassScratchBinding = 17u;
const uint kGrassCutsBinding = 18u;
const uint kGrassOccludersBinding = 19u; ///< the first of kMaxEyes
const uint kGrassBindingCount = 21u;

GRASS_END

#endif
