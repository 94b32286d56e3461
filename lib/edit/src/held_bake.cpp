#include "edit/held_bake.h"

#include <grassbake/file.h>

#include <fmt/core.h>

namespace grassbake::edit {

void HeldFile::write(uint64_t offset, std::span<const std::byte> bytes) {
    if (offset + bytes.size() > kMaxHeldBytes)
        throw Error("bake-too-large",
                    fmt::format("the bake is over {} GiB, the most that the viewer holds", kMaxHeldBytes >> 30),
                    "Lower the density, give the recipe a \"region\", or bake it to a file and open that.");
    SplicedFile::write(offset, bytes);
}

void Splicer::beginLayer(LayerInfo info, const Look& look) {
    hasColor_ = info.hasColor;
    info.look = look;
    writer_.beginLayer(std::move(info));
}

void Splicer::borrow(const HeldBake& bake, std::span<const Chunk> chunks) {
    if (chunks.empty())
        return;
    file_->borrow(writer_.size(), bake.source, chunks.front().offset, chunkBytes(chunks, hasColor_));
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
