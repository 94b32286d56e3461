#include "estimate.h"
#include "explain.h"
#include "recipe_settings.h"
#include "sector_pipeline.h"
#include "shard.h"
#include "tile_digests.h"
#include "warnings.h"

#include "bake/avoidance.h"
#include "bake/digests.h"

#include <fmt/core.h>

namespace grassbake {
namespace {

constexpr uint32_t kMaxShards = 100'000;

Recipe checked(Recipe recipe) {
    checkSettings(recipe);
    return recipe;
}

/// Adds a layer to `writer`, and to `report`. Calls `placed(share)` as each of `sectors` gets its place in the file.
void writeLayer(const LayerPlan& plan, const LayerIndex& index, std::span<const glm::ivec2> sectors, Writer& writer,
                ByteSink& sink, BakeReport& report, const std::function<void(double)>& placed) {
    writer.beginLayer(plan.info);
    report.layers.push_back(bakeSectors(plan, index, sectors, 1, [&](size_t number, const BakedColumns& baked) {
        const uint64_t offset = writer.place(baked.chunks.chunks());
        for (const Chunk& chunk : baked.chunks.chunks())
            report.blades += uint64_t{chunk.rootCount} * plan.info.tuftBlades;
        placed(static_cast<double>(number + 1) / static_cast<double>(sectors.size()));
        return [&, offset] { sink.write(offset, baked.chunks.bytes()); };
    }));
}

} // namespace

void BakeOptions::check() const {
    if (shardCount > kMaxShards || (shardCount > 0 && (shardIndex < 1 || shardIndex > shardCount)))
        throw Error("bad-setting", fmt::format("there is no shard {} of {}", shardIndex, shardCount),
                    fmt::format("Shards count from 1, and there can be up to {}.", kMaxShards));
}

struct Baker::State {
    State(const Recipe& source, const State* previous)
        : recipe(checked(source)), world(recipe, previous != nullptr ? &previous->world : nullptr),
          images(previous != nullptr ? &previous->images : nullptr), rootPlans(recipe.layers.size()) {
        const PlanContext context{world, images, rootPlans};
        for (size_t layer = 0; layer < recipe.layers.size(); ++layer)
            plans.push_back(std::make_unique<LayerPlan>(recipe, layer, context, previous ? previous->plans : plans));
        for (const LayerRecipe& layer : recipe.layers) {
            for (const Avoid& avoid : layer.avoid) {
                const size_t other = avoidedLayer(recipe, layer, avoid);
                if (!avoid.isOfRoots() || rootPlans[other])
                    continue;
                if (!rootRecipe)
                    rootRecipe = recipeForRoots(recipe);
                rootPlans[other] =
                    std::make_unique<LayerPlan>(*rootRecipe, other, context, previous ? previous->rootPlans : plans);
            }
        }
        images.forgetEarlier();
    }

    const Recipe recipe;
    std::optional<Recipe> rootRecipe;
    const World world;
    MadeImages images;
    std::vector<std::unique_ptr<LayerPlan>> plans;
    std::vector<std::unique_ptr<LayerPlan>> rootPlans;
};

Baker::Baker(const Recipe& recipe, const Baker* previous)
    : state_(std::make_unique<State>(recipe, previous != nullptr ? previous->state_.get() : nullptr)) {}

Baker::~Baker() = default;

const LayerInfo& Baker::layerInfo(size_t layer) const {
    return state_->plans.at(layer)->info;
}

BakeReport Baker::bake(ByteSink& sink, const BakeOptions& options) {
    options.check();
    const Budget budget = budgetOf(state_->recipe);
    if (const std::optional<uint64_t> freeBytes = sink.freeBytes())
        requireRoom(*freeBytes, options);
    BakeReport report;
    Writer writer(sink);
    std::vector<std::shared_ptr<const SectorIndex>> grounds(state_->plans.size()); // held only for layers still to come
    for (size_t layer = 0; layer < grounds.size(); ++layer) {
        const LayerPlan& plan = *state_->plans[layer];
        const LayerIndex index(plan, grounds[layer] ? std::move(grounds[layer]) : plan.indexGround());
        for (size_t later = layer + 1; later < grounds.size(); ++later)
            if (plan.sharesIndexWith(*state_->plans[later]))
                grounds[later] = index.sharedGround;
        writeLayer(plan, index, sectorsToBake(plan, index, options), writer, sink, report, [&](double done) {
            budget.check(report.blades, writer.size());
            if (options.progress)
                options.progress((static_cast<double>(report.layers.size()) + done) /
                                 static_cast<double>(state_->plans.size()));
        });
    }
    std::optional<Shard> shard;
    if (options.shardCount > 0) {
        shard = {options.shardIndex, options.shardCount, shardFingerprint(state_->recipe)};
        writer.setShardInputs(digestInputs(state_->recipe));
    }
    writer.finish(shard, budget);
    report.bytes = writer.size();
    if (!shard) // a shard has sections that the finished file will not
        budget.check(report.blades, report.bytes);
    return report;
}

uint64_t Baker::bakeTile(ByteSink& sink, glm::ivec2 cell, BakeReport& report) {
    Writer writer(sink);
    for (const auto& plan : state_->plans) {
        const LayerIndex& index = plan->keptIndex();
        writeLayer(*plan, index, sectorsOfTile(*plan, index, cell), writer, sink, report, [](double /*done*/) {});
    }
    writer.setTile({cell, *state_->recipe.tileSize});
    const uint64_t digest = digestOf(writer.finish());
    report.bytes = writer.size();
    return digest;
}

void Baker::requireRoom(uint64_t freeBytes, const BakeOptions& options) const {
    requireRoomFor(state_->plans, options, budgetOf(state_->recipe), freeBytes);
}

std::vector<uint64_t> Baker::digestGround(std::span<const glm::ivec2> cells) const {
    return digestGroundOfTiles(state_->recipe, state_->world, state_->plans, cells);
}

std::vector<uint64_t> Baker::digestBlockers(std::span<const glm::ivec2> cells) const {
    return digestBlockersOfTiles(state_->recipe, state_->world, cells);
}

BakeReport Baker::estimate(const BakeOptions& options) {
    options.check();
    BakeReport report;
    MemoryFile withoutChunks;
    Writer writer(withoutChunks);
    if (state_->recipe.tileSize)
        writer.setTile({.size = *state_->recipe.tileSize});
    for (const auto& plan : state_->plans) {
        writer.beginLayer(plan->info);
        report.layers.push_back(estimateLayer(*plan, options, report.bytes));
        report.blades += report.layers.back().blades;
    }
    writer.finish();
    report.bytes += writer.size();
    return report;
}

std::vector<Error> Baker::warnings() const {
    return findWarnings(state_->recipe, state_->world);
}

ChunkBatch Baker::bakeColumns(size_t layer, const Rect& area) {
    const LayerPlan& plan = *state_->plans.at(layer);
    const LayerIndex& index = plan.keptIndex();

    const Window wanted = latticeWindow(area, 0, plan.grid).cells(plan.grid.chunkBits);
    std::vector<Window> parts;
    for (const glm::ivec2 sector : index.ground.sectors())
        if (const Window part = wanted & Window::ofCell(sector, plan.sectorBits - plan.grid.chunkBits); !part.empty())
            parts.push_back(part);
    ChunkBatch chunks;
    bakeInOrder(
        plan, index, 1, parts.size(), [&](size_t number) { return parts[number]; },
        [&](size_t /*number*/, const BakedColumns& baked) {
            chunks.add(baked.chunks);
            return nullptr;
        });
    return chunks;
}

std::vector<RuleEffect> Baker::explain(size_t layer, glm::dvec3 point) {
    return explainPoint(*state_->plans.at(layer), point);
}

Budget budgetOf(const Recipe& recipe) {
    return {recipe.maxBlades.value_or(Budget::kUnlimited), recipe.maxBytes.value_or(Budget::kUnlimited)};
}

} // namespace grassbake
