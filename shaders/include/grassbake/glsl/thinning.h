// Which blades are drawn at a distance, and how wide. GLSL and C++: streaming, culling and validation all ask here.
// A blade's rank is its place in its chunk's order, from 0 to 1. It is drawn while its rank is below the threshold.
#ifndef GRASSBAKE_GLSL_THINNING_H
#define GRASSBAKE_GLSL_THINNING_H

#include "blade.h"

GRASS_BEGIN

/// A blade narrows to nothing over this last share of the threshold, so that it never pops.
const float kShrinkBand = 0.25f;
/// From this threshold up, every blade is whole.
const float kWholeThreshold = 1.0f / (1.0f - kShrinkBand);
const float kMaxWidening = 256.0f;
/// The most that blades widen to make up for roots that are not in memory.
const float kMaxShortageWidening = 4.0f;

GRASS_FUNCTION float rankThreshold(float fullDistance, float range) {
    return min(kWholeThreshold, fullDistance / max(range, 1e-6f));
}

/// What to give rankThreshold() for a root `range` metres from the eye and `drop` metres below it. Seen from above,
/// each blade stands alone against the ground, and a widened one reads as a broad leaf. So they thin later there, for
/// as long as they are large enough to tell. It rises with `range`, and falls with `drop`.
GRASS_FUNCTION float thinningRange(float fullDistance, float range, float drop) {
    return range - clamp(min(drop, range) - 0.22f * range, 0.0f, 2.5f * fullDistance);
}

/// The least blades a square metre in a chunk whose roots span `size` metres. Half the area of that box is no
/// less than that of any one sheet of ground in it.
GRASS_FUNCTION float chunkDensity(uint blades, vec3 size) {
    return float(blades) / (size.x * size.y + size.y * size.z + size.z * size.x + 1.0f);
}

/// A factor on the threshold that widens no blade. At a low angle a line of sight crosses many blades before it meets
/// the ground, and past the first `overlap` they add nothing. `slant` is the sine of that angle.
GRASS_FUNCTION float unhiddenShare(GRASS_IN(Look) look, uint sizeCode, float density, float slant, float overlap,
                                   float wanted) {
    float size = sizeFromCode(sizeCode);
    float cover = density * 0.55f * look.width * look.height * size * size; // tapered, and not quite face on
    float share = overlap * (max(slant, 0.0f) + 0.02f) / max(cover, 1e-6f);
    // Blades that can be told apart all stay, and so do enough others for the edge of a field.
    return overlap > 0.0f ? min(max(share, max(wanted, 0.25f)), 1.0f) : 1.0f;
}

/// Another such factor. Blades that are fading away get fewer and not narrower, since those would cover no sample.
GRASS_FUNCTION float fadingShare(float fade) {
    return sqrt(fade);
}

/// `offset`, between 0 and 1, differs from chunk to chunk. So where each chunk's share is less than one blade, some
/// chunks still draw one.
GRASS_FUNCTION float bladeRank(uint index, uint chunkBlades, float offset) {
    return (float(index) + offset) / float(chunkBlades);
}

/// The share of its width that a blade keeps.
GRASS_FUNCTION float shrinkage(float rank, float threshold) {
    return clamp((threshold - rank) / (kShrinkBand * threshold), 0.0f, 1.0f);
}

/// The mean of shrinkage() over all ranks.
GRASS_FUNCTION float keptWidth(float threshold) {
    float past = max(threshold - 1.0f, 0.0f);
    return threshold * (1.0f - 0.5f * kShrinkBand) - past * past / (2.0f * kShrinkBand * threshold);
}

/// The factor on the survivors' width that keeps the field's coverage. `held` is `wanted` as far as memory allows.
GRASS_FUNCTION float widening(float wanted, float held) {
    return min(kMaxWidening, min(1.0f / keptWidth(held), kMaxShortageWidening / keptWidth(wanted)));
}

/// The height to give distantness(). Slender blades merge into a canopy sooner than their height alone would say.
GRASS_FUNCTION float mergingHeight(GRASS_IN(Look) look) {
    return min(look.height, 24.0f * look.width);
}

/// Metres by which a blade `range` metres away is taken to reach further, so that no jitter of up to a pixel brings a
/// culled one into the picture.
GRASS_FUNCTION float jitterReach(float range, float focalPixels) {
    return range / focalPixels;
}

/// The radius about its root that holds a blade in any pose. `longest` is longestBlade(look).
GRASS_FUNCTION float bladeReach(GRASS_IN(Look) look, float longest, uint tuftBlades, uint sizeCode, float widened) {
    float blade = (longest + look.width * (1.0f + look.widthVariation) * widened) * sizeFromCode(sizeCode);
    return 1.01f * blade + (tuftBlades > 1u ? look.tuftRadius : 0.0f); // poses are rounded to half floats
}

GRASS_END

#endif
