#include "map_builder.h"

#include <grassbake/error.h>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace grassbake::importer {
namespace {

/// A sample on the scale of a map: integers as they are, floats from 0 to 65535 with NaN as 0.
template <class Sample>
auto toMapValue(Sample sample) {
    if constexpr (std::is_floating_point_v<Sample>)
        return static_cast<uint16_t>(sample > 0 ? std::min(sample, 1.0f) * 65535 + 0.5f
                                                : 0); // NOLINT(bugprone-incorrect-roundings): never negative
    else
        return sample;
}

/// Compares each sample with the same one of the next pixel, and with the next few of its own. That treats all samples
/// alike, so the loop vectorises; a run of whole pixels keeps the channels apart.
template <class Sample, size_t Channels>
ChannelSurvey surveyPixels(const Sample* samples, size_t pixelCount) {
    using Value = decltype(toMapValue(Sample{}));
    constexpr size_t kRun = 16 * Channels;
    std::array<std::array<Value, kRun>, Channels + 1> gaps{}; // [n][at]: the widest from sample `at` to `at + n`
    const size_t count = pixelCount * Channels;
    for (size_t ahead = 1; ahead <= Channels; ++ahead) {
        std::array<Value, kRun> widest{};
        const auto widen = [&](size_t first, size_t at) {
            const Value a = toMapValue(samples[first + at]);
            const Value b = toMapValue(samples[first + at + ahead]);
            widest[at] = std::max(widest[at], static_cast<Value>(std::max(a, b) - std::min(a, b)));
        };
        size_t first = 0;
        for (; first + kRun + ahead <= count; first += kRun)
            for (size_t at = 0; at < kRun; ++at)
                widen(first, at);
        for (size_t at = 0; first + at + ahead < count; ++at)
            widen(first, at);
        gaps[ahead] = widest;
    }

    // Dithering and lossy codecs leave the channels of a grey image this far apart.
    constexpr Value kNoise = std::numeric_limits<Value>::max() / 255 * 2;
    ChannelSurvey survey{.pixels = pixelCount};
    if constexpr (Channels % 2 == 0)
        for (size_t alpha = Channels - 1; alpha < count; alpha += Channels)
            survey.translucent += toMapValue(samples[alpha]) < std::numeric_limits<Value>::max() - kNoise ? 1U : 0U;
    for (size_t at = 0; at < kRun; ++at) {
        const size_t channel = at % Channels;
        survey.first[channel] = toMapValue(samples[channel]);
        survey.varies |= gaps[Channels][at] != 0 ? 1U << channel : 0;
        for (size_t other = channel + 1; other < Channels; ++other)
            survey.differsFrom[channel] |= gaps[other - channel][at] > kNoise ? 1U << other : 0;
    }
    return survey;
}

ChannelSurvey surveyChannels(const Image& image) {
    return withSampleType(image.type, [&]<class Sample>(Sample) {
        constexpr std::array kByChannels{surveyPixels<Sample, 2>, surveyPixels<Sample, 3>, surveyPixels<Sample, 4>};
        return kByChannels[image.channels - 2](image.samples<Sample>(), image.pixelCount());
    });
}

bool hasAlpha(uint32_t channels) {
    return channels % 2 == 0;
}

/// The channel to read when none is named. `white` is on the scale of the survey.
uint32_t unambiguousChannel(ChannelSurvey survey, uint32_t channels, uint16_t white, const std::filesystem::path& path,
                            std::string_view remedy) {
    const auto refuseIf = [&](bool ambiguous, std::string_view cause) {
        if (ambiguous)
            throw Error("map-ambiguous", fmt::format("{}: {}", toUtf8(path), cause), std::string(remedy));
    };
    const unsigned alpha = hasAlpha(channels) ? 1U << (channels - 1) : 0;
    if (survey.translucent == 0)
        survey.varies &= ~alpha;
    refuseIf((survey.differsFrom[survey.likeliest()] & survey.varies) != 0,
             "several channels vary and disagree, as in a splat map");

    constexpr unsigned kGreenAndBlue = 0b110;
    const bool grey = channels < 3 || (survey.differsFrom[0] & kGreenAndBlue) == 0;
    if (survey.varies == 0) {
        refuseIf(!grey, "the image is one flat colour, and not a grey");
        // A mask that is painted in alpha and then erased is white and wholly transparent.
        refuseIf(alpha != 0 && survey.first[channels - 1] == 0 && survey.first[0] > 0,
                 "the image is one flat grey, and wholly transparent");
    } else if (survey.varies == alpha) {
        // Under white it makes little difference whether those pixels are a mask or a slip.
        refuseIf(survey.translucent <= 1 + survey.pixels / 100 && 2 * survey.translucent < survey.pixels &&
                     !(grey && survey.first[0] == white),
                 "the image is one flat colour, and opaque but for a few pixels");
    }
    return survey.likeliest();
}

/// Floats stretched to 0..1, since a survey clamps them, and heights are in metres.
Image stretched(const Image& floats) {
    const std::span<const float> samples(floats.samples<float>(), floats.pixelCount() * floats.channels);
    const auto isAlpha = [&](size_t at) { return hasAlpha(floats.channels) && (at + 1) % floats.channels == 0; };
    Box<1, float> range;
    for (size_t at = 0; at < samples.size(); ++at)
        if (std::isfinite(samples[at]) && !isAlpha(at))
            range.include(glm::vec<1, float>(samples[at]));
    const float span = std::max(range.max.x - range.min.x, 1e-20F);
    Image image = Image::allocate(floats.width, floats.height, floats.channels, SampleType::U16);
    for (size_t at = 0; at < samples.size(); ++at)
        image.samples<uint16_t>()[at] = toMapValue(isAlpha(at) ? samples[at] : (samples[at] - range.min.x) / span);
    return image;
}

uint32_t channelCalled(Channel channel, uint32_t channels, const std::filesystem::path& path) {
    if (channel != Channel::Alpha)
        return channels < 3 ? 0 : static_cast<uint32_t>(channel);
    if (!hasAlpha(channels))
        throw Error("map-no-alpha", fmt::format("{}: the image has no alpha channel", toUtf8(path)),
                    "Save it with alpha, or choose another --channel.");
    return channels - 1;
}

template <class Sample, size_t Channels>
void copyChannel(const Sample* in, size_t count, decltype(toMapValue(Sample{}))* out) {
    for (size_t pixel = 0; pixel < count; ++pixel)
        out[pixel] = toMapValue(in[pixel * Channels]);
}

} // namespace

void ChannelSurvey::include(const ChannelSurvey& other) {
    if (pixels == 0)
        first = other.first;
    varies |= other.varies;
    pixels += other.pixels;
    translucent += other.translucent;
    for (size_t channel = 0; channel < first.size(); ++channel) {
        varies |= other.first[channel] != first[channel] ? 1U << channel : 0;
        differsFrom[channel] |= other.differsFrom[channel];
    }
}

uint32_t ChannelSurvey::likeliest() const {
    return varies == 0 ? 0 : static_cast<uint32_t>(std::countr_zero(varies));
}

MapBuilder::MapBuilder(const Image& shape, std::optional<Channel> wanted, std::filesystem::path path)
    : path_(std::move(path)), channels_(shape.channels), guessing_(!wanted && channels_ > 1),
      channel_(channelCalled(wanted.value_or(Channel::Red), channels_, path_)),
      map_(Image::allocate(shape.width, shape.height, 1, shape.type == SampleType::U8 ? shape.type : SampleType::U16)) {
}

void MapBuilder::append(const Image& rows) {
    if (guessing_) {
        survey_.include(surveyChannels(rows));
        switchTo(survey_.likeliest());
    }
    withSampleType(rows.type, [&]<class Sample>(Sample) {
        constexpr std::array kByChannels{copyChannel<Sample, 1>, copyChannel<Sample, 2>, copyChannel<Sample, 3>,
                                         copyChannel<Sample, 4>};
        kByChannels[channels_ - 1](rows.samples<Sample>() + channel_, rows.pixelCount(),
                                   map_.samples<decltype(toMapValue(Sample{}))>() + pixelsDone_);
    });
    pixelsDone_ += rows.pixelCount();
}

Image MapBuilder::finish() {
    if (guessing_)
        switchTo(unambiguousChannel(
            survey_, channels_, static_cast<uint16_t>(whiteOf(map_.type)), path_,
            "Say which channel holds the grass with --channel r, g, b or a (\"channel\" in a recipe)."));
    return map_;
}

void MapBuilder::switchTo(uint32_t channel) {
    if (std::exchange(channel_, channel) == channel)
        return;
    withSampleType(map_.type, [&]<class Sample>(Sample) {
        std::fill_n(map_.samples<Sample>(), pixelsDone_, static_cast<Sample>(survey_.first[channel]));
    });
}

uint32_t channelOfNumbers(const Image& image, std::optional<Channel> wanted, const std::filesystem::path& path,
                          std::string_view remedy) {
    if (wanted || image.channels == 1)
        return channelCalled(wanted.value_or(Channel::Red), image.channels, path);
    const Image values = image.type == SampleType::F32 ? stretched(image) : image;
    return unambiguousChannel(surveyChannels(values), image.channels, static_cast<uint16_t>(whiteOf(values.type)), path,
                              remedy);
}

uint32_t channelOfHeights(const Image& image, std::optional<Channel> wanted, const std::filesystem::path& path) {
    return channelOfNumbers(
        image, wanted, path,
        "Name the one that holds the heights with the ground's \"channel\" in a recipe. Heights that "
        "are packed into several channels must first be saved as 16-bit or float grey.");
}

} // namespace grassbake::importer
