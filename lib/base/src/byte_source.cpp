#include <grassbake/byte_source.h>

#include <algorithm>

namespace grassbake {

void MemoryFile::read(uint64_t offset, std::span<std::byte> out) const {
    std::copy_n(bytes.data() + offset, out.size(), out.data());
}

void MemoryFile::write(uint64_t offset, std::span<const std::byte> data) {
    const std::scoped_lock lock(writing_);
    bytes.resize(std::max(bytes.size(), static_cast<size_t>(offset + data.size())));
    std::ranges::copy(data, bytes.data() + offset);
}

void BorrowedBytes::read(uint64_t offset, std::span<std::byte> out) const {
    std::copy_n(bytes_.data() + offset, out.size(), out.data());
}

} // namespace grassbake
