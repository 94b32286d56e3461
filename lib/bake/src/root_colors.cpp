#include "root_colors.h"

#include "paint_pages.h"

#include "scene/exact_math.h"

namespace grassbake {
namespace {

struct SrgbTables {
    static constexpr size_t kLinearSteps = 8191;

    SrgbTables() {
        for (size_t code = 0; code < toLinear.size(); ++code)
            toLinear[code] = static_cast<float>(srgbToLinear(static_cast<double>(code) / 255) * kLinearSteps);
        for (size_t step = 0; step <= kLinearSteps; ++step)
            toSrgb[step] =
                static_cast<uint8_t>(std::lround(linearToSrgb(static_cast<double>(step) / kLinearSteps) * 255));
    }

    std::array<float, 256> toLinear{}; ///< in steps
    std::array<uint8_t, kLinearSteps + 1> toSrgb{};
};

/// Multiplies sRGB colours by the linear ones in three attributes of the candidates.
void tintColors(Candidates& candidates, uint32_t attribute, PackedColor* colors) {
    static const SrgbTables kTables;
    for (size_t at = 0; at < candidates.count; ++at) {
        PackedColor tinted = 0xFF000000;
        for (uint32_t channel = 0; channel < 3; ++channel) {
            const float tint = std::clamp(candidates[attribute + channel][at], 0.0F, 1.0F);
            const float linear = kTables.toLinear[colors[at] >> 8 * channel & 0xFF] * tint;
            tinted |= PackedColor{kTables.toSrgb[static_cast<size_t>(std::lrint(linear))]} << 8 * channel;
        }
        colors[at] = tinted;
    }
}

constexpr int kBearingsInATurn = glsl::kLooksBearing; ///< the code after the last stands for the look's bearing

/// For each flow, as the bytes (right, up) of a map, its bearing from straight up.
struct BearingTable {
    BearingTable() {
        constexpr double kShortestFlow = 8;
        for (size_t bytes = 0; bytes < codes.size(); ++bytes) {
            const glm::dvec2 flow = glm::dvec2(bytes & 0xFF, bytes >> 8) - 127.5;
            const double turns = std::copysign(acosDegrees(flow.y / glm::length(flow)), flow.x) / 360 + 1;
            const long code = std::lround(turns * kBearingsInATurn) % kBearingsInATurn;
            codes[bytes] = static_cast<uint8_t>(glm::length(flow) < kShortestFlow ? kBearingsInATurn : code);
        }
    }

    std::array<uint8_t, 1 << 16> codes{};
};

/// Puts each candidate's bearing into the fourth byte of its colour.
void combColors(const MapLookup& map, const Lookup& lookup, Candidates& candidates, PackedColor* colors) {
    static const BearingTable kBearings;
    std::vector<PackedColor> flows(candidates.count + kVectorSlack);
    kernels::sampleColor(lookup.sampler, candidates, lookup.attribute, flows.data());
    const glm::bvec2 isMirrored = map.rect ? glm::lessThan(map.rect->max, map.rect->min) : glm::bvec2(false);
    const uint32_t mirror = (isMirrored.x ? 0xFFU : 0) | (isMirrored.y ? 0xFF00U : 0);
    const auto turn = static_cast<uint32_t>(std::lround((1 - map.rotate / 360) * kBearingsInATurn));
    for (size_t at = 0; at < candidates.count; ++at)
        if (const uint32_t code = kBearings.codes[(flows[at] & 0xFFFF) ^ mirror]; code != kBearingsInATurn)
            colors[at] = withBearing(colors[at], (code + turn) % kBearingsInATurn);
}

PackedColor tipColorOf(const Look& look) {
    PackedColor color = 0xFF000000;
    for (int channel = 0; channel < 3; ++channel)
        color |= static_cast<PackedColor>(std::lround(255 * linearToSrgb(look.tipColor[channel]))) << 8 * channel;
    return color;
}

} // namespace

bool hasColors(const LayerRecipe& layer) {
    return layer.colorMap || layer.colorFromGround || layer.combMap ||
           (layer.paint && layer.paint->has(PaintKind::Color));
}

void findColors(const LayerPlan& plan, Batch& batch, PackedColor* colors) {
    const GroundRules& rules = plan.rules[batch.surface->owner];
    Candidates& candidates = batch.candidates;
    if (const Sampler* color = rules.colorFor(*batch.surface))
        kernels::sampleColor(*color, candidates, rules.colorAttribute, colors);
    else
        std::fill_n(colors, candidates.count, tipColorOf(plan.layer.look));
    if (rules.tintAttribute)
        tintColors(candidates, *rules.tintAttribute, colors);
    if (const std::optional<Paint>& paint = plan.layer.paint)
        forEachPageUnder(batch, plan.grid, *paint, PaintKind::Color,
                         [&](const PlacedPage& page) { kernels::paintColors(page, candidates, colors); });
    if (rules.comb && plan.layer.combMap)
        combColors(*plan.layer.combMap, *rules.comb, candidates, colors);
}

} // namespace grassbake
