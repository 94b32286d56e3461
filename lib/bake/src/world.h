#pragma once

#include "blocker_shapes.h"
#include "gap_tree.h"

namespace grassbake {

/// The recipe's meshes and heightmaps as surfaces, sorted into ground and blockers. It refers into the recipe.
class World {
public:
    /// Shares the BlockerShapes of `previous`, which may be null.
    World(const Recipe& recipe, const World* previous);

    /// All that any layer may grow on.
    [[nodiscard]] const Surfaces& ground() const { return ground_; }
    /// The ground that `layer` grows on, in the order of Recipe::ground. Throws if the level has none.
    [[nodiscard]] Surfaces groundFor(const LayerRecipe& layer) const;
    /// In the order of Recipe::blockers. With only some of the ground, those far from it are left out.
    [[nodiscard]] const Surfaces& blockers() const { return blockers_; }
    /// For each blocker that has any surface.
    [[nodiscard]] std::span<const BlockerTree> blockerTrees() const { return blockerTrees_; }

private:
    void addGround(uint32_t owner);
    void addBlocker(uint32_t owner, const World* previous);
    /// `source` is the Blocker, or a Ground of which it names parts.
    void addBlockerShapes(uint32_t owner, const auto& source, const World* previous);

    const Recipe& recipe_;
    std::vector<const Scene*> groundScenes_;
    std::vector<std::unique_ptr<HeightmapLayout>> heightmaps_;
    std::vector<std::shared_ptr<const BlockerShapes>> shapes_;
    Surfaces ground_;
    std::vector<size_t> groundInstances_; ///< for each of ground_, its index in its scene
    Surfaces blockers_;
    std::vector<BlockerTree> blockerTrees_;
};

} // namespace grassbake
