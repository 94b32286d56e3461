#include "image_readers.h"

#include <grassbake/error.h>
#include <grassbake/import.h>

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <array>
#include <bit>

namespace grassbake {
namespace {

constexpr size_t kPixelsPerTask = 1 << 16;

/// A sample on the scale of a map: integers as they are, floats from 0 to 65535 with NaN as 0.
template <class Sample>
auto toMapValue(Sample sample) {
    if constexpr (std::is_floating_point_v<Sample>)
        return static_cast<uint16_t>(sample > 0 ? std::min(sample, 1.0f) * 65535 + 0.5f
                                                : 0); // NOLINT(bugprone-incorrect-roundings): never negative
    else
        return sample;
}

/// Bit c of `varies` is set if channel c is not constant, and bit c of `differsFrom[d]` if channels c and d disagree.
struct ChannelSurvey {
    unsigned varies = 0;
    std::array<unsigned, 4> differsFrom{};

    ChannelSurvey operator|(ChannelSurvey other) const {
        other.varies |= varies;
        for (size_t channel = 0; channel < differsFrom.size(); ++channel)
            other.differsFrom[channel] |= differsFrom[channel];
        return other;
    }
};

template <class Sample, size_t Channels>
ChannelSurvey surveyPixels(const Sample* samples, size_t begin, size_t end) {
    using Value = decltype(toMapValue(Sample{}));
    // Dithering and lossy codecs leave the channels of a grey image this far apart.
    constexpr Value kNoise = std::numeric_limits<Value>::max() / 255 * 2;
    std::array<Value, Channels> changes{};
    std::array<std::array<Value, Channels>, Channels> gaps{};
    for (size_t pixel = begin; pixel < end; ++pixel)
        for (size_t c = 0; c < Channels; ++c) {
            const Value value = toMapValue(samples[pixel * Channels + c]);
            changes[c] |= static_cast<Value>(value ^ toMapValue(samples[c]));
            for (size_t d = 0; d < c; ++d) {
                const Value other = toMapValue(samples[pixel * Channels + d]);
                gaps[c][d] = std::max(gaps[c][d], static_cast<Value>(std::max(value, other) - std::min(value, other)));
            }
        }
    ChannelSurvey survey;
    for (size_t c = 0; c < Channels; ++c) {
        survey.varies |= changes[c] != 0 ? 1u << c : 0;
        for (size_t d = 0; d < c; ++d)
            survey.differsFrom[d] |= gaps[c][d] > kNoise ? 1u << c : 0;
    }
    return survey;
}

ChannelSurvey surveyChannels(const Image& image) {
    return tbb::parallel_reduce(
        tbb::blocked_range<size_t>(0, image.pixelCount(), kPixelsPerTask), ChannelSurvey(),
        [&](const tbb::blocked_range<size_t>& pixels, const ChannelSurvey& before) {
            return before | importer::withSampleType(image.type, [&]<class Sample>(Sample) {
                       const auto survey = image.channels == 2   ? surveyPixels<Sample, 2>
                                           : image.channels == 3 ? surveyPixels<Sample, 3>
                                                                 : surveyPixels<Sample, 4>;
                       return survey(image.samples<Sample>(), pixels.begin(), pixels.end());
                   });
        },
        std::bit_or());
}

bool hasAlpha(const Image& image) {
    return image.channels % 2 == 0;
}

uint32_t channelThatVaries(const Image& image, const std::filesystem::path& path) {
    if (image.channels == 1)
        return 0;
    const auto ambiguous = [&](std::string_view cause) {
        return Error("map-ambiguous", fmt::format("{}: {}", toUtf8(path), cause),
                     "Say which channel holds the grass with --channel r, g, b or a (\"channel\" in a recipe).");
    };
    const ChannelSurvey survey = surveyChannels(image);
    if (survey.varies != 0) {
        const auto first = static_cast<uint32_t>(std::countr_zero(survey.varies));
        if ((survey.differsFrom[first] & survey.varies) != 0)
            throw ambiguous("several channels vary and disagree, as in a splat map");
        return first;
    }
    constexpr unsigned kGreenAndBlue = 0b110;
    if (image.channels >= 3 && (survey.differsFrom[0] & kGreenAndBlue) != 0)
        throw ambiguous("the image is one flat colour, and not a grey");
    // A mask that is painted in alpha and then erased is white and wholly transparent.
    if (hasAlpha(image) && image.value(image.channels - 1) <= 0 && image.value(0) > 0)
        throw ambiguous("the image is one flat grey, and wholly transparent");
    return 0;
}

uint32_t channelCalled(Channel channel, const Image& image, const std::filesystem::path& path) {
    if (channel != Channel::Alpha)
        return image.channels < 3 ? 0 : static_cast<uint32_t>(channel);
    if (!hasAlpha(image))
        throw Error("map-no-alpha", fmt::format("{}: the image has no alpha channel", toUtf8(path)),
                    "Save it with alpha, or choose another --channel.");
    return image.channels - 1;
}

template <class In, class Convert>
Image convertChannel(const Image& image, uint32_t channel, SampleType type, const Convert& convert) {
    Image result = Image::allocate(image.width, image.height, 1, type);
    tbb::parallel_for(tbb::blocked_range<size_t>(0, image.pixelCount(), kPixelsPerTask), [&](const auto& pixels) {
        const size_t stride = image.channels;
        const In* in = image.samples<In>() + channel;
        auto* out = result.samples<decltype(convert(In{}))>();
        for (size_t pixel = pixels.begin(), end = pixels.end(); pixel < end; ++pixel)
            out[pixel] = convert(in[pixel * stride]);
    });
    return result;
}

} // namespace

Image importer::selectChannel(const Image& image, uint32_t channel) {
    if (image.channels == 1)
        return image;
    return withSampleType(image.type, [&]<class Sample>(Sample) {
        return convertChannel<Sample>(image, channel, image.type, [](Sample sample) { return sample; });
    });
}

Image extractMap(const Image& image, std::optional<Channel> channel, const std::filesystem::path& path) {
    const uint32_t index = channel ? channelCalled(*channel, image, path) : channelThatVaries(image, path);
    if (image.type == SampleType::F32)
        return convertChannel<float>(image, index, SampleType::U16, [](float sample) { return toMapValue(sample); });
    return importer::selectChannel(image, index);
}

} // namespace grassbake
