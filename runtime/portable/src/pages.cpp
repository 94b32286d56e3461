#include "pages.h"

#include "portable/layout.h"

#include <cstring>
#include <numeric>
#include <utility>

namespace grassbake {
namespace {

constexpr uint32_t kSide = PortableLists::kPagesSide;
constexpr size_t kLayerWords = size_t{kSide} * kSide;
constexpr glm::uvec2 kNoRows(kSide, 0);
static_assert(kSide == 1U << glsl::kPagesSideBits);

} // namespace

Pages::Pages(size_t expectedBytes) {
    words_.reserve(expectedBytes / sizeof(uint32_t)); // WebAssembly never gives back what a move would leave behind
    grow(Pool, 2);                                    // some engines take an array of one layer for a plain texture
}

size_t Pages::firstLayer(Region region) const {
    return std::accumulate(layers_.begin(), layers_.begin() + region, size_t{0});
}

uint32_t Pages::firstPage(Region region) const {
    return static_cast<uint32_t>(firstLayer(region) * kLayerWords / glsl::kPageWords);
}

void Pages::grow(Region region, size_t layers) {
    const size_t end = (firstLayer(region) + layers_[region]) * kLayerWords;
    const size_t added = (layers - layers_[region]) * kLayerWords;
    words_.reserve(words_.size() + added);
    words_.insert(words_.begin() + static_cast<ptrdiff_t>(end), added, 0);
    layers_[region] = layers;
    changed_.assign(words_.size() / kLayerWords, {0, kSide});
}

void Pages::reserve(Region region, size_t bytes) {
    if (const size_t needed = (bytes / sizeof(uint32_t) + kLayerWords - 1) / kLayerWords; needed > layers_[region])
        grow(region, needed);
}

void Pages::write(Region region, size_t offset, std::span<const std::byte> bytes) {
    if (bytes.empty())
        return;
    const size_t count = bytes.size() / sizeof(uint32_t);
    // Each growth has the host make its texture anew, so it takes a quarter more, up to 2 MiB.
    if (const size_t needed = (offset / sizeof(uint32_t) + count - 1) / kLayerWords + 1; needed > layers_[region])
        grow(region, needed + std::min<size_t>(needed / 4, 8));
    const size_t first = firstLayer(region) * kLayerWords + offset / sizeof(uint32_t);
    std::memcpy(&words_[first], bytes.data(), bytes.size());
    for (size_t row = first / kSide; row <= (first + count - 1) / kSide; ++row) {
        glm::uvec2& rows = changed_[row / kSide];
        const auto inLayer = static_cast<uint32_t>(row % kSide);
        rows = {std::min(rows.x, inLayer), std::max(rows.y, inLayer + 1)};
    }
}

void Pages::publish(PortableLists& lists) {
    lists.pages = words_;
    lists.pageLayers = static_cast<uint32_t>(changed_.size());
    lists.changedRows.clear();
    for (uint32_t layer = 0; layer < lists.pageLayers; ++layer)
        if (const glm::uvec2 rows = std::exchange(changed_[layer], kNoRows); rows != kNoRows)
            lists.changedRows.push_back({layer, rows.x, rows.y - rows.x});
}

} // namespace grassbake
