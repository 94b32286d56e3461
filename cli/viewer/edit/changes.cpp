#include "changes.h"

#include <grassbake/blade.h>
#include <grassbake/tree.h>

#include <fmt/core.h>

#include <array>

namespace grassbake::viewer {
namespace {

enum Fate : size_t { Kept, Changed, Alone };

/// A root apart from its chunk and lattice: X and Z, and then all else.
using RootKey = std::tuple<double, double, double, uint32_t, uint32_t, PackedColor>;

RootKey keyOf(const BladeDecoder& decode, const ChunkData& data, size_t index) {
    const PackedRoot root = data.roots[index];
    const glm::dvec3 at = decode.position(root);
    const PackedRoot shape = root ^ packRoot({glsl::rootPosition(root), {0, 0}, 0, 0});
    return {at.x, at.z, at.y, shape.x, shape.y, data.colors.empty() ? 0 : data.colors[index]};
}

const Layer* layerCalled(const Reader& file, const std::string& name) {
    const auto found = std::ranges::find(file.layers(), name, &Layer::name);
    return found == file.layers().end() ? nullptr : &*found;
}

/// One layer's roots, sorted by whether another file has them too.
class Sorting {
public:
    Sorting(const HeldBake& bake, const Layer& layer, const Reader& otherFile)
        : bake_(bake), layer_(layer), otherFile_(otherFile), other_(layerCalled(otherFile, layer.name)) {
        for (const Chunk& chunk : layer.chunks)
            if (!isInOther(chunk))
                sort(chunk);
    }

    void writeKept(Splicer& splicer) const {
        splicer.beginLayer(layer_);
        std::span<const Chunk> trimmed = batches_[Kept].chunks();
        for (const Chunk& chunk : layer_.chunks) {
            if (isInOther(chunk)) {
                splicer.borrow(bake_, {&chunk, 1});
            } else if (!trimmed.empty() && trimmed.front().cell == chunk.cell) {
                splicer.add(batches_[Kept], trimmed.first(1));
                trimmed = trimmed.subspan(1);
            }
        }
    }

    /// Returns the number of blades.
    uint64_t writeTinted(Splicer& splicer, Fate fate, std::string_view label, glm::vec3 color) const {
        if (roots_[fate] == 0)
            return 0;
        LayerInfo info = layer_;
        info.name = fmt::format("{}\n{}", info.name, label);
        info.hasColor = false;
        info.look.rootColor = 0.4F * color;
        info.look.tipColor = info.look.dryColor = info.look.cutColor = color;
        splicer.beginLayer(info);
        splicer.add(batches_[fate], batches_[fate].chunks());
        return roots_[fate] * info.tuftBlades;
    }

private:
    [[nodiscard]] bool isInOther(const Chunk& chunk) const {
        if (other_ == nullptr || other_->latticeExponent != layer_.latticeExponent ||
            other_->chunkBits != layer_.chunkBits)
            return false;
        const auto found = std::ranges::lower_bound(other_->chunks, chunk.cell, chunkPrecedes, &Chunk::cell);
        return found != other_->chunks.end() && found->cell == chunk.cell && found->checksum == chunk.checksum;
    }

    /// The other file's roots above and below a chunk, sorted.
    [[nodiscard]] std::vector<RootKey> othersAround(const Chunk& chunk) const {
        std::vector<RootKey> keys;
        if (other_ == nullptr)
            return keys;
        const WorldBox own = layer_.toWorld(layer_.bounds(chunk));
        const auto meets = [&](const WorldBox& box, uint32_t /*size*/ = 0) {
            return box.min.x <= own.max.x && box.max.x >= own.min.x && box.min.z <= own.max.z && box.max.z >= own.min.z;
        };
        ChunkData data;
        queryTree(*other_, meets, [&](uint32_t index) {
            const BladeDecoder decode(*other_, other_->chunks[index]);
            otherFile_.read(*other_, other_->chunks[index], data);
            for (size_t root = 0; root < data.roots.size(); ++root)
                if (const glm::dvec3 at = decode.position(data.roots[root]); meets({at, at}))
                    keys.push_back(keyOf(decode, data, root));
        });
        std::ranges::sort(keys);
        return keys;
    }

    void sort(const Chunk& chunk) {
        const std::vector<RootKey> others = othersAround(chunk);
        const auto place = [](const RootKey& key) { return std::pair(std::get<0>(key), std::get<1>(key)); };
        const BladeDecoder decode(layer_, chunk);
        ChunkData data;
        bake_.reader.read(layer_, chunk, data);
        std::array<ChunkData, 3> parts;
        for (size_t root = 0; root < data.roots.size(); ++root) {
            const RootKey key = keyOf(decode, data, root);
            const bool hasPlace = std::ranges::binary_search(others, place(key), {}, place);
            const Fate fate = !hasPlace ? Alone : std::ranges::binary_search(others, key) ? Kept : Changed;
            parts[fate].roots.push_back(data.roots[root]);
            if (fate == Kept && layer_.hasColor)
                parts[fate].colors.push_back(data.colors[root]);
        }
        for (size_t fate = 0; fate < parts.size(); ++fate) {
            roots_[fate] += parts[fate].roots.size();
            if (!parts[fate].roots.empty())
                batches_[fate].add(chunk.cell, parts[fate].roots, parts[fate].colors);
        }
    }

    const HeldBake& bake_;
    const Layer& layer_;
    const Reader& otherFile_;
    const Layer* other_;
    std::array<ChunkBatch, 3> batches_; ///< by Fate, of the chunks that differ
    std::array<uint64_t, 3> roots_{};
};

} // namespace

Changes showChanges(const HeldBake& before, const HeldBake& after) {
    Splicer splicer;
    ChangeCounts counts;
    for (const Layer& layer : after.reader.layers()) {
        const Sorting sorting(after, layer, before.reader);
        sorting.writeKept(splicer);
        counts.added += sorting.writeTinted(splicer, Alone, "added", kAddedColor);
        counts.changed += sorting.writeTinted(splicer, Changed, "changed", kChangedColor);
    }
    for (const Layer& layer : before.reader.layers())
        counts.removed += Sorting(before, layer, after.reader).writeTinted(splicer, Alone, "removed", kRemovedColor);
    return {splicer.finish(), counts};
}

} // namespace grassbake::viewer
