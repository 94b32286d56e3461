// The bindings of Grass::descriptorSet(). GLSL and C++.
#ifndef GRASSBAKE_GLSL_BINDINGS_H
#define GRASSBAKE_GLSL_BINDINGS_H

#include "portable.h"

GRASS_BEGIN

// Declared by frame.glsl, drawn.glsl and plants.glsl, for any material.
const uint kGrassFrameBinding = 0u;
const uint kGrassViewBinding = 1u;
const uint kGrassTramplersBinding = 2u;
const uint kGrassWindBinding = 3u;
const uint kGrassNearShadowBinding = 4u;
const uint kGrassWideShadowBinding = 5u;
const uint kGrassLayersBinding = 6u;
const uint kGrassBladesBinding = 7u;
const uint kGrassResultsBinding = 8u;
const uint kGrassPlantsBinding = 9u;
const uint kGrassPlantAtlasBinding = 10u;

// The runtime's own.
const uint kGrassChunksBinding = 11u;
const uint kGrassPageListBinding = 12u;
const uint kGrassPoolBinding = 13u;
const uint kGrassQueueBinding = 14u;
const uint kGrassMasksBinding = 15u;
const uint kGrassSumsBinding = 16u;
const uint kGrassPyramidBinding = 17u;
const uint kGrassCutTableBinding = 18u;
const uint kGrassCutCellsBinding = 19u;
const uint kGrassStagingBinding = 20u;
const uint kGrassOccludersBinding = 21u;
const uint kGrassReadbackBinding = 22u;
const uint kGrassBindingCount = 23u;

GRASS_END

#endif
