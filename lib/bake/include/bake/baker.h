#pragma once

#include "bake/rules.h"

#include <grassbake/error.h>
#include <grassbake/writer.h>

#include <array>
#include <functional>

namespace grassbake {

struct LayerReport {
    std::string name;
    uint64_t blades = 0;
    uint64_t chunks = 0;
    std::array<uint64_t, kRuleNames.size()> removed{}; ///< blades, by Rule; close estimates
};

struct BakeReport {
    std::vector<LayerReport> layers;
    uint64_t blades = 0;
    uint64_t bytes = 0;
};

/// What one rule makes of a layer's density at some point.
struct RuleEffect {
    std::string key;    ///< in a recipe, such as "slope" or "near"
    std::string detail; ///< which of several it is, or what it found there, such as "river, 3.2 m". It may be empty.
    double factor = 1;
    double total = 1; ///< after it and those before. Paint adds and takes, so it is not always their product.
};

struct BakeOptions {
    uint32_t shardIndex = 1; ///< from 1
    uint32_t shardCount = 0; ///< 0 for a finished file
    /// Called from one thread at a time, with the share of the work that is done.
    std::function<void(double)> progress;

    /// Throws Error if there is no such shard.
    void check() const;
};

/// The first and the end of the things that a shard takes, when each is so much `work`, which is at least 1.
[[nodiscard]] std::pair<size_t, size_t> shareOf(std::vector<uint64_t> work, const BakeOptions& options);

/// A tile of a set is at most 2 to this power metres across.
constexpr int kLargestTileExponent = 16;

/// Scatters a recipe whose inputs are loaded, on TBB's threads. The bytes depend on the recipe alone.
/// Images are shared, not copied: paint one between calls, and the next call sees it.
class Baker {
public:
    /// Throws Error for settings that contradict each other, and for ground that cannot grow what is asked of it.
    /// What `previous` has worked out about ground, shapes and layers that the two recipes share is used again.
    explicit Baker(const Recipe& recipe, const Baker* previous = nullptr);
    ~Baker();
    Baker(const Baker&) = delete;
    Baker& operator=(const Baker&) = delete;

    /// Writes the whole file, holding only a few chunks at a time. Throws Error once it is past the recipe's budget,
    /// and before it starts if it is sure not to fit in the sink's free bytes.
    BakeReport bake(ByteSink& sink, const BakeOptions& options = {});

    /// Writes one tile of a recipe that has a `tileSize`, and returns its digestOf(). Budgets are not applied. Several
    /// threads may call this at once.
    uint64_t bakeTile(ByteSink& sink, glm::ivec2 cell, BakeReport& report);

    /// Throws Error if the bake is sure not to fit.
    void requireRoom(uint64_t freeBytes, const BakeOptions& options = {}) const;

    /// For each of some tiles, digests of what reaches it. With the same two, and the same digestOfSettings(), a tile
    /// has the same bytes.
    [[nodiscard]] std::vector<uint64_t> digestGround(std::span<const glm::ivec2> cells) const;
    [[nodiscard]] std::vector<uint64_t> digestBlockers(std::span<const glm::ivec2> cells) const;

    /// What bake() would report, within 2%, from a thinned scatter. Budgets are not applied.
    [[nodiscard]] BakeReport estimate(const BakeOptions& options = {});

    /// Settings that have no effect, or most likely not the one that was meant.
    [[nodiscard]] std::vector<Error> warnings() const;

    /// Every chunk of `layer` in the columns that `area` touches, exactly as bake() would write them.
    /// The first call for a layer indexes its ground; later ones cost only those columns. Several threads may call this
    /// at once.
    [[nodiscard]] ChunkBatch bakeColumns(size_t layer, const Rect& area);

    /// Why `layer` grows as it does on the ground nearest to `point`, straight above or below it: each rule in the
    /// order in which they apply. Empty if the layer has no ground there.
    [[nodiscard]] std::vector<RuleEffect> explain(size_t layer, glm::dvec3 point);

    [[nodiscard]] const LayerInfo& layerInfo(size_t layer) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// A `tileSide` to pin on a new layer, with which its density can rise fourfold or more and keep its blades.
[[nodiscard]] double roomyTileSide(const LayerRecipe& layer);

/// A `tileSide` for `layer` at another density: the one that it has or defaults to, for as long as that suits.
[[nodiscard]] double tileSideToKeep(const LayerRecipe& layer, double density);

/// In metres.
[[nodiscard]] double chunkSideOf(const LayerRecipe& layer, const Recipe& recipe);

[[nodiscard]] Budget budgetOf(const Recipe& recipe);

} // namespace grassbake
