#pragma once

#include <grassbake/byte_source.h>
#include <grassbake/error.h>
#include <grassbake/format.h>

#include <functional>

namespace grassbake {

/// The id of every Error that means "these bytes are not a whole .grass file", as opposed to "they cannot be read".
constexpr std::string_view kInvalidFileError = "grass-invalid";

/// A chunk's roots, or a prefix of them.
struct ChunkData {
    std::vector<PackedRoot> roots;
    std::vector<PackedColor> colors; ///< one a root, or empty if the layer has no colour

    void resize(size_t count, bool hasColor) {
        roots.resize(count);
        colors.resize(hasColor ? count : 0);
    }
};

/// Gives a tile of a set the plant that has a digest, or throws Error. A caller that wants only roots may give null.
using FindPlant = std::function<std::shared_ptr<const Plant>(uint64_t digest)>;

class PatternCurve;
namespace packed {
class Unpackers;
}

/// An open .grass file. The file may be damaged or hostile: that throws Error, at open or at the read that meets it.
/// Copies share the file, and several threads may read at once.
class Reader {
public:
    /// Reads and checks the header, the directory, the plants and the tree, but no roots.
    explicit Reader(std::shared_ptr<const ByteSource> source, const FindPlant& findPlant = {});
    /// A file, or the folder of a tile set, which is then read as TileSet::joined(). One tile of a set finds its
    /// plants beside it.
    explicit Reader(const std::filesystem::path& path);

    [[nodiscard]] const ByteSource& source() const { return *source_; }
    [[nodiscard]] const Directory& directory() const { return *directory_; }
    [[nodiscard]] const std::vector<Layer>& layers() const { return directory_->layers; }

    /// Reads and verifies the first `count` roots, or all if there are fewer, reusing the memory of `out`. It costs
    /// what readablePrefix() roots do.
    void read(const LayerInfo& layer, const Chunk& chunk, ChunkData& out, uint32_t count = kMaxChunkRoots) const;

    /// Reads and verifies one or more neighbours in Layer::chunks as they are stored, for Writer::append().
    /// Returns the part of `buffer` that holds them.
    std::span<const std::byte> readStored(const LayerInfo& layer, std::span<const Chunk> chunks,
                                          std::vector<std::byte>& buffer) const;

    /// Reads all of `chunk` into `scratch`, in any order, and also checks that its directory entry describes those
    /// roots.
    void validate(const LayerInfo& layer, const Chunk& chunk, ChunkData& scratch) const;

private:
    [[nodiscard]] const PatternCurve& curveOf(const LayerInfo& layer) const;

    std::shared_ptr<const ByteSource> source_;
    std::shared_ptr<const Directory> directory_;
    std::vector<std::shared_ptr<const PatternCurve>> curves_; ///< for each layer
    std::shared_ptr<packed::Unpackers> unpackers_;
};

} // namespace grassbake
