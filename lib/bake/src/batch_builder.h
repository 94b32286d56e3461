#pragma once

#include "layer_plan.h"

namespace grassbake {

/// Candidates that share a ground, a colour texture and a rough height.
struct Batch {
    const Surface* surface = nullptr; ///< that of one candidate; the others' have the same rules and colour sampler
    glm::i64vec3 origin{0};           ///< the lattice point that positions count from
    Candidates candidates; ///< with the attributes of the rules, and with tufts one more: how far they may spread
};

/// Turns the pattern's points on pieces of triangles into batches of candidates. One for each thread.
class BatchBuilder {
public:
    using Sink = std::function<void(Batch&)>;

    BatchBuilder(const LayerPlan& plan, Sink sink) : plan_(plan), sink_(std::move(sink)) {}

    /// Adds a candidate for each of `hits`, of which there is at least one.
    void add(const Surface& surface, const TriangleGroup& group, Pieces& pieces, const Hits& hits, glm::i64vec3 origin);
    /// Gives the sink what has been added.
    void flush();

private:
    [[nodiscard]] bool canJoin(const Surface& surface, glm::i64vec3 origin, size_t count) const;

    const LayerPlan& plan_;
    Sink sink_;
    Batch batch_;
    glm::i64vec2 period_{INT64_MAX}; ///< the last one seen
    float rankDither_ = 0;           ///< and its dither
};

} // namespace grassbake
