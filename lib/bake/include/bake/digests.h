#pragma once

// Checksums that tell whether two bakes are of the same thing. They cover no paths, and are the same on every machine.

#include "bake/recipe.h"

namespace grassbake {

/// Raise it with any change that makes other bytes from the same level, so that tile sets are baked again.
constexpr uint32_t kBakerVersion = 1;

/// Of the layers, the region and the tile size. It needs no input loaded. Throws Error for settings that Baker refuses.
[[nodiscard]] uint64_t digestOfSettings(const Recipe& recipe);

/// Of all that a file holds, since the directory has each chunk's checksum.
[[nodiscard]] uint64_t digestOf(const Directory& directory);

/// What every shard of a bake has in common.
[[nodiscard]] uint64_t shardFingerprint(const Recipe& recipe);
/// Of each ground, each ground's maps, each shape and each page of paint in a loaded recipe, with their settings.
[[nodiscard]] std::vector<ShardInput> digestInputs(const Recipe& recipe);

} // namespace grassbake
