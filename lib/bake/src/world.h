#pragma once

#include "gap_tree.h"
#include "ground_surfaces.h"
#include "shape_parts.h"
#include "shape_rule.h"

namespace grassbake {

/// One of a recipe's Blockers or Nears, with its triangles.
struct PlacedRule : ShapeRule {
    std::optional<size_t> layer;  ///< none for a blocker of the level
    std::vector<ShapeTree> trees; ///< one of meshes and one of lines, where it has any
};

/// Some of World::rules(), which follow each other.
struct RuleRange {
    uint32_t first = 0;
    uint32_t end = 0;
};

/// The recipe's meshes and heightmaps as surfaces, sorted into ground and shapes. It refers into the recipe.
class World {
public:
    /// Shares what it can with `previous`, which may be null.
    World(const Recipe& recipe, const World* previous);

    /// All that any layer may grow on.
    [[nodiscard]] const Surfaces& ground() const { return ground_->all(); }
    /// The ground that `layer` grows on, in the order of Recipe::ground. Throws if the level has none.
    [[nodiscard]] Surfaces groundFor(const LayerRecipe& layer) const;

    /// In the order of forEachShapeRule().
    [[nodiscard]] std::span<const PlacedRule> rules() const { return rules_; }
    /// A layer's own: its Nears, and then its Blockers.
    [[nodiscard]] RuleRange rulesOf(size_t layer) const;
    /// In the order of rules(). With only some of the ground, those far from it are left out.
    [[nodiscard]] const Surfaces& shapes() const { return shapes_; }

private:
    struct PartsOfFile {
        const ShapeParts* parts;
        const std::filesystem::path* file;
    };

    void addRule(const ShapeRule& rule, std::optional<size_t> layer, double reach, const World* previous);
    /// `source` is the rule's shape, or a Ground of which that names parts.
    [[nodiscard]] PartsOfFile partsOf(const auto& source, const NameFilter& names, const World* previous);
    /// Gives the last rule a tree of those parts that meet `wanted`: its lines, or all the others.
    void addTree(std::span<const PartsOfFile> sources, const Box<2, double>& wanted, bool isLines);

    const Recipe& recipe_;
    std::shared_ptr<const GroundSurfaces> ground_;
    std::vector<const Scene*> groundScenes_;
    std::multimap<const Scene*, std::shared_ptr<const ShapeParts>> parts_;
    std::vector<PlacedRule> rules_;
    Surfaces shapes_;
};

} // namespace grassbake
