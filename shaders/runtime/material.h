// The specialisation constants of the built-in material. GLSL and C++. A driver drops what a pipeline does not use,
// with its varyings.
#ifndef GRASSBAKE_MATERIAL_H
#define GRASSBAKE_MATERIAL_H

#include "grassbake/glsl/portable.h"

GRASS_BEGIN

/// The values of constant 0, from the cheapest. Constants 1 and 2 are RenderTarget::motionScale.
const uint kDepthAlone = 0u;
const uint kUnshadowed = 1u; ///< hands on a colour alone, which halves the cost of a tiny blade
const uint kShadowed = 2u;
const uint kFolded = 3u; ///< for blades that are wide enough to show it
const uint kSolidPlant = 4u;
const uint kCutOut = 5u; ///< for a plant that its texture or a mower may cut into

/// Where the fragment shaders write motion, until a pipeline puts the host's attachment in its place.
const uint kMotionLocation = 15u;

GRASS_END

#endif
