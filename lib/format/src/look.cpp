#include "base/member_count.h"

#include <grassbake/look.h>

#include <algorithm>
#include <numeric>

namespace grassbake {

namespace {

constexpr LookField number(std::string_view name, size_t slot, size_t offset, float byDefault,
                           std::array<float, 2> range, std::string_view help) {
    return {name, slot, offset, 1, {byDefault}, range[0], range[1], help};
}

constexpr LookField color(std::string_view name, size_t slot, size_t offset, std::array<float, 3> byDefault,
                          std::string_view help) {
    return {name, slot, offset, 3, byDefault, 0, 1, help};
}

/// In the order that people see them. A new field takes the next free slot, and a default that changes no blade.
constexpr std::array kFields{
    number("height", 3, offsetof(Look, height), 0.45F, {0.001F, 20}, "Mean blade height in metres."),
    number("height_variation", 7, offsetof(Look, heightVariation), 0.5F, {0, 1},
           "Largest share by which a blade's height differs from the mean."),
    number("width", 11, offsetof(Look, width), 0.03F, {0.0001F, 5}, "Mean blade width in metres."),
    number("width_variation", 12, offsetof(Look, widthVariation), 0.3F, {0, 1},
           "Largest share by which a blade's width differs from the mean."),
    number("bend", 13, offsetof(Look, bend), 0.2F, {0, 1}, "Largest random lean, where 1 is a right angle."),
    number("forward", 14, offsetof(Look, forward), 0.45F, {0, 2},
           "How far the tip arches forward, as a share of the height."),
    number("curve", 15, offsetof(Look, curve), 2.2F, {1, 4},
           "Where the blade arches: 1 is straight, 4 droops only at the tip."),
    number("upright", 16, offsetof(Look, upright), 0, {0, 1},
           "Growth direction: 0 along the ground's normal, 1 straight up."),
    number("clump_size", 17, offsetof(Look, clumpSize), 0.7F, {0.01F, 100},
           "Metres across a clump, whose blades share height, lean and colour."),
    number("clumping", 18, offsetof(Look, clumping), 0.45F, {0, 1}, "How much a blade takes after its clump."),
    number("tuft_radius", 23, offsetof(Look, tuftRadius), 0.15F, {0, 2},
           "Metres from a tuft's root to its furthest blade."),
    color("root_color", 0, offsetof(Look, rootColor), {0.03F, 0.075F, 0.012F}, "Colour at the ground."),
    color("tip_color", 4, offsetof(Look, tipColor), {0.24F, 0.40F, 0.06F},
          "Colour at the tip. A baked colour takes its place."),
    color("cut_color", 8, offsetof(Look, cutColor), {0.50F, 0.52F, 0.18F}, "Colour of a cut end."),
    number("shade_variation", 19, offsetof(Look, shadeVariation), 0.3F, {0, 1},
           "Largest share by which a blade is lighter or darker."),
    number("translucency", 20, offsetof(Look, translucency), 0.5F, {0, 1}, "How much sunlight passes through a blade."),
    number("sheen", 21, offsetof(Look, sheen), 0.3F, {0, 1}, "Strength of the highlight."),
    number("stiffness", 22, offsetof(Look, stiffness), 0.3F, {0, 1}, "Resistance to wind: 1 does not move."),
    color("dry_color", 24, offsetof(Look, dryColor), {0.52F, 0.44F, 0.14F}, "Colour at the tip of a dry blade."),
    number("dryness", 27, offsetof(Look, dryness), 0.2F, {0, 1}, "How far blades go toward the dry colour."),
    number("patch_size", 28, offsetof(Look, patchSize), 6, {0.1F, 1000},
           "Metres across the broad patches that are taller, lighter or drier."),
    number("patchiness", 29, offsetof(Look, patchiness), 0.5F, {0, 1}, "How much the patches differ."),
    number("root_shade", 30, offsetof(Look, rootShade), 0.6F, {0, 1},
           "How much of the light its neighbours take from a blade's root."),
    number("roundness", 31, offsetof(Look, roundness), 0.45F, {0, 1}, "How much a blade is lit as if it were round."),
    number("mesh_detail", 32, offsetof(Look, meshDetail), 1, {0.05F, 20},
           "Multiplies the distances at which a mesh plant gives way to its coarser forms."),
    number("comb", 33, offsetof(Look, comb), 0, {0, 1},
           "How far blades and plants turn and lean toward one direction."),
    number("comb_bearing", 34, offsetof(Look, combBearing), 0, {-360, 360},
           "That direction in degrees: 0 toward -Z, and 90 toward +X. A comb map takes its place."),
};

constexpr size_t kFirstReleaseSlots = 32;
constexpr size_t kSlotCount =
    std::accumulate(kFields.begin(), kFields.end(), size_t{0},
                    [](size_t sum, const LookField& field) { return sum + field.components; });

/// Whether the fields' slots run from 0 with no gap, and no two share a slot or a member.
consteval bool slotsFit() {
    return std::ranges::all_of(kFields, [&](const LookField& field) {
        const auto clashes = [&](const LookField& other) {
            return other.offset == field.offset ||
                   (other.slot >= field.slot && other.slot < field.slot + field.components);
        };
        return field.slot + field.components <= kSlotCount && std::ranges::count_if(kFields, clashes) == 1;
    });
}

static_assert(kFields.size() == memberCount<Look>(), "Each member of Look, in glsl/blade.h, needs a row in kFields");
static_assert(slotsFit(), "A new field takes the slot after the last");
static_assert(std::ranges::all_of(kFields,
                                  [](const LookField& field) {
                                      return field.components == 1 || field.offset % 16 == 0;
                                  }),
              "GLSL puts a vec3 at a multiple of 16 bytes: move it to such a place in Look");

} // namespace

std::span<const LookField> lookFields() {
    return kFields;
}

Look defaultLook() {
    Look look{};
    for (const LookField& field : kFields)
        std::copy_n(field.byDefault.begin(), field.components, field.in(look).begin());
    return look;
}

Look defaultPlantLook() {
    Look look = defaultLook();
    look.heightVariation = 0.2F;
    look.bend = 0.08F;
    look.clumping = 0.2F;
    look.tipColor = glm::vec3(1);
    look.shadeVariation = 0.15F;
    look.dryColor = {1, 0.85F, 0.45F};
    look.dryness = 0;
    look.stiffness = 0.6F;
    look.rootShade = 0.4F;
    return look;
}

std::vector<float> lookValues(const Look& look) {
    std::vector<float> values(kSlotCount);
    for (const LookField& field : kFields)
        std::ranges::copy(field.in(look), &values[field.slot]);
    // Later fields are left out while they have their defaults, so that adding one changes no file.
    for (auto field = kFields.rbegin(); field->slot >= kFirstReleaseSlots; ++field) {
        if (!std::equal(values.begin() + static_cast<ptrdiff_t>(field->slot), values.end(), field->byDefault.begin()))
            break;
        values.resize(field->slot);
    }
    return values;
}

} // namespace grassbake
