#pragma once

#include "bake/rules.h"

#include <grassbake/box.h>

#include <cstring>

namespace grassbake::edit {

using TexelBox = Box<2, int>;

/// An image that is being painted: one channel of a map file, or a page of a layer's paint. The baker shares its
/// pixels.
class Canvas {
public:
    /// Changes are noted, and undone, in squares of so many texels.
    static constexpr int kSquareSide = 64;

    /// A texel's bytes: one U8 or U16 channel, or U8 RGBA with red lowest.
    using Sample = uint32_t;

    /// `pixels` are as `path` has them now.
    Canvas(std::filesystem::path path, std::optional<Channel> fileChannel, Image pixels);

    [[nodiscard]] glm::ivec2 size() const { return {image.width, image.height}; }
    [[nodiscard]] size_t texelBytes() const { return image.channels * sampleBytes(image.type); }
    [[nodiscard]] const std::byte* bytesAt(glm::ivec2 texel) const { return image.pixels.get() + offsetOf(texel); }
    [[nodiscard]] Sample sampleIn(const std::byte* bytes) const {
        Sample value = 0;
        std::memcpy(&value, bytes, texelBytes());
        return value;
    }
    [[nodiscard]] Sample sample(glm::ivec2 texel) const { return sampleIn(bytesAt(texel)); }
    void setSample(glm::ivec2 texel, Sample value);

    /// Of the pixels as they are now.
    [[nodiscard]] uint64_t checksum() const;
    /// Says that the file now holds these pixels.
    void markSaved();
    /// Whether the pixels differ from those last read or saved.
    [[nodiscard]] bool isPainted() const { return checksum() != savedChecksum; }
    /// Whether `map` is what was last read or saved.
    [[nodiscard]] bool cameFrom(const Image& map) const;

    /// Around the texels changed since the last call, a box for each square.
    [[nodiscard]] std::vector<TexelBox> takeChanges();

    std::filesystem::path file;
    std::optional<Channel> channel; ///< as the recipe has it
    Image image;
    std::optional<Paint::Place> page;
    bool isNew = false; ///< a page that has no file yet; it started blank
    uint64_t savedChecksum = 0;

private:
    [[nodiscard]] size_t offsetOf(glm::ivec2 texel) const {
        return static_cast<size_t>(int64_t{texel.y} * image.width + texel.x) * texelBytes();
    }

    mutable std::optional<uint64_t> checksum_; ///< worked out when asked for
    std::vector<TexelBox> changes_;            ///< by square
    std::vector<size_t> changedSquares_;
};

/// The file that `map` stands for on a ground.
[[nodiscard]] const std::filesystem::path& fileOf(const MapLookup& map, const Ground& ground);

/// Whether two paths name one file, which need not exist yet.
[[nodiscard]] bool sameFile(const std::filesystem::path& a, const std::filesystem::path& b);

/// Calls visit(map) for each of a layer's maps whose pixels the baker reads as they are: all but colour.
template <class Layer, class Visit>
void forEachLiveMap(Layer& layer, const Visit& visit) {
    forEachMap(layer, [&](auto& map, bool isColor) {
        if (!isColor)
            visit(map);
    });
}

} // namespace grassbake::edit
