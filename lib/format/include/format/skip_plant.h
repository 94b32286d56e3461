#pragma once

#include <grassbake/plant.h>

namespace grassbake {

/// A FindPlant for reading only a tile's roots and its plants' digests, which works away from the tile's set.
inline std::shared_ptr<const Plant> skipPlant(uint64_t /*digest*/) {
    return nullptr;
}

} // namespace grassbake
