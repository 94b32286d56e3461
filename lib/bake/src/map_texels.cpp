#include "map_texels.h"

namespace grassbake {
namespace {

/// The lookup's value at a texel's centre. The texel may be outside the image.
float texelValue(const Lookup& lookup, glm::i64vec2 texel) {
    const Image& image = lookup.sampler.image;
    const glm::i64vec2 size(image.width, image.height);
    const glm::i64vec2 within =
        lookup.sampler.repeat ? (texel % size + size) % size : glm::clamp(texel, glm::i64vec2(0), size - int64_t{1});
    const auto index = static_cast<size_t>(within.y * size.x + within.x);
    const int wide =
        image.type == SampleType::U8 ? image.samples<uint8_t>()[index] * 257 : image.samples<uint16_t>()[index];
    return lookup.ramp(static_cast<float>(wide) * (1 / 65535.0F));
}

} // namespace

float ceilingOver(const Lookup& lookup, glm::dvec2 uvMin, glm::dvec2 uvMax, double texelBudget) {
    constexpr float kWorthwhile = 0.5F;
    constexpr double kRoundingTexels = 0.125;
    constexpr float kRoundingValue = 1e-6F;
    const glm::dvec2 size(lookup.sampler.image.width, lookup.sampler.image.height);
    const Window texels{floorToInt(uvMin * size - 0.5 - kRoundingTexels),
                        floorToInt(uvMax * size + 0.5 + kRoundingTexels)};
    const glm::dvec2 extent(texels.max - texels.min + int64_t{1});
    // A very steep ramp would magnify the sampler's rounding past any allowance.
    if (texels.empty() || extent.x * extent.y > texelBudget || std::abs(lookup.ramp.scale) > 1000)
        return 1;
    float ceiling = 0;
    for (int64_t y = texels.min.y; y <= texels.max.y; ++y) {
        for (int64_t x = texels.min.x; x <= texels.max.x; ++x) {
            ceiling = std::max(ceiling, texelValue(lookup, {x, y}));
            if (ceiling > kWorthwhile)
                return 1;
        }
    }
    return ceiling + kRoundingValue * std::abs(lookup.ramp.scale);
}

void keepTuftsOffDarkTexels(const Factor& map, Candidates& candidates, float radius, float* room) {
    constexpr float kDarkShare = 0.1F;
    constexpr int64_t kMostTapsAcross = 12;
    const Lookup& lookup = map.lookup;
    const glm::vec2 size(lookup.sampler.image.width, lookup.sampler.image.height);
    float* const values = candidates.scratch();
    kernels::sampleMap(lookup.sampler, candidates, lookup.lane, values);

    for (size_t index = 0; index < candidates.count; ++index) {
        const glm::vec2 at = glm::vec2(candidates[lookup.lane][index], candidates[lookup.lane + 1][index]) * size;
        const glm::vec2 texelsPerMetre =
            glm::max(glm::vec2(candidates[map.rateLane][index], candidates[map.rateLane + 1][index]) * size, 1e-6F);
        const Window texels{floorToInt(at - radius * texelsPerMetre), floorToInt(at + radius * texelsPerMetre)};
        // On a fine map a dark texel stands for those that were stepped over on each side of it.
        const glm::i64vec2 stride = (texels.max - texels.min) / kMostTapsAcross + int64_t{1};
        const glm::vec2 halfWidth = glm::vec2(stride) - 0.5F;
        const float dark = lookup.ramp(values[index]) * kDarkShare;
        for (int64_t y = texels.min.y; y < texels.max.y + stride.y; y += stride.y) {
            for (int64_t x = texels.min.x; x < texels.max.x + stride.x; x += stride.x) {
                if (texelValue(lookup, {x, y}) >= dark)
                    continue;
                // The ground between covers at least the larger of the two distances, however the UVs are skewed.
                const glm::vec2 gap = (glm::abs(glm::vec2(x, y) + 0.5F - at) - halfWidth) / texelsPerMetre;
                room[index] = std::min(room[index], std::max(gap.x, gap.y));
            }
        }
    }
}

} // namespace grassbake
