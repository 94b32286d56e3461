#pragma once

#include "demand.h"

#include <unordered_map>

namespace grassbake {

/// Knows which pool pages hold which chunks, and works out each delivery. One thread at a time.
class Residency {
public:
    explicit Residency(const StreamLimits& limits);

    /// Plans the next upload toward `demand`, and writes the delivery's parts into `slot`.
    Delivery deliver(const Demand& demand, std::span<std::byte> slot, std::vector<Error>& errors);
    /// Forgets the failures of files that are no longer among `tiles`.
    void forgetFailures(std::span<const std::shared_ptr<const Tile>> tiles);

    /// A chunk that fails to read keeps the roots that it has, and is given no more until retry().
    [[nodiscard]] bool hasStalledChunks() const;
    void retry();

private:
    /// Names a chunk's contents, so that it outlives a replacement of its tile.
    struct Key {
        TileId tile;
        glm::ivec3 cell;
        uint64_t layerName; ///< hashed
        uint64_t checksum;
        uint32_t rootCount;
        uint32_t groupPages;

        bool operator==(const Key&) const = default;
    };
    struct KeyHash {
        size_t operator()(const Key& key) const;
    };
    struct Held {
        std::vector<uint32_t> pages;
        uint32_t groups = 0;     ///< that the pages hold
        uint32_t granted = 0;    ///< groups that it will have after this delivery
        uint32_t askedRoots = 0; ///< whose bytes a source that makes reads wait was last asked for
        uint64_t lastWanted = 0;
        uint64_t stalledIn = 0; ///< the Tile::opening in which a read failed; 0 if none did
    };
    /// A failed read that has been reported. It is kept until that read succeeds.
    struct Failure {
        uint64_t opening;
        uint32_t groups; ///< that the read would have brought the chunk to
    };

    void match(const Demand& demand);
    void trim(Held& held, uint32_t groups);
    bool grantUploads(const Demand& demand);
    void load(const ChunkDemand& wanted, const Reader& file, Held& held, std::span<std::byte> slot, Delivery& delivery);
    void writeTables(const Demand& demand, std::span<std::byte> slot, Delivery& delivery) const;
    [[nodiscard]] size_t usedPages() const { return limits_.poolBytes / kPageBytes - freePages_.size(); }

    StreamLimits limits_;
    SlotLayout layout_;
    std::unordered_map<Key, Held, KeyHash> held_;
    std::unordered_map<Key, Failure, KeyHash> failures_;
    std::vector<uint32_t> freePages_; ///< taken from the back, so no page is higher than the most ever in use
    size_t poolPages_;                ///< the most that may be in use
    uint64_t round_ = 0;
    std::vector<std::pair<const Key, Held>*> matched_; ///< for each chunk of the demand; null for a duplicate
    ChunkData scratch_;
};

} // namespace grassbake
