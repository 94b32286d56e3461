#include "root_finder.h"

#include "column_baker.h"

#include "bake/avoidance.h"

namespace grassbake {

Recipe recipeForRoots(Recipe recipe) {
    constexpr double kFinestColumnsAcross = 4;
    const double reach = widestClearing(recipe);
    double wantedSide = HUGE_VAL;
    double leastSide = 0;
    for (const LayerRecipe& layer : recipe.layers) {
        const Grid grid = chooseGrid(layer, recipe);
        wantedSide = std::min(wantedSide, std::ldexp(grid.step, grid.defaultChunkBits) * kFinestColumnsAcross);
        leastSide = std::max(leastSide, std::ldexp(grid.step, kFewestTileBits));
    }
    recipe.tileSize = std::min(std::max(wantedSide, leastSide), std::ldexp(1.0, kLargestTileExponent));
    recipe.densityScale = 1; // or a thinner bake would fill clearings that the full one has
    if (recipe.region)
        recipe.region = {recipe.region->min - reach, recipe.region->max + reach};
    if (recipe.portion)
        recipe.portion->area = {recipe.portion->area.min - reach, recipe.portion->area.max + reach};
    return recipe;
}

void RootFinder::find(size_t layer, const Box<2, double>& area, std::vector<glm::dvec2>& roots) {
    const Grid& grid = plans_[layer]->grid;
    const Window columns = latticeWindow({area.min, area.max}, grid.step, grid).cells(grid.chunkBits);
    roots.clear();
    for (int64_t z = columns.min.y; z <= columns.max.y; ++z) {
        for (int64_t x = columns.min.x; x <= columns.max.x; ++x) {
            const std::shared_ptr<Column> column = columnFor({layer, x, z});
            std::call_once(column->once, [&] { column->roots = grow(layer, {x, z}); });
            std::ranges::copy_if(column->roots, std::back_inserter(roots), [&](glm::dvec2 root) {
                return area.meets({root, root});
            });
        }
    }
}

std::shared_ptr<RootFinder::Column> RootFinder::columnFor(const Key& key) {
    constexpr size_t kMostColumns = 512;
    const std::scoped_lock lock(mutex_);
    if (const auto known = columns_.find(key); known != columns_.end())
        return known->second;
    if (oldestFirst_.size() == kMostColumns) {
        columns_.erase(oldestFirst_.front());
        oldestFirst_.pop_front();
    }
    oldestFirst_.push_back(key);
    return columns_[key] = std::make_shared<Column>();
}

std::vector<glm::dvec2> RootFinder::grow(size_t layer, glm::i64vec2 column) {
    const LayerPlan& plan = *plans_[layer];
    std::shared_ptr<ColumnBaker>& baker = bakers_.local()[layer];
    if (!baker)
        baker = std::make_shared<ColumnBaker>(plan, plan.keptIndex(), *this, 1);
    const glm::i64vec2 corner = Window::ofCell(column, plan.grid.chunkBits).min;
    std::vector<glm::dvec2> places;
    for (const PackedRoot root : baker->rootsOf(column))
        places.push_back(glm::dvec2(corner + glm::i64vec2(xz(glsl::rootPosition(root)))) * plan.grid.step);
    return places;
}

} // namespace grassbake
