#include "map_texels.h"

namespace grassbake {
namespace {

/// A tuft looks at no more texels than this along each axis. On a finer map it steps over some.
constexpr int64_t kMostTapsAcross = 12;

/// The lookup's value for a sample of its image.
float valueOfSample(const Lookup& lookup, uint32_t sample) {
    const uint32_t wide = lookup.sampler.image.type == SampleType::U8 ? sample * 257 : sample;
    return lookup.ramp(static_cast<float>(wide) * (1 / 65535.0F));
}

/// Where the sampler finds `texel`, which may be outside the image.
glm::i64vec2 within(const Sampler& sampler, glm::i64vec2 texel) {
    const glm::i64vec2 size(sampler.image.width, sampler.image.height);
    return sampler.repeats() ? (texel % size + size) % size : glm::clamp(texel, glm::i64vec2(0), size - int64_t{1});
}

float texelValue(const Lookup& lookup, glm::i64vec2 texel) {
    const Image& image = lookup.sampler.image;
    const glm::i64vec2 at = within(lookup.sampler, texel);
    const int64_t index = at.y * image.width + at.x;
    return valueOfSample(lookup, image.type == SampleType::U8 ? image.samples<uint8_t>()[index]
                                                              : image.samples<uint16_t>()[index]);
}

/// The lowest and highest sample of `texels`, unless there are more than `budget`, or they wrap around.
std::optional<glm::uvec2> samplesOf(const Lookup& lookup, const Window& texels, double budget) {
    const Image& image = lookup.sampler.image;
    const Window inside{within(lookup.sampler, texels.min), within(lookup.sampler, texels.max)};
    const glm::dvec2 extent(inside.max - inside.min + int64_t{1});
    if (inside.empty() || extent.x * extent.y > budget ||
        (lookup.sampler.repeats() && inside.max - inside.min != texels.max - texels.min))
        return std::nullopt;
    return kernels::sampleRange(image, inside);
}

/// Bounds on the lookup's value, for what samplesOf() gave.
glm::vec2 valueRange(const Lookup& lookup, std::optional<glm::uvec2> samples) {
    if (!samples)
        return {0, 1};
    const glm::vec2 ends(valueOfSample(lookup, samples->x), valueOfSample(lookup, samples->y));
    return {std::min(ends.x, ends.y), std::max(ends.x, ends.y)};
}

/// The texels that some candidate's tuft can reach.
Window texelsNearAll(const Lookup& lookup, Candidates& candidates, float radius, glm::vec2 size) {
    glm::vec2 low(HUGE_VALF);
    glm::vec2 high(-HUGE_VALF);
    for (size_t index = 0; index < candidates.count; ++index) {
        const glm::vec2 uv(candidates[lookup.attribute][index], candidates[lookup.attribute + 1][index]);
        const glm::vec2 reach =
            radius * glm::vec2(candidates[lookup.rateAttribute][index], candidates[lookup.rateAttribute + 1][index]);
        low = glm::min(low, uv - reach);
        high = glm::max(high, uv + reach);
    }
    return {floorToInt(low * size) - int64_t{1}, floorToInt(high * size) + int64_t{1}};
}

} // namespace

bool isBrightAt(const Lookup& lookup, glm::dvec2 uv) {
    return texelValue(lookup, floorToInt(uv * glm::dvec2(lookup.sampler.image.width, lookup.sampler.image.height))) >
           0.75F;
}

float ceilingOver(const Lookup& lookup, glm::dvec2 uvMin, glm::dvec2 uvMax, double texelBudget) {
    constexpr double kRoundingTexels = 0.125;
    constexpr float kRoundingValue = 1e-6F;
    const glm::dvec2 size(lookup.sampler.image.width, lookup.sampler.image.height);
    const Window texels{floorToInt(uvMin * size - 0.5 - kRoundingTexels),
                        floorToInt(uvMax * size + 0.5 + kRoundingTexels)};
    // A very steep ramp would magnify the sampler's rounding past any allowance.
    const float steepness = std::max(lookup.ramp.rise.scale, -lookup.ramp.fall.scale);
    if (steepness > 1000 || isBrightAt(lookup, uvMin))
        return 1;
    const std::optional<glm::uvec2> samples = samplesOf(lookup, texels, texelBudget);
    const float rounding = samples == glm::uvec2(0) ? 0 : kRoundingValue * steepness; // black is sampled exactly
    return std::min(valueRange(lookup, samples).y + rounding, 1.0F);
}

MapReach mapReachOf(const LayerRecipe& layer) {
    if (layer.tuftBlades == 1)
        return {};
    // The last step may overshoot the radius, and both ends are rounded to texels.
    return {.metres = layer.look.tuftRadius * (1 + 2.0 / kMostTapsAcross), .texels = 2};
}

void keepTuftsOffDarkTexels(const Lookup& lookup, Candidates& candidates, float radius, float* room) {
    constexpr float kDarkShare = 0.1F;
    const glm::vec2 size(lookup.sampler.image.width, lookup.sampler.image.height);
    const auto budget = static_cast<double>(candidates.count * kMostTapsAcross * kMostTapsAcross);
    if (candidates.count == 0 ||
        valueRange(lookup, samplesOf(lookup, texelsNearAll(lookup, candidates, radius, size), budget)).x >= kDarkShare)
        return;
    float* const values = candidates.scratch();
    kernels::sampleMap(lookup.sampler, candidates, lookup.attribute, nullptr, values);

    for (size_t index = 0; index < candidates.count; ++index) {
        const glm::vec2 at =
            glm::vec2(candidates[lookup.attribute][index], candidates[lookup.attribute + 1][index]) * size;
        const glm::vec2 texelsPerMetre = glm::max(
            glm::vec2(candidates[lookup.rateAttribute][index], candidates[lookup.rateAttribute + 1][index]) * size,
            1e-6F);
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
