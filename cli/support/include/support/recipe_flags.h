#pragma once

#include "bake/recipe.h"
#include "recipe/key_ranges.h"
#include "support/cli11.h"

namespace grassbake::cli {

/// Throws Error for a flag's value that is given and not in `range`. A flag with a key takes that key's range.
void requireWithin(std::string_view flag, std::optional<double> value, NumberRange range);

/// Whether an input is a .grass file or the folder of a tile set.
[[nodiscard]] bool isBakedPath(const std::string& path);

/// The inputs and flags that say where ground is. Each flag that is given overrides the recipe.
struct GroundFlags {
    std::vector<std::string> inputs; ///< meshes, heightmaps, or one recipe
    std::optional<std::string> up;
    std::optional<double> scale;
    std::optional<std::string> from;
    std::vector<double> size;
    std::optional<double> heightScale;
    std::optional<double> heightOffset;
    std::optional<double> noData;
    bool rawBigEndian = false;
    std::vector<std::string> blockers;

    /// Adds --up, --scale and the heightmap flags; the command adds its own options for `inputs` and `blockers`.
    void define(CLI::App& app);
    [[nodiscard]] bool namesRecipe() const;
    /// The recipe among the inputs, or one with a default layer on them. It is not loaded.
    [[nodiscard]] Recipe makeRecipe() const;
};

/// The flags that say what grows. Each that is given applies to every layer.
struct LayerFlags {
    std::vector<std::string> species; ///< these take the place of the layers
    std::optional<double> density;
    std::optional<std::string> visibility;
    std::optional<std::string> channel;
    bool repeat = false;
    std::optional<double> maxSlope;
    std::optional<uint64_t> seed;
    std::optional<uint32_t> tuftBlades;
    std::optional<double> chunkSize;
    std::optional<double> tileSide;

    void define(CLI::App& app);
    void applyTo(Recipe& recipe) const;
};

} // namespace grassbake::cli
