#include "residency.h"

#include "open_files.h"

#include "base/checksum.h"

#include <cstring>
#include <numeric>
#include <utility>

namespace grassbake {
namespace {

/// Only a chunk's table says where a prefix ends, and waiting for that would double the requests. So this reads about
/// as much as the demand will come to, which has the source fetch it. The first roots take the most bytes.
void askAhead(const ChunkDemand& wanted, const ByteSource& source) {
    const Chunk& chunk = *wanted.chunk;
    const double share = static_cast<double>(readablePrefix(chunk, wanted.roots)) / chunk.rootCount;
    const auto whole = static_cast<double>(chunkBytes(chunk, wanted.layer->hasColor));
    try {
        std::vector<std::byte> bytes(static_cast<size_t>(whole * std::pow(share, 0.6)));
        source.read(chunk.offset, bytes);
    } catch (const std::exception&) { // the real read reports any failure
    }
}

} // namespace

SlotLayout::SlotLayout(const StreamLimits& limits)
    : pageList(limits.chunks * sizeof(glsl::ResidentChunk)),
      targets(pageList + limits.poolBytes / kPageBytes * sizeof(uint32_t)),
      pages(targets + limits.uploadBytes / kPageBytes * sizeof(uint32_t)),
      size(pages + limits.uploadBytes / kPageBytes * kPageBytes) {}

size_t Residency::KeyHash::operator()(const Key& key) const {
    return static_cast<size_t>(key.checksum + static_cast<uint64_t>(key.tile)) ^
           glsl::hashPlace(glm::uvec2(key.cell.x, key.cell.z), static_cast<uint32_t>(key.cell.y));
}

Residency::Residency(const StreamLimits& limits)
    : limits_(limits), layout_(limits), freePages_(limits.poolBytes / kPageBytes),
      poolPages_(limits.poolGrows ? 0 : freePages_.size()) {
    std::iota(freePages_.rbegin(), freePages_.rend(), 0U);
}

void Residency::forgetFailures(std::span<const std::shared_ptr<const Tile>> tiles) {
    std::erase_if(failures_, [&](const auto& failure) {
        return std::ranges::none_of(tiles, [&](const auto& tile) { return tile->opening == failure.second.opening; });
    });
}

bool Residency::hasStalledChunks() const {
    return !failures_.empty() &&
           std::ranges::any_of(held_, [](const auto& entry) { return entry.second.stalledIn != 0; });
}

void Residency::retry() {
    for (auto& entry : held_)
        entry.second.stalledIn = 0;
}

void Residency::trim(Held& held, uint32_t groups) {
    if (held.groups <= groups)
        return;
    const size_t kept = held.pages.size() / held.groups * groups;
    freePages_.insert(freePages_.end(), held.pages.begin() + static_cast<ptrdiff_t>(kept), held.pages.end());
    held.pages.resize(kept);
    held.groups = groups;
}

/// Pairs each wanted chunk with what is held of it, and evicts the chunks that are not wanted.
void Residency::match(const Demand& demand) {
    std::vector<uint64_t> names;
    for (const Delivery::TileLayer& layer : demand.layers)
        names.push_back(checksum(std::as_bytes(std::span(layer.tile->file.layers()[layer.index].name))));

    ++round_;
    matched_.clear();
    for (const ChunkDemand& wanted : demand.chunks) {
        const Tile& tile = *demand.layers[wanted.layerSlot].tile;
        const Key key{tile.id,
                      wanted.chunk->cell,
                      names[wanted.layerSlot],
                      wanted.chunk->checksum,
                      wanted.chunk->rootCount,
                      groupPages(*wanted.layer)};
        auto& entry = *held_.try_emplace(key).first;
        if (entry.second.stalledIn != tile.opening)
            entry.second.stalledIn = 0;
        // A file can make two layers' names hash alike. Only one of their chunks is then drawn.
        matched_.push_back(std::exchange(entry.second.lastWanted, round_) != round_ ? &entry : nullptr);
    }
    for (auto entry = held_.begin(); entry != held_.end();) {
        if (entry->second.lastWanted == round_) {
            ++entry;
        } else {
            trim(entry->second, 0);
            entry = held_.erase(entry);
        }
    }
}

/// Shares out the upload budget coarse to fine: all chunks get a part of what they want before any gets more.
/// There are only two rounds, since each decodes a prefix from its start. Returns whether every chunk gets all.
bool Residency::grantUploads(const Demand& demand) {
    const size_t uploadPages = limits_.uploadBytes / kPageBytes;
    size_t pagesLeft = uploadPages;
    bool complete = true;
    for (auto* entry : matched_)
        if (entry != nullptr)
            entry->second.granted = entry->second.groups;
    for (const uint32_t divisor : {16U, 1U}) {
        for (size_t index = 0; index < matched_.size(); ++index) {
            if (matched_[index] == nullptr || matched_[index]->second.stalledIn != 0)
                continue;
            auto& [key, held] = *matched_[index];
            const ChunkDemand& wanted = demand.chunks[index];
            const uint32_t goal =
                groupsOf(std::min(wanted.roots, readablePrefix(*wanted.chunk, std::max(1U, wanted.roots / divisor))));
            const size_t missing = goal - std::min(goal, held.granted);
            const size_t grant = std::min(missing, pagesLeft / key.groupPages);
            held.granted += static_cast<uint32_t>(grant);
            pagesLeft -= grant * key.groupPages;
            complete = complete && grant == missing;
        }
    }

    // Surplus pages may be wanted again, so they are evicted only when room is needed, furthest chunk first.
    const size_t incoming = uploadPages - pagesLeft;
    const size_t room = std::min(demand.budgetPages, poolPages_);
    for (size_t index = matched_.size(); index-- > 0 && usedPages() + incoming > room;) {
        if (matched_[index] != nullptr) {
            Held& held = matched_[index]->second;
            trim(held, groupsOf(demand.chunks[index].roots));
            held.granted = std::min(held.granted, groupsOf(demand.chunks[index].roots));
        }
    }
    return complete;
}

void Residency::load(const ChunkDemand& wanted, const Reader& file, Held& held, std::span<std::byte> slot,
                     Delivery& delivery) {
    const uint32_t roots = held.granted * glsl::kGroupRoots;
    file.read(*wanted.layer, *wanted.chunk, scratch_, roots);
    scratch_.resize(roots, wanted.layer->hasColor); // to whole pages

    const auto upload = [&](const void* page) {
        const uint32_t target = held.pages.emplace_back(freePages_.back());
        freePages_.pop_back();
        std::memcpy(&slot[layout_.targets + delivery.uploadedPages * sizeof(target)], &target, sizeof(target));
        std::memcpy(&slot[layout_.pages + delivery.uploadedPages * kPageBytes], page, kPageBytes);
        ++delivery.uploadedPages;
    };
    for (; held.groups < held.granted; ++held.groups) {
        const size_t root = size_t{held.groups} * glsl::kGroupRoots;
        upload(&scratch_.roots[root]);
        upload(&scratch_.roots[root + glsl::kGroupRoots / 2]);
        if (wanted.layer->hasColor)
            upload(&scratch_.colors[root]);
    }
}

void Residency::writeTables(const Demand& demand, std::span<std::byte> slot, Delivery& delivery) const {
    std::vector<std::vector<glsl::ResidentChunk>> byKind(1 + (demand.plants ? demand.plants->plants.size() : 0));
    for (size_t index = 0; index < matched_.size(); ++index) {
        if (matched_[index] == nullptr || matched_[index]->second.groups == 0)
            continue;
        const auto& [key, held] = *matched_[index];
        const ChunkDemand& wanted = demand.chunks[index];
        const uint32_t roots = std::min(held.groups * glsl::kGroupRoots, key.rootCount);
        glsl::ResidentChunk record{
            .cell = key.cell,
            .layer = wanted.layerSlot,
            .bounds = glm::uvec3(wanted.chunk->min) | glm::uvec3(wanted.chunk->max) << 16U,
            .maxSize = wanted.chunk->maxSize,
            .rootCount = key.rootCount,
            .bladeLimit = roots < wanted.roots ? std::min(roots, wanted.blades) : wanted.blades,
            .firstPage = delivery.pageListLength,
            .rankOffset = rankOffset(*wanted.chunk),
        };
        const uint32_t listed = std::min(held.groups, groupsOf(wanted.roots)) * key.groupPages;
        for (; record.layer < wanted.layerSlot + listingsOf(*wanted.layer); ++record.layer)
            byKind[demand.layers[record.layer].kind].push_back(record);
        std::memcpy(&slot[layout_.pageList + record.firstPage * sizeof(uint32_t)], held.pages.data(),
                    listed * sizeof(uint32_t));
        delivery.pageListLength += listed;
        delivery.residentBlades += uint64_t{roots} * wanted.layer->tuftBlades;
    }
    for (const std::vector<glsl::ResidentChunk>& records : byKind) {
        std::ranges::copy(std::as_bytes(std::span(records)), &slot[delivery.chunkCount * sizeof(glsl::ResidentChunk)]);
        delivery.chunkCount += static_cast<uint32_t>(records.size());
    }
}

Delivery Residency::deliver(const Demand& demand, std::span<std::byte> slot, std::vector<Error>& errors) {
    Delivery delivery{
        .layers = demand.layers, .plants = demand.plants, .densityScale = demand.densityScale, .reach = demand.reach};
    if (!demand.chunks.empty())
        delivery.nearestRoot = demand.chunks.front().distance;
    if (demand.pages > poolPages_) // by an eighth more, so that it seldom does
        poolPages_ = std::max(poolPages_, std::min(demand.pages + demand.pages / 8, demand.budgetPages));
    delivery.poolBytes = poolPages_ * kPageBytes;
    match(demand);
    delivery.complete = grantUploads(demand);

    for (size_t index = 0; index < matched_.size(); ++index) {
        if (matched_[index] == nullptr || matched_[index]->second.granted <= matched_[index]->second.groups)
            continue;
        auto& [key, held] = *matched_[index];
        const Tile& tile = *demand.layers[demand.chunks[index].layerSlot].tile;
        try {
            load(demand.chunks[index], tile.file, held, slot, delivery);
            if (const auto failure = failures_.find(key);
                failure != failures_.end() && failure->second.groups <= held.groups)
                failures_.erase(failure);
        } catch (const std::exception& error) {
            held.stalledIn = tile.opening;
            const ChunkDemand& wanted = demand.chunks[index];
            if (isPending(error) && std::exchange(held.askedRoots, wanted.roots) != wanted.roots)
                askAhead(wanted, tile.file.source());
            if (!isPending(error) && failures_.try_emplace(key, Failure{tile.opening, held.granted}).second)
                errors.push_back(readError(tile.file.source().name(), error));
        }
    }
    writeTables(demand, slot, delivery);
    delivery.residentBytes = usedPages() * kPageBytes;
    return delivery;
}

} // namespace grassbake
