#include "diff/diff.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

namespace grassbake {
namespace {

/// The blades of each layer, if the two tiles are equal.
std::optional<std::vector<uint64_t>> bladesIfEqual(const Reader& before, const Reader& after) {
    const auto isEqual = [](const Layer& a, const Layer& b) { return sameLayerInfo(a, b) && a.chunks == b.chunks; };
    if (!std::ranges::equal(before.layers(), after.layers(), isEqual))
        return std::nullopt;
    std::vector<uint64_t> blades(before.layers().size());
    std::ranges::transform(before.layers(), blades.begin(), &Layer::bladeCount);
    return blades;
}

DiffReport diffJoined(const TileSet& before, const TileSet& after, const DiffOptions& options) {
    std::array<std::optional<Reader>, 2> files;
    tbb::parallel_invoke([&] { files[0].emplace(before.joined()); }, [&] { files[1].emplace(after.joined()); });
    return diffGrass(files[0].value(), files[1].value(), options);
}

} // namespace

DiffReport diffSets(const TileSet& before, const TileSet& after, DiffOptions options) {
    if (options.map || options.marks) { // these show the unchanged grass too
        options.verifies = false;
        return diffJoined(before, after, options);
    }
    std::vector<glm::ivec2> shared;
    std::ranges::set_intersection(before.cells(), after.cells(), std::back_inserter(shared), columnPrecedes);
    std::vector<std::optional<std::vector<uint64_t>>> blades(shared.size());
    tbb::parallel_for(size_t{0}, shared.size(), [&](size_t index) {
        blades[index] = bladesIfEqual(before.open(shared[index]), after.open(shared[index]));
    });
    std::vector<glm::ivec2> equal;
    for (size_t index = 0; index < shared.size(); ++index)
        if (blades[index])
            equal.push_back(shared[index]);
    const auto rest = [&](const TileSet& set) {
        std::vector<glm::ivec2> cells;
        std::ranges::set_difference(set.cells(), equal, std::back_inserter(cells), columnPrecedes);
        return set.only(std::move(cells));
    };

    DiffReport report = diffJoined(rest(before), rest(after), options);
    for (const std::optional<std::vector<uint64_t>>& tile : blades) {
        for (size_t index = 0; tile && index < tile->size(); ++index) { // the sets then have the same layers
            LayerDiff& layer = report.layers[index];
            layer.bladesBefore = layer.bladesBefore.value_or(0) + (*tile)[index];
            layer.bladesAfter = layer.bladesAfter.value_or(0) + (*tile)[index];
            report.bladesBefore += (*tile)[index];
            report.bladesAfter += (*tile)[index];
        }
    }
    return report;
}

} // namespace grassbake
