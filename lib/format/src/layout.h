#pragma once

// The parts of the file that only the reader and the writer see.

#include "directory_reader.h"

#include "base/checksum.h"

#include <array>

namespace grassbake::layout {

inline void appendBytes(std::vector<std::byte>& out, std::span<const std::byte> bytes) {
    out.insert(out.end(), bytes.begin(), bytes.end());
}

template <class Record>
std::span<const std::byte> bytesOf(const Record& record) {
    return std::as_bytes(std::span(&record, 1));
}

/// After its length, in 32 bits.
inline void appendString(std::vector<std::byte>& out, std::string_view text) {
    appendBytes(out, bytesOf(static_cast<uint32_t>(text.size())));
    appendBytes(out, std::as_bytes(std::span(text)));
}

/// The unread rest of a section whose records differ in size. Reading past its end throws Error.
struct Payload {
    const ByteSource& file;
    std::span<const std::byte> bytes;

    void require(bool condition, std::string_view cause) const {
        if (!condition)
            throw invalidFile(file.name(), cause);
    }

    template <class Record>
    std::vector<Record> take(uint32_t count) {
        require(count <= bytes.size() / sizeof(Record), "a section is cut short");
        std::vector<Record> records(count);
        std::ranges::copy(bytes.first(count * sizeof(Record)), std::as_writable_bytes(std::span(records)).begin());
        bytes = bytes.subspan(count * sizeof(Record));
        return records;
    }

    template <class Record>
    Record take() {
        return take<Record>(1).front();
    }

    std::string takeString() {
        const std::vector<char> letters = take<char>(take<uint32_t>());
        return {letters.begin(), letters.end()};
    }
};

/// As in PNG, the high bit and the line ends show up a transfer in text mode.
constexpr std::array<char, 8> kMagic{'\x89', 'G', 'R', 'A', 'S', 'S', '\r', '\n'};

struct Header {
    std::array<char, 8> magic = kMagic;
    uint32_t version = kFormatVersion;
    uint32_t sectionCount = 0;
    uint64_t directoryOffset = 0;
    uint64_t fileSize = 0;
    uint64_t checksum = 0; ///< of the fields above

    [[nodiscard]] uint64_t computeChecksum() const {
        return grassbake::checksum(std::as_bytes(std::span(this, 1)).first(offsetof(Header, checksum)));
    }
};
static_assert(sizeof(Header) == 40);

using Tag = std::array<char, 4>;
constexpr Tag kLayerTag{'L', 'A', 'Y', 'R'};
constexpr Tag kChunksTag{'C', 'H', 'N', 'K'};
constexpr Tag kNodesTag{'N', 'O', 'D', 'E'};
constexpr Tag kLeavesTag{'L', 'E', 'A', 'F'};
constexpr Tag kGrowsTag{'G', 'R', 'O', 'W'};
constexpr Tag kPlantTag{'P', 'L', 'N', 'T'};
constexpr Tag kShardTag{'S', 'H', 'R', 'D'};
constexpr Tag kBudgetTag{'B', 'D', 'G', 'T'};
constexpr Tag kInputsTag{'I', 'N', 'P', 'T'};
constexpr Tag kTileTag{'T', 'I', 'L', 'E'};

struct SectionHeader {
    Tag tag{};
    uint32_t required = 1; ///< 0 if a reader that does not know the tag may skip the section
    uint64_t size = 0;     ///< of the payload that follows
    uint64_t checksum = 0; ///< of the fields above, then the payload

    [[nodiscard]] uint64_t computeChecksum(std::span<const std::byte> payload) const {
        const auto fields = std::as_bytes(std::span(this, 1)).first(offsetof(SectionHeader, checksum));
        return grassbake::checksum(payload, grassbake::checksum(fields));
    }
};
static_assert(sizeof(SectionHeader) == 24);

/// The start of a layer section. The look's floats follow, then the name and the settings as counted strings.
struct LayerRecord {
    int32_t latticeExponent;
    int32_t chunkBits;
    uint32_t salt;
    uint16_t tuftBlades;
    uint16_t shiftU; ///< the pattern's three fields are where version 1 has zeros
    uint16_t hasColor;
    uint16_t shiftV;
    uint16_t topCount;
    uint16_t periodBits;
    uint32_t lookFloats;
    uint32_t settingCount;
};
static_assert(sizeof(LayerRecord) == 32 && sizeof(Shard) == 16 && sizeof(Budget) == 16 && sizeof(ShardInput) == 16 &&
              sizeof(TilePlace) == 16);

/// One of the plants that a layer grows.
struct GrowsRecord {
    uint64_t digest;
    uint64_t picksEnd;
};

using BlockChecksums = std::array<uint64_t, blockCount(kMaxChunkRoots)>;

/// Checksums each block of a plain chunk's first roots.
void checksumBlocks(std::span<const std::byte> roots, std::span<const std::byte> colors, BlockChecksums& out);

/// Adds `roots`, of which there is at least one, to the count, bounds and largest size of `chunk`.
void includeRoots(std::span<const PackedRoot> roots, Chunk& chunk);

} // namespace grassbake::layout
