#pragma once

#include "format/spliced_file.h"

#include <grassbake/reader.h>
#include <grassbake/writer.h>

namespace grassbake::edit {

/// The most that the viewer bakes into memory.
constexpr uint64_t kMaxHeldBytes = uint64_t{4} << 30;

/// A bake in memory, whose new versions share the old one's chunks.
class HeldFile final : public SplicedFile {
public:
    HeldFile() : SplicedFile("(the bake in memory)") {}

    /// Throws Error past kMaxHeldBytes.
    void write(uint64_t offset, std::span<const std::byte> bytes) override;
};

/// An open .grass file whose chunks another can borrow.
struct HeldBake {
    explicit HeldBake(const std::shared_ptr<const ByteSource>& bytes, const FindPlant& findPlant = {})
        : source(bytes), reader(bytes, findPlant) {}

    std::shared_ptr<const ByteSource> source;
    Reader reader;
};

/// Makes a file of borrowed and new chunks. The cost follows the directory and the new chunks.
class Splicer {
public:
    void beginLayer(LayerInfo info, const Look& look);
    /// `chunks` are neighbours in a layer of `bake` that has the same grid, and colour or none, as the current one.
    void borrow(const HeldBake& bake, std::span<const Chunk> chunks);
    void add(const ChunkBatch& batch, std::span<const Chunk> chunks);
    [[nodiscard]] HeldBake finish();

private:
    std::shared_ptr<HeldFile> file_ = std::make_shared<HeldFile>();
    Writer writer_{*file_};
    bool hasColor_ = false;
};

/// Writes every byte of `bake` to `path`, whole or not at all.
void writeBake(const Reader& bake, const std::filesystem::path& path);

} // namespace grassbake::edit
