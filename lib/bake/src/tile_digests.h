#pragma once

// For each of some tiles, a digest of the triangles, heights and texels that can change its roots. It does not depend
// on what else the recipe holds, nor on the order of things in a file. It covers a little more than the baker reads.

#include "layer_plan.h"

namespace grassbake {

[[nodiscard]] std::vector<uint64_t> digestGroundOfTiles(const Recipe& recipe, const World& world,
                                                        std::span<const std::unique_ptr<LayerPlan>> plans,
                                                        std::span<const glm::ivec2> cells);

[[nodiscard]] std::vector<uint64_t> digestBlockersOfTiles(const Recipe& recipe, const World& world,
                                                          std::span<const glm::ivec2> cells);

/// Finds tiles by place.
class TileFinder {
public:
    TileFinder(std::span<const glm::ivec2> cells, double size) : size_(size) {
        for (const glm::ivec2 cell : cells) {
            numbers_.try_emplace({cell.x, cell.y}, numbers_.size());
            all_.include(glm::i64vec2(cell));
        }
    }

    /// The cells that `area` meets, as far as any of the tiles lie.
    [[nodiscard]] Window cellsOf(const Box<2, double>& area) const {
        return area.empty() ? Window() : Window{floorToInt(area.min / size_), floorToInt(area.max / size_)} & all_;
    }

    /// Calls visit(number, cell) for each of the tiles among `cells`.
    template <class Visit>
    void forEachTile(const Window& cells, const Visit& visit) const {
        for (int64_t z = cells.min.y; z <= cells.max.y; ++z)
            for (int64_t x = cells.min.x; x <= cells.max.x; ++x)
                if (const auto found = numbers_.find({x, z}); found != numbers_.end())
                    visit(found->second, glm::ivec2(x, z));
    }

private:
    double size_;
    std::map<std::pair<int64_t, int64_t>, size_t> numbers_;
    Window all_;
};

} // namespace grassbake
