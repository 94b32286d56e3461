#pragma once

#include "layer_plan.h"

#include "base/per_thread.h"

#include <deque>
#include <mutex>

namespace grassbake {

class ColumnBaker;

/// A recipe for the plans that find roots to keep clear of. Its layers have the same roots as in a whole bake of
/// `recipe` at full density, as far outside the region as a clearing reaches. Its columns are small, so that threads
/// seldom wait for one.
[[nodiscard]] Recipe recipeForRoots(Recipe recipe);

/// Grows the layers whose roots keep clearings, a column at a time as they are asked for, and remembers the latest.
/// Threads share it.
class RootFinder {
public:
    explicit RootFinder(Plans rootPlans) : plans_(rootPlans) {}

    /// Replaces `roots` with the world X and Z of a layer's roots in `area`.
    void find(size_t layer, const Box<2, double>& area, std::vector<glm::dvec2>& roots);

private:
    using Key = std::tuple<size_t, int64_t, int64_t>; ///< a layer and its column
    struct Column {
        std::once_flag once;
        std::vector<glm::dvec2> roots;
    };

    [[nodiscard]] std::shared_ptr<Column> columnFor(const Key& key);
    [[nodiscard]] std::vector<glm::dvec2> grow(size_t layer, glm::i64vec2 column);

    Plans plans_;
    tbb::enumerable_thread_specific<std::map<size_t, std::shared_ptr<ColumnBaker>>> bakers_; ///< by layer
    std::mutex mutex_;
    std::map<Key, std::shared_ptr<Column>> columns_;
    std::deque<Key> oldestFirst_;
};

} // namespace grassbake
