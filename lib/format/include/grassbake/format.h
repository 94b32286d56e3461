#pragma once

// The records of a .grass file. docs/format.md describes the bytes.

#include <grassbake/box.h>
#include <grassbake/plant.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace grassbake {

static_assert(std::endian::native == std::endian::little, "records are read and written as they lie in memory");

constexpr uint32_t kFormatVersion = 2; ///< that is written; every earlier one is read too
constexpr uint32_t kMaxLayers = 256;
constexpr uint32_t kMaxTuftBlades = 64;
constexpr uint32_t kMaxChunkRoots = 1U << 24;
constexpr int kMaxChunkBits = glsl::kRootPositionBits;
constexpr int kMaxPeriodBits = 16;
constexpr uint64_t kPackedBytesLimit = 1U << 27; ///< a packed chunk is smaller
constexpr int kMinLatticeExponent = -20;
constexpr int kMaxLatticeExponent = 20;

/// One stored root; glsl/root.h unpacks it.
using PackedRoot = glm::uvec2;

/// A baked colour: sRGB red in the lowest byte, then green and blue. The highest is no alpha, but the bearing that the
/// root's blades are combed toward, in 255ths of a turn, or glsl::kLooksBearing.
using PackedColor = uint32_t;

[[nodiscard]] constexpr uint32_t bearingOf(PackedColor color) {
    return color >> 24;
}

[[nodiscard]] constexpr PackedColor withBearing(PackedColor color, uint32_t bearing) {
    return (color & 0xFFFFFFU) | bearing << 24;
}

/// The fields of a root, each within the range that glsl/root.h gives.
struct RootFields {
    glm::uvec3 position{0};
    glm::uvec2 normal{glsl::kRootNormalZero};
    uint32_t size = glsl::kRootFullSize;
    uint32_t spread = glsl::kRootFullSpread;
};

[[nodiscard]] inline PackedRoot packRoot(const RootFields& root) {
    return {root.position.x | root.position.z << 14 | root.spread << 28 | root.size << 31,
            root.size >> 1 | root.position.y << 4 | root.normal.x << 18 | root.normal.y << 25};
}

[[nodiscard]] inline RootFields unpackRoot(PackedRoot root) {
    return {glsl::rootPosition(root), glm::uvec2(root.y >> 18 & 127, root.y >> 25), glsl::rootSizeCode(root),
            root.x >> 28 & glsl::kRootFullSpread};
}

/// A leaf of the tree: one cube of a layer's grid and the roots in it, in thinning order.
struct Chunk {
    glm::ivec3 cell{0};     ///< place on the layer's grid
    uint32_t rootCount = 0; ///< at least 1
    uint64_t offset = 0;    ///< of the chunk's data in the file
    uint64_t checksum = 0;  ///< chunks with equal ones hold the same roots and colours
    glm::u16vec3 min{0};    ///< tight around the roots, in lattice steps from the chunk's corner
    glm::u16vec3 max{0};
    uint32_t maxSize : 5 = 0;      ///< the largest size code
    uint32_t packedBytes : 27 = 0; ///< the size of its data if that is packed, or 0 if it is plain

    bool operator==(const Chunk&) const = default;
};
static_assert(sizeof(Chunk) == 48);

/// An inner node. Odd tiers split in X, Y and Z; even tiers in X and Z.
struct TreeNode {
    LatticeBox bounds;       ///< tight around the roots below
    uint64_t rootCount = 0;  ///< below this node
    uint32_t firstChild = 0; ///< into Tree::nodes, or into Tree::leaves at tier 1
    uint8_t childCount = 0;
    uint8_t tier = 0; ///< 1 or more; chunks are tier 0
    uint16_t maxSize = 0;

    bool operator==(const TreeNode&) const = default;
};
static_assert(sizeof(TreeNode) == 64);

struct Tree {
    uint32_t topCount = 0;        ///< the first nodes have no parent: at most one for each octant of the world
    std::vector<TreeNode> nodes;  ///< children come after their parent, side by side
    std::vector<uint32_t> leaves; ///< indices into Layer::chunks

    bool operator==(const Tree&) const = default;
};

/// How the pattern, on whose points the roots grow, lies over the world.
struct PatternPlacement {
    int periodBits = 0;    ///< it repeats every 2^periodBits lattice steps; 0 if unknown, and then no chunk is packed
    glm::u16vec2 shift{0}; ///< of its points along u and v, in 65,536ths of a period

    bool operator==(const PatternPlacement&) const = default;
};

/// What a layer is, apart from where it grows.
struct LayerInfo {
    std::string name;          ///< unique in its file
    int latticeExponent = -10; ///< roots lie on multiples of 2^latticeExponent metres
    int chunkBits = 13;        ///< a chunk is 2^chunkBits lattice steps on a side
    uint32_t salt = 0;         ///< keys the blades' random shapes
    uint32_t tuftBlades = 1;   ///< blades that grow on each root
    bool hasColor = false;
    PatternPlacement pattern;
    Look look = defaultLook();
    std::vector<LayerPlant> plants;              ///< that grow in place of its blades; none for grass
    std::map<std::string, std::string> settings; ///< how it was baked, for people to read

    [[nodiscard]] double latticeStep() const { return std::ldexp(1.0, latticeExponent); }
    [[nodiscard]] double chunkSide() const { return std::ldexp(1.0, latticeExponent + chunkBits); }
    /// The lattice point at a chunk's lowest corner.
    [[nodiscard]] glm::i64vec3 origin(const Chunk& chunk) const {
        return glm::i64vec3(chunk.cell) * (int64_t{1} << chunkBits);
    }
    [[nodiscard]] LatticeBox bounds(const Chunk& chunk) const {
        return {origin(chunk) + glm::i64vec3(chunk.min), origin(chunk) + glm::i64vec3(chunk.max)};
    }
    /// No part of a blade or a plant that has `ofLook` is further than this from its base, at rest or bent.
    [[nodiscard]] float longest(const Look& ofLook) const;
    [[nodiscard]] WorldBox toWorld(const LatticeBox& box) const {
        return {glm::dvec3(box.min) * latticeStep(), glm::dvec3(box.max) * latticeStep()};
    }
};

/// Whether two layers would give a root the same look and the same plant.
[[nodiscard]] inline bool growAlike(const LayerInfo& a, const LayerInfo& b) {
    return sameLook(a.look, b.look) && a.plants == b.plants;
}

[[nodiscard]] bool sameLayerInfo(const LayerInfo& a, const LayerInfo& b);

struct Layer : LayerInfo {
    std::vector<Chunk> chunks; ///< in column order: see chunkPrecedes()
    Tree tree;

    [[nodiscard]] uint64_t rootCount() const;
    [[nodiscard]] uint64_t bladeCount() const { return rootCount() * tuftBlades; }
    /// Tight around the roots.
    [[nodiscard]] WorldBox worldBounds() const;
};

/// Marks a file as one part of a bake that was split. Part i holds, for each layer, the columns that follow part i-1's.
struct Shard {
    uint32_t index = 1; ///< from 1
    uint32_t count = 1;
    uint64_t fingerprint = 0; ///< of the settings and the split; the same in every part
};

/// Something that a shard read. Shards that read the same input must have found the same in it.
struct ShardInput {
    uint64_t id = 0;
    uint64_t digest = 0;
};

/// Marks a file as one square of a tile set, which holds the roots with cell ≤ (X, Z) ÷ size < cell + 1.
struct TilePlace {
    glm::ivec2 cell{0};
    double size = 0; ///< metres, a power of two

    bool operator==(const TilePlace&) const = default;
};

/// A key of LayerInfo::settings, present if a heightmap was laid out as an image only because nothing said otherwise.
constexpr std::string_view kAssumedAxesSetting = "assumed_axes";

/// The id of the Error for a bake past its Budget.
constexpr std::string_view kOverBudgetError = "over-budget";

/// The most that a finished file may hold.
struct Budget {
    static constexpr uint64_t kUnlimited = UINT64_MAX;

    uint64_t maxBlades = kUnlimited;
    uint64_t maxBytes = kUnlimited;

    /// Throws the kOverBudgetError if either is past its limit.
    void check(uint64_t blades, uint64_t bytes) const;

    bool operator==(const Budget&) const = default;
};

/// Everything in a file but the roots.
struct Directory {
    uint32_t version = kFormatVersion;
    std::vector<Layer> layers;
    std::optional<Shard> shard;
    Budget budget; ///< of the bake that a shard is part of; a finished file has none
    std::vector<ShardInput> shardInputs;
    std::optional<TilePlace> tile;
    std::vector<std::shared_ptr<const Plant>> plants; ///< each once; a tile leaves them to its set

    [[nodiscard]] uint64_t bladeCount() const;
    [[nodiscard]] WorldBox worldBounds() const;
};

/// Z-order of (X, Z) grid cells. Each aligned square of cells is contiguous in it, whatever the grid's cell size.
[[nodiscard]] bool columnPrecedes(glm::i64vec2 a, glm::i64vec2 b);

/// The order of a layer's chunks: by column, and upward within a column.
[[nodiscard]] bool chunkPrecedes(glm::ivec3 a, glm::ivec3 b);

/// A chunk's roots are checksummed in blocks. Plain ones end at 64, 128, 256, ... roots, and packed ones a little
/// after.
constexpr uint32_t kFirstBlockRoots = 64;

/// `wanted` roots, rounded up to as many as are read and verified to get them.
[[nodiscard]] constexpr uint32_t readablePrefix(const Chunk& chunk, uint32_t wanted) {
    return wanted == 0 ? 0
                       : std::min(chunk.rootCount, std::bit_ceil(std::clamp(wanted, kFirstBlockRoots, kMaxChunkRoots)));
}

[[nodiscard]] constexpr uint32_t blockCount(uint32_t roots) {
    return roots == 0 ? 0 : 1 + static_cast<uint32_t>(std::bit_width((roots - 1) / kFirstBlockRoots));
}

/// The size of a chunk's data. A plain one has block checksums, roots, then colours.
[[nodiscard]] constexpr uint64_t chunkBytes(const Chunk& chunk, bool hasColor) {
    if (chunk.packedBytes != 0)
        return chunk.packedBytes;
    const uint64_t rootBytes = sizeof(PackedRoot) + (hasColor ? sizeof(PackedColor) : 0);
    return blockCount(chunk.rootCount) * sizeof(uint64_t) + chunk.rootCount * rootBytes;
}

/// The size of the data of one or more chunks that lie end to end.
[[nodiscard]] constexpr uint64_t chunkBytes(std::span<const Chunk> neighbours, bool hasColor) {
    return neighbours.back().offset + chunkBytes(neighbours.back(), hasColor) - neighbours.front().offset;
}

} // namespace grassbake
