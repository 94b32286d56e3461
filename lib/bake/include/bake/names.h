#pragma once

#include "bake/recipe.h"
#include "base/text.h"

#include <span>

namespace grassbake {

/// The one of `names` that was most likely meant by `typed`, if any is a near miss: a few slips of the finger away, or
/// the same but for a missing or an added part.
[[nodiscard]] std::optional<std::string> nearestName(std::string_view typed, std::span<const std::string> names);

/// `Did you mean "NAME"? ` for the nearest name, or else nothing.
[[nodiscard]] std::string didYouMean(std::string_view typed, std::span<const std::string> names);

/// Why an engine would not draw each node's meshes, from what the file says and from the nodes' names.
[[nodiscard]] std::vector<Undrawn> undrawnNodes(const Scene& scene);

struct NodeLod {
    uint32_t family = Node::kNoParent; ///< the same for all the LODs of one thing, and this for what has none
    uint32_t number = 0;               ///< more for coarser ones
};

/// Each node's LOD, from the same two sources.
[[nodiscard]] std::vector<NodeLod> lodsOfNodes(const Scene& scene);

/// For messages, such as "collision copy".
[[nodiscard]] std::string_view reasonText(Undrawn reason);

/// Whether `filter` picks each of the scene's instances. Of all that a pattern in `include` matches, it picks those
/// that come first in the order of Undrawn: the drawn ones, if it matches any. An empty `include` is the pattern *.
[[nodiscard]] std::vector<bool> pickInstances(const Scene& scene, const NameFilter& filter);

/// The instances of each LOD, finest first.
using LodInstances = std::vector<std::vector<Instance>>;

/// The instances of pickInstances(), and the lower LODs that stand in for them. Of more LODs than a plant holds, it
/// takes the first, the middle and the last.
[[nodiscard]] LodInstances pickLods(const Scene& scene, const NameFilter& filter);

/// The same, for each part that has LODs of its own. A part that lacks one repeats its finer one.
[[nodiscard]] std::vector<LodInstances> pickLodsByPart(const Scene& scene, const NameFilter& filter);
[[nodiscard]] LodInstances joinParts(std::span<const LodInstances> parts);

/// Whether the names of a loaded ground mesh and of a layer pick each instance. A layer's `include` can bring back an
/// undrawn part for that layer alone, but no part that the ground's names rule out.
[[nodiscard]] std::vector<bool> pickForLayer(const Ground& ground, const LayerRecipe& layer);

/// Whether each instance of a ground scene is one that a blocker names.
[[nodiscard]] std::vector<bool> pickBlockers(const Scene& ground, std::span<const Blocker> blockers);
/// The instances of a ground's scene that any Blocker or Near names, the layers' too.
[[nodiscard]] std::vector<bool> pickShapes(const Scene& ground, const Recipe& recipe);
/// `picks` without the instances of lines.
[[nodiscard]] std::vector<bool> onlySurfaces(const Scene& scene, std::vector<bool> picks);

/// Whether each instance of a loaded ground mesh can grow grass: its names or a layer's pick it, and no blocker's do.
[[nodiscard]] std::vector<bool> pickGrowers(const Ground& ground, const Recipe& recipe);

/// A part that neither grows nor blocks grass, only because an engine would not draw it.
struct LeftOut {
    std::filesystem::path file;
    std::string name; ///< for `include`; empty if the part has none
    Undrawn reason = Undrawn::No;

    bool operator==(const LeftOut&) const = default;
};

/// Of a loaded recipe's ground and then its blockers, in the files' order, without repeats. A node stands for those
/// below it.
[[nodiscard]] std::vector<LeftOut> leftOutOf(const Recipe& recipe);

/// The patterns that must match something, since otherwise they are most likely a slip. An exclusion with a wildcard
/// need not: one recipe can then serve exports with and without, say, collision copies.
[[nodiscard]] std::vector<std::string> requiredNames(const NameFilter& filter);
/// Whether each pattern matches anything.
[[nodiscard]] std::vector<bool> namesFoundIn(const Scene& scene, std::span<const std::string> patterns);

/// Throws if one of requiredNames() matches nothing in `scenes`.
void requireNamesExist(const NameFilter& filter, std::span<const Scene* const> scenes,
                       const std::filesystem::path& file);

} // namespace grassbake
