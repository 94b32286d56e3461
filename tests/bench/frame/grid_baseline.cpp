#include "baseline.h"

#include <grid.comp.h>
#include <grid.vert.h>

namespace grassbake::bench {
namespace {

constexpr float kCellSide = 10;

Cells gridOf(const Field& field) {
    const glm::uvec3 counts((field.bounds.max - field.bounds.min) / double{kCellSide} + 1.0);
    return {field, {counts.x, 1, counts.z}, glm::vec3(kCellSide)};
}

std::vector<glm::vec3> positionsByCell(const Field& field, const Cells& cells) {
    std::vector<glm::vec3> positions(cells.indices.size());
    std::ranges::transform(cells.indices, positions.begin(),
                           [&](uint32_t index) { return field.roots[index].position; });
    return positions;
}

} // namespace

GridBaseline::GridBaseline(const Device& device, Preview& preview, const Field& field)
    : GridBaseline(device, preview, field, gridOf(field)) {}

GridBaseline::GridBaseline(const Device& device, Preview& preview, const Field& field, Cells cells)
    : Baseline(device, preview, field,
               {spirv_grid_comp, spirv_grid_vert, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, {0, 1, 0, 0}, sizeof(uint32_t)},
               std::as_bytes(std::span<const glm::vec3>(positionsByCell(field, cells)))),
      cells_(std::move(cells)) {}

void GridBaseline::prepare(const Pass& pass) {
    const Sight sight(pass.frame);
    beginCull(pass);
    size_t runStart = 0;
    uint32_t room = capacity_;
    for (size_t cell = 0; cell <= cells_.boxes.size(); ++cell) {
        if (cell < cells_.boxes.size() && sight.sees(cells_.boxes[cell]))
            continue;
        const uint32_t count = cells_.starts[cell] - cells_.starts[runStart];
        if (count > room)
            throw Error("usage", "the grid's visible cells do not fit this device's buffers", "Bake a smaller scene.");
        dispatch(pass, cells_.starts[runStart], count);
        room -= count;
        runStart = cell + 1;
    }
    endCull(pass);
}

} // namespace grassbake::bench
