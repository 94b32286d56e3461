#pragma once

#include "kit.h"

#include "plants/built_in.h"

namespace grassbake::plants {

struct Design {
    BuiltInSpecies species;
    int variants = 0; ///< its meshes, which are NAME_1.glb and so on
    /// `variant` counts from 0, and `dice` differ between variants.
    void (*build)(Model& model, int variant, Dice dice) = nullptr;
};

extern const Design kLawn, kMeadow, kWheat, kReeds, kClover, kPoppy, kDaisy, kFern, kPampas;

} // namespace grassbake::plants
