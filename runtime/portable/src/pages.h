#pragma once

#include <grassbake/portable.h>

namespace grassbake {

/// The CPU's copy of the texture grassbakePages. Each of its regions grows by whole layers as it is written.
class Pages {
public:
    enum Region { Pool, Cuts, Plants, RegionCount };

    /// It sets aside addresses for `expectedBytes`, which take memory only as they are used.
    explicit Pages(size_t expectedBytes);

    /// Gives a region room for so many bytes, and no more than it must.
    void reserve(Region region, size_t bytes);
    /// `offset` is in bytes from the start of the region, and both it and the size are whole words.
    void write(Region region, size_t offset, std::span<const std::byte> bytes);
    /// It holds until the next write().
    [[nodiscard]] uint32_t firstPage(Region region) const;
    [[nodiscard]] std::span<const uint32_t> words() const { return words_; }
    /// Sets the members of `lists` that describe the pages, and forgets what has changed.
    void publish(PortableLists& lists);

private:
    [[nodiscard]] size_t firstLayer(Region region) const;
    void grow(Region region, size_t layers);

    std::vector<uint32_t> words_;
    std::array<size_t, RegionCount> layers_{};
    std::vector<glm::uvec2> changed_; ///< the first and the end of the changed rows of each layer
};

} // namespace grassbake
