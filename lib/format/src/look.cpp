#include <grassbake/look.h>

#include <algorithm>
#include <array>

namespace grassbake {

std::span<const LookField> lookFields() {
    static constexpr auto kFields = std::to_array<LookField>({
        {"height", "Mean blade height in metres.", offsetof(Look, height), 1, 0.001F, 20},
        {"height_variation", "Largest share by which a blade's height differs from the mean.",
         offsetof(Look, heightVariation), 1, 0, 1},
        {"width", "Mean blade width in metres.", offsetof(Look, width), 1, 0.0001F, 5},
        {"width_variation", "Largest share by which a blade's width differs from the mean.",
         offsetof(Look, widthVariation), 1, 0, 1},
        {"bend", "Largest random lean, where 1 is a right angle.", offsetof(Look, bend), 1, 0, 1},
        {"forward", "How far the tip arches forward, as a share of the height.", offsetof(Look, forward), 1, 0, 2},
        {"curve", "Where the blade arches: 1 is straight, 4 droops only at the tip.", offsetof(Look, curve), 1, 1, 4},
        {"upright", "Growth direction: 0 along the ground's normal, 1 straight up.", offsetof(Look, upright), 1, 0, 1},
        {"clump_size", "Metres across a clump, whose blades share height, lean and colour.", offsetof(Look, clumpSize),
         1, 0.01F, 100},
        {"clumping", "How much a blade takes after its clump.", offsetof(Look, clumping), 1, 0, 1},
        {"tuft_radius", "Metres from a tuft's root to its furthest blade.", offsetof(Look, tuftRadius), 1, 0, 2},
        {"root_color", "Colour at the ground.", offsetof(Look, rootColor), 3, 0, 1},
        {"tip_color", "Colour at the tip. A baked colour takes its place.", offsetof(Look, tipColor), 3, 0, 1},
        {"cut_color", "Colour of a cut end.", offsetof(Look, cutColor), 3, 0, 1},
        {"shade_variation", "Largest share by which a blade is lighter or darker.", offsetof(Look, shadeVariation), 1,
         0, 1},
        {"translucency", "How much sunlight passes through a blade.", offsetof(Look, translucency), 1, 0, 1},
        {"sheen", "Strength of the highlight.", offsetof(Look, sheen), 1, 0, 1},
        {"stiffness", "Resistance to wind: 1 does not move.", offsetof(Look, stiffness), 1, 0, 1},
        {"dry_color", "Colour at the tip of a dry blade.", offsetof(Look, dryColor), 3, 0, 1},
        {"dryness", "How far blades go toward the dry colour.", offsetof(Look, dryness), 1, 0, 1},
        {"patch_size", "Metres across the broad patches that are taller, lighter or drier.", offsetof(Look, patchSize),
         1, 0.1F, 1000},
        {"patchiness", "How much the patches differ.", offsetof(Look, patchiness), 1, 0, 1},
        {"root_shade", "How much of the light its neighbours take from a blade's root.", offsetof(Look, rootShade), 1,
         0, 1},
        {"roundness", "How much a blade is lit as if it were round.", offsetof(Look, roundness), 1, 0, 1},
    });
    return kFields;
}

Look defaultLook() {
    return {
        .rootColor = {0.03F, 0.075F, 0.012F},
        .height = 0.45F,
        .tipColor = {0.24F, 0.40F, 0.06F},
        .heightVariation = 0.5F,
        .cutColor = {0.50F, 0.52F, 0.18F},
        .width = 0.03F,
        .widthVariation = 0.3F,
        .bend = 0.2F,
        .forward = 0.45F,
        .curve = 2.2F,
        .upright = 0,
        .clumpSize = 0.7F,
        .clumping = 0.45F,
        .shadeVariation = 0.3F,
        .translucency = 0.5F,
        .sheen = 0.3F,
        .stiffness = 0.3F,
        .tuftRadius = 0.15F,
        .dryColor = {0.52F, 0.44F, 0.14F},
        .dryness = 0.2F,
        .patchSize = 6,
        .patchiness = 0.5F,
        .rootShade = 0.6F,
        .roundness = 0.45F,
    };
}

bool sameLook(const Look& a, const Look& b) {
    return std::ranges::all_of(lookFields(),
                               [&](const LookField& field) { return std::ranges::equal(field.in(a), field.in(b)); });
}

} // namespace grassbake
