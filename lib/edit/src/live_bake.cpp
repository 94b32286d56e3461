#include "edit/live_bake.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace grassbake::edit {
namespace {

using Cell = glm::i64vec2;
using Cells = Box<2, int64_t>;

/// A block is baked at a time. Its 16 columns take a few milliseconds.
constexpr int64_t kBlockBits = 2;

Cell columnAt(glm::dvec2 place, double side) {
    return glm::floor(glm::clamp(place / side, double{INT32_MIN}, double{INT32_MAX}));
}

Cells columnsIn(const Area& area, double side) {
    return area.empty() ? Cells() : Cells{columnAt(area.min, side), columnAt(area.max, side)};
}

Area areaOf(const Cells& columns, double side) {
    return {glm::dvec2(columns.min) * side, glm::dvec2(columns.max + int64_t{1}) * side};
}

template <class Visit>
void forEachCell(const Cells& cells, const Visit& visit) {
    for (int64_t z = cells.min.y; z <= cells.max.y; ++z)
        for (int64_t x = cells.min.x; x <= cells.max.x; ++x)
            visit(Cell(x, z));
}

Cells blocksOf(const Cells& columns) {
    return {columns.min >> kBlockBits, columns.max >> kBlockBits};
}

bool holds(const auto& blocks, Cell column) {
    const auto block = blocks.find(column >> kBlockBits);
    return block != blocks.end() && block->second.meets({column, column});
}

/// Adds to `stale` those of `columns` that are among `ground`.
template <class Blocks>
void addWithin(const Blocks& ground, const Cells& columns, Blocks& stale) {
    const auto add = [&](const typename Blocks::value_type& block) {
        if (block.second.meets(columns))
            stale[block.first].include(block.second.within(columns));
    };
    if (columns.empty())
        return;
    if (squareMetresOf(areaOf(blocksOf(columns), 1)) > static_cast<double>(ground.size())) {
        std::ranges::for_each(ground, add);
        return;
    }
    forEachCell(blocksOf(columns), [&](Cell place) {
        if (const auto block = ground.find(place); block != ground.end())
            add(*block);
    });
}

/// Whether the chunks of one can be those of the other.
bool haveOneGrid(const LayerInfo& a, const LayerInfo& b) {
    return a.latticeExponent == b.latticeExponent && a.chunkBits == b.chunkBits && a.hasColor == b.hasColor &&
           a.tuftBlades == b.tuftBlades;
}

} // namespace

void LiveBake::follow(std::shared_ptr<Baker> baker, const Growth& growth, std::span<const Stale> stale) {
    baker_ = std::move(baker);
    margin_ = growth.margin;
    std::vector<LiveLayer> before = std::exchange(layers_, std::vector<LiveLayer>(stale.size()));
    for (size_t index = 0; index < layers_.size(); ++index) {
        LiveLayer& layer = layers_[index];
        layer.grown.info = baker_->layerInfo(index);
        for (const Area& area : growth.layers[index]) {
            const Cells columns = columnsIn(area, layer.grown.info.chunkSide());
            forEachCell(blocksOf(columns), [&](Cell block) {
                const Cell first = block * (int64_t{1} << kBlockBits);
                layer.ground[block].include(columns.within({first, first + ((int64_t{1} << kBlockBits) - 1)}));
            });
        }
        const auto nameOf = [](const LiveLayer& each) -> const std::string& { return each.grown.info.name; };
        if (const auto old = std::ranges::find(before, nameOf(layer), nameOf); old != before.end())
            keepWhatFits(*old, layer);
        else
            layer.stale = layer.ground;
    }
    markStale(stale);
    std::ranges::for_each(layers_, dropReplaced);
}

void LiveBake::keepWhatFits(LiveLayer& old, LiveLayer& layer) {
    layer.outgoing = std::move(old.outgoing);
    if (!haveOneGrid(old.grown.info, layer.grown.info)) {
        layer.outgoing.push_back({old.grown.info, std::move(old.grown.columns)});
        layer.stale = layer.ground;
        return;
    }
    layer.grown.columns = std::move(old.grown.columns);
    if (old.ground != layer.ground)
        std::erase_if(layer.grown.columns, [&](const auto& column) { return !holds(layer.ground, column.first); });
    for (const auto& [block, columns] : old.stale)
        addWithin(layer.ground, columns, layer.stale);
}

/// An outgoing column stays for as long as the one at its middle is stale.
void LiveBake::dropReplaced(LiveLayer& layer) {
    for (Grown& old : layer.outgoing) {
        std::erase_if(old.columns, [&](const Columns::value_type& column) {
            const glm::dvec2 middle = (glm::dvec2(column.first) + 0.5) * old.info.chunkSide();
            return !holds(layer.stale, columnAt(middle, layer.grown.info.chunkSide()));
        });
    }
    std::erase_if(layer.outgoing, [](const Grown& old) { return old.columns.empty(); });
}

void LiveBake::markStale(std::span<const Stale> stale) {
    hasFailed_ = false;
    for (size_t index = 0; index < layers_.size(); ++index) {
        LiveLayer& layer = layers_[index];
        if (stale[index].everywhere) {
            layer.stale = layer.ground;
            bakedBlocks_ = 0;
            continue;
        }
        for (const Area& area : stale[index].areas)
            addWithin(layer.ground, columnsIn(area.widened(margin_), layer.grown.info.chunkSide()), layer.stale);
    }
}

LiveBake::Columns LiveBake::bakeColumns(size_t layer, const Cells& columns) const {
    const LayerInfo& info = layers_[layer].grown.info;
    const Area area = areaOf(columns, info.chunkSide()).widened(-info.chunkSide() / 4);
    const ChunkBatch batch = baker_->bakeColumns(layer, {area.min, area.max});
    Columns baked;
    for (const Chunk& chunk : batch.chunks())
        baked[{chunk.cell.x, chunk.cell.z}].chunks.push_back(chunk);
    for (auto& [cell, column] : baked) { // each has bytes of its own, which go when it is replaced
        const uint64_t start = column.chunks.front().offset;
        const auto bytes = batch.bytes().subspan(start, chunkBytes(column.chunks, info.hasColor));
        column.bytes = std::make_shared<MemoryFile>(std::vector(bytes.begin(), bytes.end()));
        for (Chunk& chunk : column.chunks)
            chunk.offset -= start;
    }
    return baked;
}

void LiveBake::bakeUntil(std::chrono::steady_clock::time_point deadline, glm::dvec2 focus, uint64_t maxBytes) {
    struct Task {
        double distance;
        size_t layer;
        Cells columns;
        Columns baked;
    };
    std::vector<Task> tasks;
    for (size_t layer = 0; layer < layers_.size(); ++layer) {
        for (const auto& [block, columns] : layers_[layer].stale) {
            const Area area = areaOf(columns, layers_[layer].grown.info.chunkSide());
            tasks.push_back({glm::distance(focus, glm::clamp(focus, area.min, area.max)), layer, columns, {}});
        }
    }
    std::ranges::sort(tasks, {}, &Task::distance);

    hasFailed_ = true;
    uint64_t held = bytes();
    const auto atOnce = static_cast<size_t>(tbb::this_task_arena::max_concurrency()) * 2;
    for (std::span<Task> rest = tasks; !rest.empty();) {
        const std::span<Task> wave = rest.first(std::min(atOnce, rest.size()));
        tbb::parallel_for(size_t{0}, wave.size(),
                          [&](size_t task) { wave[task].baked = bakeColumns(wave[task].layer, wave[task].columns); });
        for (Task& task : wave) {
            LiveLayer& layer = layers_[task.layer];
            forEachCell(task.columns, [&](Cell column) {
                if (const auto old = layer.grown.columns.extract(column))
                    held -= old.mapped().bytes->size();
            });
            for (const auto& [cell, column] : task.baked)
                held += column.bytes->size();
            layer.grown.columns.merge(task.baked);
            layer.stale.erase(task.columns.min >> kBlockBits);
        }
        bakedBlocks_ += wave.size();
        rest = rest.subspan(wave.size());
        if (std::chrono::steady_clock::now() >= deadline || held > maxBytes)
            break;
    }
    hasFailed_ = false;
    bakedBlocks_ = isStale() ? bakedBlocks_ : 0;
    std::ranges::for_each(layers_, dropReplaced);
}

size_t LiveBake::staleBlocks() const {
    size_t count = 0;
    for (const LiveLayer& layer : layers_)
        count += layer.stale.size();
    return count;
}

double LiveBake::progress() const {
    return static_cast<double>(bakedBlocks_) / static_cast<double>(std::max<size_t>(bakedBlocks_ + staleBlocks(), 1));
}

uint64_t LiveBake::bytes() const {
    uint64_t sum = 0;
    for (const LiveLayer& layer : layers_)
        for (const auto& [cell, column] : layer.grown.columns)
            sum += column.bytes->size();
    return sum;
}

HeldBake LiveBake::splice(const IsShown& isShown) const {
    Splicer splicer;
    const auto addColumns = [&](const Grown& grown) {
        for (const auto& [cell, column] : grown.columns)
            splicer.borrow(column.bytes, column.chunks);
    };
    for (const LiveLayer& layer : layers_) {
        splicer.beginLayer(layer.grown.info, layer.grown.info.look);
        if (isShown(layer.grown.info.name))
            addColumns(layer.grown);
    }
    size_t count = layers_.size();
    for (const LiveLayer& layer : layers_) {
        for (const Grown& old : layer.outgoing) {
            if (!isShown(old.info.name) || count == kMaxLayers)
                continue;
            LayerInfo info = old.info;
            info.name += fmt::format("\n{}", count++); // no recipe's layer has a line break in its name
            splicer.beginLayer(info, info.look);
            addColumns(old);
        }
    }
    return splicer.finish();
}

} // namespace grassbake::edit
