#pragma once

#include "codecs.h"

#include <array>

namespace grassbake::importer {

/// What the channels of some pixels hold, on the scale of a map.
struct ChannelSurvey {
    std::array<uint16_t, 4> first{};       ///< the first pixel
    unsigned varies = 0;                   ///< bit c is set if channel c is not constant
    std::array<unsigned, 4> differsFrom{}; ///< bit c of [d] is set if channels c and d disagree
    size_t pixels = 0;
    size_t translucent = 0; ///< pixels whose alpha is below white by more than noise

    void include(const ChannelSurvey& other);
    /// The first channel that varies, or else 0.
    [[nodiscard]] uint32_t likeliest() const;
};

/// extractMap() for an image that arrives in bands of rows, from the top down. It keeps the likeliest channel so far.
/// When another becomes likelier, that one was constant until then, so the rows above can be filled in.
class MapBuilder {
public:
    /// `shape` need have no pixels.
    MapBuilder(const Image& shape, std::optional<Channel> wanted, std::filesystem::path path);

    void append(const Image& rows);
    [[nodiscard]] Image finish();

private:
    void switchTo(uint32_t channel);

    std::filesystem::path path_;
    uint32_t channels_;
    bool guessing_; ///< no channel was named, and there are several
    uint32_t channel_;
    ChannelSurvey survey_;
    Image map_;
    size_t pixelsDone_ = 0;
};

/// The channel of `image` that holds heights: `wanted`, or else the one that a map would take.
[[nodiscard]] uint32_t channelOfHeights(const Image& image, std::optional<Channel> wanted,
                                        const std::filesystem::path& path);

/// The same for any numbers. `remedy` is for the Error if that is not clear.
[[nodiscard]] uint32_t channelOfNumbers(const Image& image, std::optional<Channel> wanted,
                                        const std::filesystem::path& path, std::string_view remedy);

} // namespace grassbake::importer
