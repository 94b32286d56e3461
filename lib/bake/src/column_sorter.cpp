#include "column_sorter.h"

namespace grassbake {

ColumnSorter::Space ColumnSorter::append(size_t count) {
    const size_t start = size_;
    size_ += count;
    if (roots_.size() < size_ + kVectorSlack) {
        const size_t room = size_ * 3 / 2 + kVectorSlack;
        roots_.resize(room);
        colors_.resize(hasColor_ ? room : 0);
        keys_.resize(room);
    }
    return {roots_.data() + start, hasColor_ ? colors_.data() + start : nullptr, keys_.data() + start};
}

void ColumnSorter::writeChunks(glm::ivec3 lowestCell, ChunkBatch& out) {
    const std::span<SortKey> keys(keys_.data(), size_);
    const auto indexOf = [](SortKey key) { return key & ((SortKey{1} << kKeyIndexBits) - 1); };
    const auto placeOf = [](SortKey key) { return key >> kKeyIndexBits; };
    const auto chunkOf = [](SortKey key) { return key >> (kKeyIndexBits + kKeyOrderBits); };
    sort_(keys.data(), keys.size(), hwy::SortAscending());

    // The few roots that tie are ordered by their own bits.
    const auto bitsOf = [&](SortKey key) {
        return std::pair(std::bit_cast<uint64_t>(roots_[indexOf(key)]), hasColor_ ? colors_[indexOf(key)] : 0);
    };
    for (auto tie = keys.begin(); (tie = std::ranges::adjacent_find(tie, keys.end(), {}, placeOf)) != keys.end();) {
        const auto end = std::find_if(tie, keys.end(), [&](SortKey key) { return placeOf(key) != placeOf(*tie); });
        std::ranges::sort(tie, end, {}, bitsOf);
        tie = end;
    }

    sortedRoots_.resize(roots_.size());
    sortedColors_.resize(colors_.size());
    for (size_t at = 0; at < size_; ++at)
        sortedRoots_[at] = roots_[indexOf(keys[at])];
    for (size_t at = 0; hasColor_ && at < size_; ++at)
        sortedColors_[at] = colors_[indexOf(keys[at])];
    for (size_t start = 0; start < size_;) {
        const SortKey chunk = chunkOf(keys[start]);
        const auto end = static_cast<size_t>(std::ranges::upper_bound(keys, chunk, {}, chunkOf) - keys.begin());
        out.add(lowestCell + glm::ivec3(0, chunk, 0), {sortedRoots_.data() + start, end - start},
                hasColor_ ? std::span(sortedColors_).subspan(start, end - start) : std::span<PackedColor>());
        start = end;
    }
}

} // namespace grassbake
