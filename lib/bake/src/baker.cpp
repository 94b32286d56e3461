#include "column_baker.h"
#include "recipe_settings.h"
#include "shard.h"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace grassbake {
namespace {

constexpr uint32_t kMaxShards = 100'000;

/// Takes baked columns, one call at a time and in order. It may return work that uses them, to be done side by side.
using Consume = std::function<std::function<void()>(size_t number, const BakedColumns&)>;

/// Bakes `count` windows of columns side by side.
void bakeInOrder(const LayerPlan& plan, const LayerIndex& index, double thinning, size_t count,
                 const std::function<Window(size_t)>& columnsOf, const Consume& consume) {
    struct Task {
        size_t number = 0;
        BakedColumns baked;
        std::function<void()> rest;
    };
    std::vector<Task> ring(static_cast<size_t>(3 * tbb::this_task_arena::max_concurrency()));
    tbb::enumerable_thread_specific<ColumnBaker> bakers(std::cref(plan), std::cref(index), thinning);
    size_t next = 0;
    const auto start = [&](tbb::flow_control& flow) {
        if (next == count)
            flow.stop();
        Task* const task = &ring[next % ring.size()];
        task->number = next++;
        return task;
    };
    const auto stage = [](tbb::filter_mode mode, auto work) {
        return tbb::make_filter<Task*, Task*>(mode, [work](Task* task) {
            work(*task);
            return task;
        });
    };
    using enum tbb::filter_mode;
    tbb::parallel_pipeline(
        ring.size(),
        tbb::make_filter<void, Task*>(serial_in_order, start) &
            stage(parallel, [&](Task& task) { bakers.local().bake(columnsOf(task.number), task.baked); }) &
            stage(serial_in_order, [&](Task& task) { task.rest = consume(task.number, task.baked); }) &
            stage(parallel, [](Task& task) { task.rest ? task.rest() : void(); }) &
            tbb::make_filter<Task*, void>(serial_in_order, [](Task*) {})); // so that the ring's next slot is free
}

/// Bakes `blocks` of a layer, and reports what a bake without `thinning` would have made.
LayerReport bakeBlocks(const LayerPlan& plan, const LayerIndex& index, std::span<const glm::ivec2> blocks,
                       double thinning, const Consume& consume) {
    LayerReport report{.name = plan.info.name};
    uint64_t roots = 0;
    Removed removed{};
    bakeInOrder(
        plan, index, thinning, blocks.size(),
        [&](size_t number) { return Window::ofCell(blocks[number], plan.blockBits - plan.grid.chunkBits); },
        [&](size_t number, const BakedColumns& baked) {
            for (const Chunk& chunk : baked.chunks.chunks())
                roots += chunk.rootCount;
            report.chunks += baked.chunks.chunks().size();
            std::ranges::transform(removed, baked.removed, removed.begin(), std::plus());
            return consume(number, baked);
        });
    const auto toBlades = [&](double thinnedRoots) {
        return static_cast<uint64_t>(std::llround(thinnedRoots / thinning)) * plan.info.tuftBlades;
    };
    report.blades = toBlades(static_cast<double>(roots));
    std::ranges::transform(removed, report.removed.begin(), toBlades);
    return report;
}

/// Thins as far as leaves enough of the tile's points, and enough roots in all, to count within a fraction of 1%.
LayerReport estimateLayer(const LayerPlan& plan, const BakeOptions& options, uint64_t& bytes) {
    constexpr double kThinnest = 1.0 / 64;
    constexpr double kEnoughTilePoints = 1024;
    constexpr double kEnoughRoots = 40'000;
    constexpr uint64_t kDirectoryBytesPerChunk = sizeof(Chunk) + sizeof(uint32_t) + sizeof(TreeNode) * 2 / 5;
    const LayerIndex index(plan);
    const auto blocks = blocksOfShard(plan, index, options.shardIndex, options.shardCount);
    for (double thinning = std::clamp(kEnoughTilePoints / plan.grid.pointsPerTile, kThinnest, 1.0);;) {
        double roots = 0;
        uint64_t layerBytes = 0;
        LayerReport report =
            bakeBlocks(plan, index, blocks, thinning, [&](size_t /*number*/, const BakedColumns& baked) {
                for (const Chunk& chunk : baked.chunks.chunks()) {
                    roots += chunk.rootCount;
                    layerBytes +=
                        kDirectoryBytesPerChunk +
                        chunkBytes(static_cast<uint32_t>(std::llround(chunk.rootCount / thinning)), plan.info.hasColor);
                }
                return nullptr;
            });
        if (roots >= kEnoughRoots || thinning == 1) {
            bytes += layerBytes;
            return report;
        }
        thinning = std::min(thinning * 1.5 * kEnoughRoots / (roots + 1), 1.0);
    }
}

void checkShard(const BakeOptions& options) {
    if (options.shardCount > kMaxShards ||
        (options.shardCount > 0 && (options.shardIndex < 1 || options.shardIndex > options.shardCount)))
        throw Error("bad-setting", fmt::format("there is no shard {} of {}", options.shardIndex, options.shardCount),
                    fmt::format("Shards count from 1, and there can be up to {}.", kMaxShards));
}

Recipe checked(Recipe recipe) {
    checkSettings(recipe);
    return recipe;
}

} // namespace

struct Baker::State {
    explicit State(const Recipe& source) : recipe(checked(source)), world(recipe), keptIndices(recipe.layers.size()) {
        for (const LayerRecipe& layer : recipe.layers)
            plans.push_back(std::make_unique<LayerPlan>(recipe, layer, world));
    }

    const Recipe recipe;
    const World world;
    std::vector<std::unique_ptr<LayerPlan>> plans;
    std::vector<std::optional<LayerIndex>> keptIndices; ///< for bakeColumns()
};

Baker::Baker(const Recipe& recipe) : state_(std::make_unique<State>(recipe)) {}

Baker::~Baker() = default;

const LayerInfo& Baker::layerInfo(size_t layer) const {
    return state_->plans.at(layer)->info;
}

BakeReport Baker::bake(ByteSink& sink, const BakeOptions& options) {
    checkShard(options);
    BakeReport report;
    Writer writer(sink);
    for (const auto& plan : state_->plans) {
        writer.beginLayer(plan->info);
        const LayerIndex index(*plan);
        const auto blocks = blocksOfShard(*plan, index, options.shardIndex, options.shardCount);
        report.layers.push_back(bakeBlocks(*plan, index, blocks, 1, [&](size_t number, const BakedColumns& baked) {
            const uint64_t offset = writer.place(baked.chunks.chunks());
            for (const Chunk& chunk : baked.chunks.chunks())
                report.blades += uint64_t{chunk.rootCount} * plan->info.tuftBlades;
            checkBudget(state_->recipe, report.blades, writer.size());
            const double done = static_cast<double>(number + 1) / static_cast<double>(blocks.size());
            if (options.progress)
                options.progress((static_cast<double>(report.layers.size()) + done) /
                                 static_cast<double>(state_->plans.size()));
            return [&, offset] { sink.write(offset, baked.chunks.bytes()); };
        }));
    }
    std::optional<Shard> shard;
    if (options.shardCount > 0)
        shard = {options.shardIndex, options.shardCount, fingerprint(state_->recipe, state_->plans)};
    writer.finish(shard);
    report.bytes = writer.size();
    checkBudget(state_->recipe, report.blades, report.bytes);
    return report;
}

BakeReport Baker::estimate(const BakeOptions& options) {
    checkShard(options);
    BakeReport report;
    MemoryFile withoutChunks;
    Writer writer(withoutChunks);
    for (const auto& plan : state_->plans) {
        writer.beginLayer(plan->info);
        report.layers.push_back(estimateLayer(*plan, options, report.bytes));
        report.blades += report.layers.back().blades;
    }
    writer.finish();
    report.bytes += writer.size();
    return report;
}

ChunkBatch Baker::bakeColumns(size_t layer, const Rect& area) {
    const LayerPlan& plan = *state_->plans.at(layer);
    std::optional<LayerIndex>& index = state_->keptIndices[layer];
    if (!index)
        index.emplace(plan);

    const Window wanted = latticeWindow(area, 0, plan.grid).cells(plan.grid.chunkBits);
    std::vector<Window> parts;
    for (const glm::ivec2 block : index->ground.blocks())
        if (const Window part = wanted & Window::ofCell(block, plan.blockBits - plan.grid.chunkBits); !part.empty())
            parts.push_back(part);
    ChunkBatch chunks;
    bakeInOrder(
        plan, *index, 1, parts.size(), [&](size_t number) { return parts[number]; },
        [&](size_t /*number*/, const BakedColumns& baked) {
            chunks.add(baked.chunks);
            return nullptr;
        });
    return chunks;
}

void checkBudget(const Recipe& recipe, uint64_t blades, uint64_t bytes) {
    const auto check = [](uint64_t used, std::optional<uint64_t> budget, std::string_view unit) {
        if (budget && used > *budget)
            throw Error(std::string(kOverBudgetError),
                        fmt::format("the bake is over its budget of {} {}", fmt::group_digits(*budget), unit),
                        "Lower the density or raise the budget; --dry-run tells what the whole bake needs.");
    };
    check(blades, recipe.maxBlades, "blades");
    check(bytes, recipe.maxBytes, "bytes");
}

} // namespace grassbake
