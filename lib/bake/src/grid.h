#pragma once

#include "geometry.h"

#include <grassbake/error.h>
#include <grassbake/format.h>

namespace grassbake {

/// A chunk is at least 2 to this power lattice steps across, since Probes cut it into as many cells.
constexpr int kFewestTileBits = 5;

/// The scales of one layer. All follow from its settings and none from the scene, and all are fixed to the world.
/// Each `...Bits` is the base-2 logarithm of a side in lattice steps.
struct Grid {
    int latticeExponent;
    int chunkBits;
    int defaultChunkBits; ///< whatever the recipe chose
    int periodBits;
    double step;            ///< metres
    double stepsPerMetre;   ///< 1 / step
    double pointsPerPeriod; ///< of the pattern, that flat and unmasked ground keeps
    double rootsPerSquareMetre;
    Window region; ///< the lattice X and Z that may hold roots
};

/// The lattice points within `margin` metres of `area`, and a few more.
[[nodiscard]] inline Window latticeWindow(const Rect& area, double margin, const Grid& grid) {
    const auto nearest = [&](glm::dvec2 metres) {
        return glm::i64vec2(std::llrint(metres.x * grid.stepsPerMetre), std::llrint(metres.y * grid.stepsPerMetre));
    };
    return {nearest(area.min - margin), nearest(area.max + margin)};
}

/// Throws if the layer's chunk size or tile side does not suit its density.
[[nodiscard]] Grid chooseGrid(const LayerRecipe& layer, const Recipe& recipe);

} // namespace grassbake
