#include "content_digests.h"
#include "tile_digests.h"

#include "bake/footprint.h"

namespace grassbake {
namespace {

/// For each tile, by its number, the sum of the digests of some things near it.
using Sums = std::map<size_t, uint64_t>;

/// Adds a group to `outer`. Which things belong together decides what is inside, so a group is not a plain sum.
void addGroup(const Sums& group, uint64_t settings, Sums& outer) {
    for (const auto& [tile, sum] : group)
        outer[tile] += Digest().add(sum, settings).value();
}

class ShapeDigester {
public:
    ShapeDigester(const Recipe& recipe, std::span<const glm::ivec2> cells)
        : tileSize_(*recipe.tileSize), tiles_(cells, tileSize_) {}

    /// Adds a part of the object in hand. A small one counts as a whole, which spares reading each of its instances.
    void addSurface(const Surfaces& surfaces, uint32_t index, double reach) {
        const Surface& surface = *surfaces[index];
        const Area footprint = fromAbove(surface.bounds);
        const Window cells = tiles_.cellsOf(footprint.widened(reach));
        if (cells.empty())
            return;
        if (glm::distance(footprint.min, footprint.max) < tileSize_ / 8) {
            add(cells, Digest().add(contents_.of(*surface.mesh), surface.toWorld, digestOf(surface.shells)).value(),
                wholeParts_);
            return;
        }
        anyGroup(surfaces, index, surface.footprint(), group_, [&] {
            for (const size_t at : group_.all()) {
                const Shell shell = surface.shells.empty() ? Shell() : surface.shells[group_.indices[at]];
                const auto [min, max] = group_.footprint(at);
                const Window reached = tiles_.cellsOf(Area{min, max}.widened(reach));
                if (!reached.empty())
                    triangles_[{shell.number, reached.min.x, reached.min.y, reached.max.x, reached.max.y}] +=
                        Digest().add(group_.triangle(at), shell.winding, surface.mesh->isLines).value();
            }
            return false;
        });
    }

    void endObject(Sums& shape) {
        Sums object = std::exchange(wholeParts_, {});
        Sums shell;
        for (auto each = triangles_.begin(); each != triangles_.end();) {
            const auto [number, left, top, right, bottom] = each->first;
            add({{left, top}, {right, bottom}}, each->second, shell);
            if (++each == triangles_.end() || each->first[0] != number)
                addGroup(std::exchange(shell, {}), 0, object);
        }
        triangles_.clear();
        addGroup(object, 0, shape);
    }

    /// Marks the tiles whose middles an outline encloses. With its sides near a tile, that decides the rest of it.
    void addInside(const ShapeSource& outline, Sums& shape) const {
        if (outline.outline.empty())
            return;
        const Mesh& sides = outline.scene->meshes.front();
        tiles_.forEachTile(tiles_.cellsOf(fromAbove(boundsOf(sides))), [&](size_t tile, glm::ivec2 cell) {
            const glm::dvec2 middle = (glm::dvec2(cell) + 0.5) * tileSize_;
            bool isInside = false;
            for (const glm::uvec3 side : sides.triangles) {
                const glm::dvec2 from = xz(sides.positions[side.x]) - middle;
                const glm::dvec2 to = xz(sides.positions[side.y]) - middle;
                isInside ^= (from.y > 0) != (to.y > 0) && (from.x * to.y - from.y * to.x > 0) == (to.y > 0);
            }
            if (isInside)
                ++shape[tile];
        });
    }

private:
    void add(const Window& cells, uint64_t digest, Sums& sums) const {
        tiles_.forEachTile(cells, [&](size_t tile, glm::ivec2 /*cell*/) { sums[tile] += digest; });
    }

    uint64_t digestOf(std::span<const Shell> shells) {
        const auto [known, isNew] = shells_.try_emplace(shells.data());
        if (isNew)
            for (const Shell& shell : shells)
                known->second = Digest().add(known->second, shell.number, shell.winding).value();
        return known->second;
    }

    TriangleGroup group_;
    double tileSize_;
    TileFinder tiles_;
    ContentDigests contents_;
    std::map<const Shell*, uint64_t> shells_;

    // Of the object in hand.
    Sums wholeParts_;
    std::map<std::array<int64_t, 5>, uint64_t> triangles_; ///< by shell, and the window of cells that they reach
};

} // namespace

std::vector<uint64_t> digestBlockersOfTiles(const Recipe& recipe, const World& world,
                                            std::span<const glm::ivec2> cells) {
    const Surfaces& surfaces = world.shapes();
    std::vector<double> reaches;
    forEachShapeRule(recipe, [&](const auto& settings, const LayerRecipe* /*layer*/) {
        reaches.push_back(reachOf(settings, recipe));
    });
    ShapeDigester digester(recipe, cells);
    std::vector<uint64_t> digests(cells.size());
    for (uint32_t index = 0; index < surfaces.size();) {
        const uint32_t owner = surfaces[index]->owner;
        const PlacedRule& rule = world.rules()[owner];
        const double reach = reaches[owner];
        Sums sums;
        for (; index < surfaces.size() && surfaces[index]->owner == owner; ++index) {
            digester.addSurface(surfaces, index, reach);
            if (index + 1 == surfaces.size() || surfaces[index + 1]->object != surfaces[index]->object)
                digester.endObject(sums);
        }
        digester.addInside(*rule.shape, sums);
        for (const auto& [tile, sum] : sums) // in order, since that of their factors changes the rounding
            digests[tile] =
                Digest().add(digests[tile], sum, digestOf(rule), uint64_t{rule.layer.value_or(SIZE_MAX)}).value();
    }
    return digests;
}

} // namespace grassbake
