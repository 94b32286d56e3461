#include "edit/changes.h"

#include <grassbake/color.h>

#include <fmt/core.h>

namespace grassbake::edit {
namespace {

/// Adds the roots of `chunk` that have the mark `wanted` to the current layer, with their colours if `colored`.
/// A `tint` takes the place of those, and keeps the direction in which they are combed.
void addMarked(Splicer& splicer, const Reader& file, const Layer& layer, const Chunk& chunk,
               std::span<const Mark> marks, Mark wanted, bool colored, std::optional<glm::vec3> tint = {}) {
    if (std::ranges::count(marks, wanted) == 0)
        return;
    ChunkData data;
    file.read(layer, chunk, data);
    ChunkData marked;
    for (size_t root = 0; root < marks.size(); ++root) {
        if (marks[root] != wanted)
            continue;
        marked.roots.push_back(data.roots[root]);
        if (colored)
            marked.colors.push_back(tint ? withBearing(packColor(*tint), bearingOf(data.colors[root]))
                                         : data.colors[root]);
    }
    ChunkBatch batch;
    batch.add(chunk.cell, marked.roots, marked.colors);
    splicer.add(batch, batch.chunks());
}

void addUnchanged(Splicer& splicer, const HeldBake& bake, const Layer& layer, const RootMarks& marks) {
    splicer.beginLayer(layer, layer.look);
    for (size_t index = 0; index < marks.size(); ++index) {
        const Chunk& chunk = layer.chunks[index];
        if (marks[index].empty())
            splicer.borrow(bake.source, {&chunk, 1});
        else
            addMarked(splicer, bake.reader, layer, chunk, marks[index], Mark::Unchanged, layer.hasColor);
    }
}

/// As a layer of their own, if there are any.
void addTinted(Splicer& splicer, const Reader& file, const Layer& layer, const RootMarks& marks, Mark wanted,
               glm::vec3 color) {
    if (std::ranges::none_of(marks, [&](const auto& chunk) { return std::ranges::count(chunk, wanted) > 0; }))
        return;
    LayerInfo info = layer;
    info.name = fmt::format("{}\n{}", info.name, static_cast<int>(wanted));
    info.hasColor = layer.hasColor && layer.look.comb > 0;
    info.look.rootColor = 0.4F * color;
    info.look.tipColor = info.look.dryColor = info.look.cutColor = color;
    splicer.beginLayer(info, info.look);
    for (size_t index = 0; index < marks.size(); ++index)
        addMarked(splicer, file, layer, layer.chunks[index], marks[index], wanted, info.hasColor, color);
}

} // namespace

Changes showChanges(const HeldBake& before, const HeldBake& after) {
    // This runs after every stroke, so it reads only the chunks that differ.
    const DiffReport report = diffGrass(before.reader, after.reader, {.marks = true, .verifies = false});
    const auto marksOf = [&](const Layer& layer) -> const std::array<RootMarks, 2>& {
        return std::ranges::find(report.layers, layer.name, &LayerDiff::name)->marks;
    };
    Splicer splicer;
    for (const Layer& layer : after.reader.layers()) {
        const RootMarks& marks = marksOf(layer)[1];
        addUnchanged(splicer, after, layer, marks);
        addTinted(splicer, after.reader, layer, marks, Mark::Added, kAddedColor);
        addTinted(splicer, after.reader, layer, marks, Mark::Changed, kChangedColor);
    }
    for (const Layer& layer : before.reader.layers())
        addTinted(splicer, before.reader, layer, marksOf(layer)[0], Mark::Removed, kRemovedColor);
    return {splicer.finish(), report.counts};
}

} // namespace grassbake::edit
