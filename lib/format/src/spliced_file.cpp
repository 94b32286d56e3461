#include "format/spliced_file.h"

namespace grassbake {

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

std::string SplicedFile::nameAt(uint64_t offset) const {
    std::string name;
    forEachExtent(offset, 1, [&](const Extent& extent) { name = extent.source->name(); });
    return name;
}

void SplicedFile::read(uint64_t offset, std::span<std::byte> out) const {
    forEachExtent(offset, out.size(), [&](const Extent& extent) {
        extent.source->read(extent.first,
                            out.subspan(static_cast<size_t>(extent.offset - offset), static_cast<size_t>(extent.size)));
    });
}

void SplicedFile::write(uint64_t offset, std::span<const std::byte> bytes) {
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

} // namespace grassbake
