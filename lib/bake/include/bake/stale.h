#pragma once

// Where a bake may differ from an earlier one, so that only that ground is baked again.

#include "bake/footprint.h"

namespace grassbake {

/// Where one layer's roots may differ. Its look and its plants are not in the roots, and do not count.
struct Stale {
    bool everywhere = false;
    std::vector<Area> areas;

    [[nodiscard]] bool empty() const { return !everywhere && areas.empty(); }
};

/// For each layer of `after`, against the layer of that name in `before`. Both recipes are loaded, and inputs count as
/// the same only if they share their memory, as they do after loading through one InputCache.
[[nodiscard]] std::vector<Stale> findStale(const Recipe& before, const Recipe& after);

/// Takes where each layer's own rules have changed, and adds where that changes the layers that avoid it.
void spreadToAvoiders(const Recipe& recipe, std::vector<Stale>& stale);

/// Where the roots of `layer` lie that may read the texels of its paint within `area`.
[[nodiscard]] Area readersOfPaint(const LayerRecipe& layer, const Area& area);

} // namespace grassbake
