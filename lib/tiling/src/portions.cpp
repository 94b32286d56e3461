#include "tiling/portions.h"

#include <fmt/format.h>

#include <numeric>

namespace grassbake {
namespace {

Area around(std::span<const Area> areas) {
    Area all;
    for (const Area& area : areas)
        if (!area.empty())
            all.include(area);
    return all;
}

Error tooManyCells(const Survey& survey, double side, size_t most) {
    const Area all = around(survey.rootAreas());
    return {"too-many-tiles",
            fmt::format("{}: the ground is {:.0f} m by {:.0f} m, which makes over {} tiles of {} m",
                        toUtf8(survey.recipe().ground.front().file), all.max.x - all.min.x, all.max.y - all.min.y,
                        fmt::group_digits(most), side),
            "If the mesh is in centimetres, pass --scale 0.01. Otherwise raise --tile-size."};
}

bool isMostlyOneGround(std::span<const Area> areas) {
    std::vector<double> sizes(areas.size());
    std::ranges::transform(areas, sizes.begin(), squareMetresOf);
    return 2 * std::ranges::max(sizes) > std::accumulate(sizes.begin(), sizes.end(), 0.0) || around(areas).empty();
}

Recipe loadShardByArea(Survey& survey, const BakeOptions& options) {
    constexpr size_t kCellsPerShard = 8; // enough to share them evenly
    Cells grid(survey, 0x1p31, SIZE_MAX);
    while (grid.cells.size() < kCellsPerShard * options.shardCount && grid.side > 1)
        grid = Cells(survey, grid.side / 2, SIZE_MAX);
    const auto [first, end] = shareOf(grid.work, options);
    CellRun run{grid.side};
    if (options.shardIndex > 1)
        run.first = first < grid.cells.size() ? glm::i64vec2(grid.cells[first]) : run.end;
    if (end < grid.cells.size())
        run.end = grid.cells[end];

    // A sparse layer's column may be larger than a cell, and goes with its lowest corner.
    std::set<double> sides;
    for (const LayerRecipe& layer : survey.recipe().layers)
        sides.insert(std::max(grid.side, chunkSideOf(layer, survey.recipe())));
    Inputs inputs;
    Area area;
    for (const glm::ivec2 cell : grid.cells) {
        const Area square = squareOf(cell, grid.side);
        if (std::ranges::any_of(sides, [&](double side) { return run.holds(glm::floor(square.min / side) * side); })) {
            inputs.include(survey.inputsFor(square));
            area.include(square);
        }
    }
    Recipe recipe = survey.load(inputs, area.empty() ? Area{{}, {}} : area);
    recipe.portion->run = run;
    return recipe;
}

} // namespace

Cells::Cells(const Survey& survey, double cellSide, size_t most) : side(cellSide) {
    constexpr double kFullCell = 1000;
    std::map<glm::ivec2, uint64_t, decltype(&columnPrecedes)> found(columnPrecedes);
    for (const Area& area : survey.rootAreas()) {
        const Area range{glm::floor(area.min / side),
                         glm::max(glm::ceil(area.max / side) - 1.0, glm::floor(area.min / side))};
        if (area.empty())
            continue;
        if (squareMetresOf({range.min, range.max + 1.0}) > static_cast<double>(most))
            throw tooManyCells(survey, side, most);
        for (auto z = static_cast<int>(range.min.y); z <= range.max.y; ++z)
            for (auto x = static_cast<int>(range.min.x); x <= range.max.x; ++x)
                found[{x, z}] += static_cast<uint64_t>(
                    std::ceil(squareMetresOf(area.within(squareOf({x, z}, side))) / (side * side) * kFullCell));
        if (found.size() > most)
            throw tooManyCells(survey, side, most);
    }
    if (found.empty())
        found[{0, 0}] = 0;
    for (const auto& [cell, covered] : found) {
        cells.push_back(cell);
        work.push_back(std::max<uint64_t>(covered, 1));
    }
}

Recipe loadShare(Survey& survey, const BakeOptions& options) {
    options.check();
    if (options.shardCount > 1 && !isMostlyOneGround(survey.rootAreas()))
        return loadShardByArea(survey, options);

    const Rect region = survey.recipe().region.value_or(Rect{glm::dvec2(-HUGE_VAL), glm::dvec2(HUGE_VAL)});
    return survey.load(survey.inputsFor({region.min, region.max}), {region.min, region.max});
}

} // namespace grassbake
