#pragma once

#include "scene/scene.h"

#include <map>

namespace grassbake {

/// Images that the baker makes for itself, so that one sampler serves noise and every kind of colour. Each is made
/// once, however many layers and tiles ask for it.
class MadeImages {
public:
    /// Until forgetEarlier(), it takes those of `earlier`, which may be null, in place of making them again.
    explicit MadeImages(const MadeImages* earlier)
        : earlier_(earlier != nullptr ? earlier->made_ : decltype(made_)()) {}
    void forgetEarlier() { earlier_.clear(); }

    /// Round patches that repeat, with values spread evenly over 0..1: a threshold at t leaves a share 1 - t.
    [[nodiscard]] Image noise(uint32_t salt);
    /// `image` times the linear `tint`, as 8-bit sRGB with 3 or 4 channels. Integer images are sRGB, and float ones
    /// linear. An image without pixels counts as white.
    [[nodiscard]] Image srgb(const Image& image, glm::vec3 tint);
    /// A comb map as an 8-bit flow map, whose red points right and green up. A grey one holds bearings.
    [[nodiscard]] Image directions(const Image& image);

private:
    enum class Kind { Noise, Srgb, Directions };
    using Key = std::tuple<Kind, const void*, std::array<double, 3>>;
    struct Made {
        Image source; ///< kept so that no other image takes its address
        Image image;
    };

    template <class Make>
    Image find(const Key& key, const Image& source, const Make& make);

    std::map<Key, Made> earlier_;
    std::map<Key, Made> made_;
};

/// Of a tile of noise.
constexpr double kNoisePatchesAcross = 48;

} // namespace grassbake
