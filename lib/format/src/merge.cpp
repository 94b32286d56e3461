#include <grassbake/merge.h>
#include <grassbake/writer.h>

#include <fmt/core.h>

namespace grassbake {
namespace {

constexpr uint64_t kCopyBytes = 256U << 10; // stays in cache from the read, through the checksum, to the write

const Shard& shardOf(const Reader& part) {
    const std::optional<Shard>& shard = part.directory().shard;
    if (!shard)
        throw Error("shard-expected", fmt::format("{}: this is a finished file, not a shard", part.source().name()),
                    "Merge only files baked with --shard.");
    return *shard;
}

Error foreignShard(const Reader& part, const Reader& other, std::string_view how) {
    return {"shard-mismatch",
            fmt::format("{}: does not belong with {}: {}", part.source().name(), other.source().name(), how),
            "Bake every shard from the same inputs and settings, with one version of grassbake."};
}

void checkSameBake(const Reader& part, const Reader& first) {
    if (shardOf(part).count != shardOf(first).count)
        throw foreignShard(part, first,
                           fmt::format("it is one of {} shards, not of {}", shardOf(part).count, shardOf(first).count));
    if (shardOf(part).fingerprint != shardOf(first).fingerprint ||
        !std::ranges::equal(part.layers(), first.layers(), sameLayerInfo))
        throw foreignShard(part, first, "their inputs or settings differ");
}

void checkSameInputs(std::span<const Reader> shards) {
    std::map<uint64_t, std::pair<uint64_t, const Reader*>> firstSeen;
    for (const Reader& part : shards) {
        for (const auto [id, digest] : part.directory().shardInputs) {
            const auto [known, other] = firstSeen.try_emplace(id, digest, &part).first->second;
            if (digest != known)
                throw foreignShard(part, *other, "their inputs or settings differ");
        }
    }
}

void checkChunkOrder(const std::map<uint32_t, const Reader*>& parts, size_t layer) {
    const Reader* previous = nullptr;
    for (const auto& [index, part] : parts) {
        const std::vector<Chunk>& chunks = part->layers()[layer].chunks;
        if (chunks.empty())
            continue;
        if (previous != nullptr && !chunkPrecedes(previous->layers()[layer].chunks.back().cell, chunks.front().cell))
            throw foreignShard(*part, *previous, "they cover the same ground");
        previous = part;
    }
}

/// The shards by their number, once it is certain that they make one whole bake.
std::map<uint32_t, const Reader*> orderShards(std::span<const Reader> shards) {
    std::map<uint32_t, const Reader*> parts;
    for (const Reader& part : shards) {
        checkSameBake(part, shards.front());
        const Shard& shard = shardOf(part);
        if (const auto [entry, isNew] = parts.emplace(shard.index, &part); !isNew)
            throw Error("shard-repeated",
                        fmt::format("{}: shard {}/{} was already given as {}", part.source().name(), shard.index,
                                    shard.count, entry->second->source().name()),
                        "Give each shard once.");
    }
    if (const uint32_t count = shardOf(shards.front()).count; parts.size() < count) {
        uint32_t missing = 1;
        while (parts.contains(missing))
            ++missing;
        const size_t others = count - parts.size() - 1;
        throw Error("shard-missing",
                    fmt::format("{}: shard {}/{} of this bake is missing{}", shards.front().source().name(), missing,
                                count, others > 0 ? fmt::format(", with {} more", others) : ""),
                    fmt::format("Bake it with --shard {}/{}, and give merge all {} shards.", missing, count, count));
    }
    checkSameInputs(shards);
    for (size_t layer = 0; layer < shards.front().layers().size(); ++layer)
        checkChunkOrder(parts, layer);
    return parts;
}

void copyChunks(const Reader& part, const Layer& layer, Writer& writer, std::vector<std::byte>& buffer) {
    for (std::span<const Chunk> rest = layer.chunks; !rest.empty();) {
        size_t count = 1;
        while (count < rest.size() && rest[count].offset - rest[0].offset < kCopyBytes)
            ++count;
        writer.append(rest.first(count), part.readStored(layer, rest.first(count), buffer));
        rest = rest.subspan(count);
    }
}

} // namespace

Directory mergeShards(std::span<const Reader> shards, ByteSink& sink) {
    if (shards.empty())
        throw std::invalid_argument("mergeShards takes at least one shard");
    const std::map<uint32_t, const Reader*> parts = orderShards(shards);
    const auto checkBudgets = [&](uint64_t blades, uint64_t bytes) {
        for (const Reader& part : shards)
            part.directory().budget.check(blades, bytes);
    };
    uint64_t blades = 0;
    for (const Reader& part : shards)
        blades += part.directory().bladeCount();
    checkBudgets(blades, 0);

    Writer writer(sink);
    std::vector<std::byte> buffer;
    for (size_t layer = 0; layer < shards.front().layers().size(); ++layer) {
        writer.beginLayer(static_cast<const LayerInfo&>(shards.front().layers()[layer]));
        for (const auto& [index, part] : parts)
            copyChunks(*part, part->layers()[layer], writer, buffer);
    }
    Directory merged = writer.finish();
    checkBudgets(blades, writer.size());
    return merged;
}

} // namespace grassbake
