#include "edit/held_bake.h"

#include <grassbake/file.h>

#include <fmt/core.h>

namespace grassbake::edit {

template <class Visit>
void SplicedFile::forEachExtent(uint64_t offset, uint64_t count, const Visit& visit) const {
    auto extent = std::ranges::upper_bound(extents_, offset, {}, &Extent::offset) - 1;
    for (const uint64_t end = offset + count; offset < end; ++extent) {
        const uint64_t skipped = offset - extent->offset;
        const uint64_t size = std::min(end - offset, extent->size - skipped);
        visit(Extent{offset, size, extent->source, extent->first + skipped});
        offset += size;
    }
}

void SplicedFile::read(uint64_t offset, std::span<std::byte> out) const {
    forEachExtent(offset, out.size(), [&](const Extent& extent) {
        extent.source->read(extent.first, out.subspan(extent.offset - offset, extent.size));
    });
}

void SplicedFile::write(uint64_t offset, std::span<const std::byte> bytes) {
    if (offset + bytes.size() > kMaxHeldBytes)
        throw Error("bake-too-large",
                    fmt::format("the bake is over {} GiB, the most that the viewer holds", kMaxHeldBytes >> 30),
                    "Lower the density, give the recipe a \"region\", or bake it to a file and open that.");
    insert({offset, bytes.size(), std::make_shared<MemoryFile>(std::vector(bytes.begin(), bytes.end())), 0});
}

void SplicedFile::borrow(uint64_t offset, const std::shared_ptr<const ByteSource>& source, uint64_t first,
                         uint64_t count) {
    const auto* spliced = dynamic_cast<const SplicedFile*>(source.get());
    if (spliced == nullptr) {
        insert({offset, count, source, first});
        return;
    }
    // Borrowing its extents instead keeps reads one step deep, and lets replaced chunks go.
    spliced->forEachExtent(first, count, [&](Extent extent) {
        extent.offset += offset - first;
        insert(std::move(extent));
    });
}

void SplicedFile::insert(Extent extent) {
    if (extent.size == 0)
        return;
    const std::scoped_lock lock(inserting_);
    size_ = std::max(size_, extent.offset + extent.size);
    const auto place = std::ranges::upper_bound(extents_, extent.offset, {}, &Extent::offset);
    extents_.insert(place, std::move(extent));
}

void Splicer::beginLayer(LayerInfo info, const Look& look) {
    hasColor_ = info.hasColor;
    info.look = look;
    writer_.beginLayer(std::move(info));
}

uint64_t Splicer::bytesOf(std::span<const Chunk> neighbours) const {
    return neighbours.back().offset + chunkBytes(neighbours.back(), hasColor_) - neighbours.front().offset;
}

void Splicer::borrow(const HeldBake& bake, std::span<const Chunk> chunks) {
    if (chunks.empty())
        return;
    file_->borrow(writer_.size(), bake.source, chunks.front().offset, bytesOf(chunks));
    writer_.append(chunks, {}); // their data is in place already
}

void Splicer::add(const ChunkBatch& batch, std::span<const Chunk> chunks) {
    if (!chunks.empty())
        writer_.append(chunks, batch.bytes().subspan(chunks.front().offset, bytesOf(chunks)));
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
