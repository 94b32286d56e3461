#pragma once

#include "format/spliced_file.h"

#include <grassbake/reader.h>
#include <grassbake/writer.h>

namespace grassbake::edit {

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
    /// `chunks` lie end to end in `source`, and have the same grid, and colour or none, as the current layer.
    void borrow(const std::shared_ptr<const ByteSource>& source, std::span<const Chunk> chunks);
    void add(const ChunkBatch& batch, std::span<const Chunk> chunks);
    [[nodiscard]] HeldBake finish();

private:
    std::shared_ptr<SplicedFile> file_ = std::make_shared<SplicedFile>("(the bake in memory)");
    Writer writer_{*file_};
    bool hasColor_ = false;
};

/// By a layer's name. Each Look counts only for its field.
using TriedLooks = std::map<std::pair<std::string, const LookField*>, Look>;
using IsShown = std::function<bool(const std::string& layer)>;

/// `bake` with other looks, and with no chunks in the layers that are not shown.
[[nodiscard]] HeldBake restyled(const HeldBake& bake, const IsShown& isShown, const TriedLooks& looks);

/// A .grass file or a tile set. Unless it is large it is copied into memory, so that writing over it spoils nothing.
[[nodiscard]] HeldBake openBake(const std::filesystem::path& path);

/// Writes every byte of `bake` to `path`, whole or not at all.
void writeBake(const Reader& bake, const std::filesystem::path& path);

} // namespace grassbake::edit
