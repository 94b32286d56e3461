#include "layer_comparison.h"

#include "base/per_thread.h"

#include <grassbake/blade.h>

#include <fmt/core.h>
#include <tbb/parallel_for.h>

namespace grassbake::diffing {
namespace {

/// A square of world X and Z whose side is a power of two.
struct Square {
    glm::dvec2 corner;
    double side;

    /// Quarters count in the order of a file's columns.
    [[nodiscard]] Square quarter(size_t index) const {
        return {corner + glm::dvec2(index & 1, index >> 1) * (side / 2), side / 2};
    }
    [[nodiscard]] size_t quarterAt(double x, double z) const {
        return (x >= corner.x + side / 2 ? 1U : 0U) + (z >= corner.y + side / 2 ? 2U : 0U);
    }
    [[nodiscard]] bool isNearEdge(const Root& root, double reach) const {
        const glm::dvec2 inside = glm::dvec2(root.x, root.z) - corner;
        return std::min(inside.x, inside.y) < reach || std::max(inside.x, inside.y) >= side - reach;
    }
};

/// What the two layers have in a square: chunks while the square is larger than a layer's columns, and roots below.
struct Contents {
    Both<std::span<const Chunk>> chunks;
    Both<Roots> roots;
};

/// Descends both layers as one quadtree. Roots pair up in the smallest square that holds a column of each layer. With
/// a reach, those left near a square's edge pass up to its parent, where they meet the neighbours'.
class LayerComparison {
public:
    LayerComparison(Both<const Reader*> files, Both<const Layer*> layers, const DiffOptions& options, MapTally* map,
                    Both<RootMarks>* marks)
        : files_(files), layers_(layers), tolerance_(options.tolerance), ignoresLook_(options.ignoresLook), map_(map),
          marks_(marks) {
        const Layer& before = *layers[0];
        const Layer& after = *layers[1];
        bounds_ = before.worldBounds();
        bounds_.include(after.worldBounds());

        // On different lattices a root rounds to different points, and a blade's random shape depends on its point.
        const bool sameLattice = before.latticeExponent == after.latticeExponent;
        if (!sameLattice || tolerance_ >= before.latticeStep())
            reach_ = std::max({tolerance_, before.latticeStep(), after.latticeStep()});
        const bool looksAlike = growAlike(before, after) && before.salt == after.salt &&
                                before.hasColor == after.hasColor && before.tuftBlades == after.tuftBlades &&
                                (sameLattice || tolerance_ > 0);
        const uint32_t shared = std::min(before.tuftBlades, after.tuftBlades);
        unlikePair_ = {.added = after.tuftBlades - shared, .removed = before.tuftBlades - shared, .changed = shared};
        alikePair_ = unlikePair_;
        if (looksAlike || ignoresLook_)
            alikePair_.changed = 0;
        skipsEqualChunks_ = alikePair_.total() == 0 && sameLattice && before.chunkBits == after.chunkBits;
        if (marks != nullptr)
            *marks = {RootMarks(before.chunks.size()), RootMarks(after.chunks.size())};
    }

    std::vector<ChangedRegion> run() && {
        if (bounds_.empty())
            return {};
        if (reach_ > 0 && std::min(rootsWithinReach(0), rootsWithinReach(1)) > kMaxRootsWithinReach)
            throw tooManyWithinReach();
        const glm::dvec3 furthest = glm::max(-bounds_.min, bounds_.max);
        double half = std::max(layers_[0]->chunkSide(), layers_[1]->chunkSide());
        while (half <= std::max(furthest.x, furthest.z))
            half *= 2;
        const Both<Roots> unpaired =
            compare({glm::dvec2(-half), 2 * half}, {.chunks = {layers_[0]->chunks, layers_[1]->chunks}});
        for (size_t side = 0; side < 2; ++side)
            for (const Root& root : unpaired[side])
                recordUnpaired(workers_.local(), side, root);

        RegionTally total(bounds_);
        for (const Worker& worker : workers_)
            total.add(worker.tally);
        return std::move(total).regions();
    }

private:
    struct Worker {
        RegionTally tally;
        Matcher matcher;
        ChunkData data;
    };

    /// Estimates a root's neighbours in one side's most crowded column, taking each chunk's roots as spread evenly
    /// over the largest face of their box.
    [[nodiscard]] double rootsWithinReach(size_t side) const {
        const Layer& layer = *layers_[side];
        double most = 0;
        double inColumn = 0;
        glm::ivec2 column(0);
        for (const Chunk& chunk : layer.chunks) {
            if (const glm::ivec2 own(chunk.cell.x, chunk.cell.z); std::exchange(column, own) != own)
                inColumn = 0;
            const glm::dvec3 sides = (glm::dvec3(chunk.max - chunk.min) + 1.0) * layer.latticeStep();
            const glm::dvec3 shares = glm::min(2 * reach_ / sides, 1.0);
            if (!isSkipped(chunk, layers_[1 - side]->chunks))
                inColumn += chunk.rootCount * std::min({shares.x * shares.z, shares.x * shares.y, shares.y * shares.z});
            most = std::max(most, inColumn);
        }
        return most;
    }

    [[nodiscard]] Error tooManyWithinReach() const {
        return {"tolerance-too-large",
                fmt::format("{}: over {} roots of layer \"{}\" lie within {} m of each other",
                            files_[1]->source().name(), kMaxRootsWithinReach, layers_[1]->name, reach_),
                "Give a --tolerance below the spacing of the blades."};
    }

    /// Returns the roots that may yet find a partner outside `square`.
    Both<Roots> compare(const Square& square, Contents contents) {
        if (skipsEqualChunks_ && std::ranges::equal(contents.chunks[0], contents.chunks[1], sameChunk))
            return {};
        const auto isColumn = [&](size_t side) {
            return contents.chunks[side].empty() || square.side == layers_[side]->chunkSide();
        };
        if (isColumn(0) && isColumn(1)) {
            Worker& worker = workers_.local();
            for (size_t side = 0; side < 2; ++side) {
                worker.matcher.roots[side] = contents.roots[side];
                load(side, contents, worker.data, worker.matcher.roots[side]);
            }
            worker.matcher.matchInPlace();
            return settle(square, worker);
        }
        for (size_t side = 0; side < 2; ++side) {
            if (isColumn(side)) {
                load(side, contents, workers_.local().data, contents.roots[side]);
                contents.chunks[side] = {};
            }
        }
        std::array<Contents, 4> quarters = split(square, std::move(contents));
        std::array<Both<Roots>, 4> unpaired;
        tbb::parallel_for(size_t{0}, quarters.size(), [&](size_t index) {
            unpaired[index] = compare(square.quarter(index), std::move(quarters[index]));
        });
        Worker& worker = workers_.local();
        for (size_t side = 0; side < 2; ++side) {
            Roots& roots = worker.matcher.roots[side];
            roots.clear();
            for (const Both<Roots>& quarter : unpaired)
                roots.insert(roots.end(), quarter[side].begin(), quarter[side].end());
        }
        return settle(square, worker);
    }

    static bool sameChunk(const Chunk& a, const Chunk& b) { return a.cell == b.cell && a.checksum == b.checksum; }

    [[nodiscard]] bool isSkipped(const Chunk& chunk, std::span<const Chunk> others) const {
        const auto other = std::ranges::lower_bound(others, chunk.cell, chunkPrecedes, &Chunk::cell);
        return skipsEqualChunks_ && other != others.end() && sameChunk(chunk, *other);
    }

    [[nodiscard]] std::array<Contents, 4> split(const Square& square, Contents contents) const {
        std::array<Contents, 4> quarters;
        for (size_t side = 0; side < 2; ++side) {
            const double chunkSide = layers_[side]->chunkSide();
            std::span<const Chunk> rest = contents.chunks[side];
            for (size_t index = 0; index < quarters.size(); ++index) {
                const auto end = std::ranges::partition_point(rest, [&](const Chunk& chunk) {
                    return square.quarterAt(chunk.cell.x * chunkSide, chunk.cell.z * chunkSide) <= index;
                });
                quarters[index].chunks[side] = {rest.begin(), end};
                rest = {end, rest.end()};
            }
            for (const Root& root : std::exchange(contents.roots[side], {}))
                quarters[square.quarterAt(root.x, root.z)].roots[side].push_back(root);
        }
        return quarters;
    }

    /// Appends the roots of one side's column, skipping chunks that the other side has too.
    void load(size_t side, const Contents& contents, ChunkData& data, Roots& roots) const {
        const Layer& layer = *layers_[side];
        const PackedRoot shapeBits =
            packRoot({.normal = {127, 127},
                      .size = ignoresLook_ ? 0 : glsl::kRootFullSize,
                      .spread = layer.tuftBlades > 1 && !ignoresLook_ ? glsl::kRootFullSpread : 0});
        for (const Chunk& chunk : contents.chunks[side]) {
            if (isSkipped(chunk, contents.chunks[1 - side]))
                continue;
            files_[side]->read(layer, chunk, data);
            if (marks_ != nullptr)
                marksOf(side, chunk)
                    .assign(chunk.rootCount, side == 1 && alikePair_.total() > 0 ? Mark::Changed : Mark::Unchanged);
            const BladeDecoder decoder(layer, chunk);
            for (uint32_t index = 0; index < data.roots.size(); ++index) {
                const glm::dvec3 place = decoder.position(data.roots[index]);
                roots.push_back({place.x, place.z, place.y, data.roots[index] & shapeBits,
                                 layer.hasColor && !ignoresLook_ ? data.colors[index] : 0, index});
            }
        }
    }

    /// Pairs the worker's roots within reach and records every result that is final.
    Both<Roots> settle(const Square& square, Worker& worker) {
        if (reach_ > 0 && !worker.matcher.matchNearby(reach_))
            throw tooManyWithinReach();
        if (alikePair_.total() > 0)
            for (const glm::dvec2 place : worker.matcher.alikePairs)
                record(worker, place, alikePair_);
        for (const auto& [place, root] : worker.matcher.unlikePairs) {
            record(worker, place, unlikePair_);
            mark(1, root, Mark::Changed);
        }
        worker.matcher.alikePairs.clear();
        worker.matcher.unlikePairs.clear();

        Both<Roots> undecided;
        for (size_t side = 0; side < 2; ++side) {
            const bool mayPair = reach_ > 0 && !layers_[1 - side]->chunks.empty();
            for (const Root& root : worker.matcher.roots[side]) {
                if (mayPair && square.isNearEdge(root, reach_))
                    undecided[side].push_back(root);
                else
                    recordUnpaired(worker, side, root);
            }
        }
        return undecided;
    }

    void recordUnpaired(Worker& worker, size_t side, const Root& root) const {
        const uint32_t blades = layers_[side]->tuftBlades;
        record(worker, {root.x, root.z}, side == 0 ? ChangeCounts{.removed = blades} : ChangeCounts{.added = blades});
        mark(side, root, side == 0 ? Mark::Removed : Mark::Added);
    }

    [[nodiscard]] std::vector<Mark>& marksOf(size_t side, const Chunk& chunk) const {
        return (*marks_)[side][static_cast<size_t>(&chunk - layers_[side]->chunks.data())];
    }

    void mark(size_t side, const Root& root, Mark kind) const {
        if (marks_ == nullptr)
            return;
        const Layer& layer = *layers_[side];
        const glm::ivec3 cell(glm::floor(glm::dvec3(root.x, root.y, root.z) / layer.chunkSide()));
        const auto chunk = std::ranges::lower_bound(layer.chunks, cell, chunkPrecedes, &Chunk::cell);
        // In a file that was not validated, a root may lie outside its chunk.
        if (chunk != layer.chunks.end() && chunk->cell == cell && root.index < marksOf(side, *chunk).size())
            marksOf(side, *chunk)[root.index] = kind;
    }

    void record(Worker& worker, glm::dvec2 place, const ChangeCounts& counts) const {
        worker.tally.add(place, counts);
        if (map_ != nullptr)
            map_->add(place, counts);
    }

    Both<const Reader*> files_;
    Both<const Layer*> layers_;
    double tolerance_;
    bool ignoresLook_;
    MapTally* map_;
    Both<RootMarks>* marks_;
    WorldBox bounds_;
    double reach_ = 0; ///< how far apart in X and Z two roots may be and have the same place
    ChangeCounts alikePair_;
    ChangeCounts unlikePair_;
    bool skipsEqualChunks_ = false;
    tbb::enumerable_thread_specific<Worker> workers_{[this] {
        return Worker{RegionTally(bounds_), Matcher(tolerance_)};
    }};
};

} // namespace

std::vector<ChangedRegion> compareLayers(Both<const Reader*> files, Both<const Layer*> layers,
                                         const DiffOptions& options, MapTally* map, Both<RootMarks>* marks) {
    return LayerComparison(files, layers, options, map, marks).run();
}

} // namespace grassbake::diffing
