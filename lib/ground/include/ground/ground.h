#pragma once

// The ground to show under grass: a recipe's own, or terrain guessed from the roots.

#include "bake/recipe.h"

#include <grassbake/reader.h>

namespace grassbake {

/// A scene to draw under the grass.
struct GroundPart {
    std::shared_ptr<const Scene> scene; ///< null for no ground
    std::vector<Image> textures;        ///< none, or the decoded base colour of each material, empty where it has none
    /// Only drawn: nothing picks it, stands on it or frames it. Its textures' alpha cuts it out. Null for none.
    std::shared_ptr<const GroundPart> scenery;
    /// Those that were read for all this, or looked for, beyond the recipe's inputFiles().
    std::vector<std::filesystem::path> files;
};

/// A loaded recipe's ground, blockers and scenery. Scenery or a texture that cannot be read is left out, with a line in
/// `warnings`. Its scene is the levelScene() of shownOf(recipe), less the blockers beside a portion's ground.
[[nodiscard]] GroundPart groundOf(const Recipe& recipe, std::vector<std::string>& warnings);

/// The recipe without what a preview leaves out of its ground: blockers that are scenery too, and a portion's
/// neighbours. Those become meshes with no parts, so that every ground keeps its index.
[[nodiscard]] Recipe shownOf(Recipe recipe);

/// Lays each heightmap's colour image over it as a map would lie, in a levelScene() whose `textures` are groundOf()'s.
void layHeightmapColors(const Recipe& recipe, std::span<const Image> textures, Scene& level);

/// Terrain that passes through the roots within `window`, for grass whose own ground is not at hand.
/// It has no scene if they do not lie on terrain: on walls, on ceilings, or on one floor above another.
[[nodiscard]] GroundPart standInGround(std::span<const Reader> files, const WorldBox& window);

} // namespace grassbake
