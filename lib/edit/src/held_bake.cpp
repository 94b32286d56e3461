#include "edit/held_bake.h"

#include <grassbake/file.h>
#include <grassbake/tile_set.h>

namespace grassbake::edit {

void Splicer::beginLayer(LayerInfo info, const Look& look) {
    hasColor_ = info.hasColor;
    info.look = look;
    writer_.beginLayer(std::move(info));
}

void Splicer::borrow(const std::shared_ptr<const ByteSource>& source, std::span<const Chunk> chunks) {
    if (chunks.empty())
        return;
    file_->borrow(writer_.size(), source, chunks.front().offset, chunkBytes(chunks, hasColor_));
    writer_.append(chunks, {}); // their data is in place already
}

void Splicer::add(const ChunkBatch& batch, std::span<const Chunk> chunks) {
    if (!chunks.empty())
        writer_.append(chunks, batch.bytes().subspan(chunks.front().offset, chunkBytes(chunks, hasColor_)));
}

HeldBake Splicer::finish() {
    writer_.finish();
    return HeldBake(file_);
}

HeldBake restyled(const HeldBake& bake, const IsShown& isShown, const TriedLooks& looks) {
    if (looks.empty() && std::ranges::all_of(bake.reader.layers(), isShown, &Layer::name))
        return bake;
    Splicer splicer;
    for (const Layer& layer : bake.reader.layers()) {
        Look look = layer.look;
        for (const auto& [key, tried] : looks)
            if (key.first == layer.name)
                std::ranges::copy(key.second->in(tried), key.second->in(look).begin());
        splicer.beginLayer(layer, look);
        if (isShown(layer.name))
            splicer.borrow(bake.source, layer.chunks);
    }
    return splicer.finish();
}

HeldBake openBake(const std::filesystem::path& path) {
    // Larger files are streamed from disk, where writing over them in place spoils what is not yet resident.
    constexpr uint64_t kMaxCopiedBytes = uint64_t{1} << 30;
    HeldBake file(openGrass(path), plantsBeside(path));
    if (file.source->size() > kMaxCopiedBytes)
        return file;
    constexpr size_t kChunksAtOnce = 16;
    const auto copy = std::make_shared<SplicedFile>(file.source->name());
    Writer writer(*copy);
    std::vector<std::byte> buffer;
    for (const Layer& layer : file.reader.layers()) {
        writer.beginLayer(layer);
        for (size_t first = 0; first < layer.chunks.size(); first += kChunksAtOnce) {
            const auto chunks =
                std::span(layer.chunks).subspan(first, std::min(kChunksAtOnce, layer.chunks.size() - first));
            writer.append(chunks, file.reader.readStored(layer, chunks, buffer));
        }
    }
    writer.finish();
    return HeldBake(copy);
}

void writeBake(const Reader& bake, const std::filesystem::path& path) {
    OutputFile file(path);
    std::vector<std::byte> buffer(size_t{1} << 20);
    while (file.size() < bake.source().size()) {
        const auto block =
            std::span(buffer).first(std::min<uint64_t>(buffer.size(), bake.source().size() - file.size()));
        bake.source().read(file.size(), block);
        file.append(block);
    }
    file.commit();
}

} // namespace grassbake::edit
