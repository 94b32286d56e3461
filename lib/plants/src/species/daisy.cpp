// The ox-eye daisy: two flowers on leafy stems, over a rosette.

#include "catalogue.h"

namespace grassbake::plants {
namespace {

/// White rays around a domed yellow disc.
void addDaisyFlower(Model& model, const Frame& neck, double radius, Dice dice) {
    const Color white = rgb(0xFCFCF8);
    const Color cream = rgb(0xE4E8D0);
    const Color amber = rgb(0xE49C08);
    const Color yellow = rgb(0xFFD420);
    const Curve axis{neck, radius};
    if (model.lod() == 2)
        return model.tube(axis, 5, {{-0.05, 0, glm::mix(white, yellow, 0.6)}, {0.12, 0.9 * radius, white}});
    if (model.lod() == 1) {
        for (int index = 0; index < 11; ++index)
            model.tube({neck.turned(index * 360.0 / 11).tilted(82), 0.97 * radius}, 2,
                       {{0, 0, cream}, {1, 0.2 * radius, white}});
        return model.tube(axis, 5, {{0.05, 0.3 * radius, amber}, {0.27, 0, yellow}});
    }
    model.tube(axis, 8, {{0.03, 0.31 * radius, amber}, {0.19, 0.21 * radius, yellow}, {0.22, 0, rgb(0xE8C820)}});
    model.tube(axis, 4, {{-0.22, 0, rgb(0x5C8438)}, {-0.01, 0.3 * radius, rgb(0x7C9C48)}});
    constexpr int kRays = 17;
    for (int index = 0; index < kRays; ++index) {
        const Dice own = dice[index];
        const Frame foot =
            neck.turned((index + own[0].between(-0.15, 0.15)) * 360 / kRays).tilted(own[1].between(70, 82));
        const Curve ray{foot, radius * own[2].between(0.92, 1.05), own[3].between(5, 30), 1, 14};
        model.tube(ray, 2, {{0, 0, cream}, {0.72, 0.082 * radius, white}, {1, 0.034 * radius, white}});
    }
}

void buildDaisy(Model& model, int variant, Dice dice) {
    const Color green = rgb(0x406420);
    const Color fresh = rgb(0x709434);
    for (int index = 0; index < 2; ++index) {
        const Dice own = dice[index];
        const Curve stem{Frame().turned(130 * index).tilted(4 + 7 * index), 0.51 - 0.04 * variant - 0.1 * index,
                         own[0].between(8, 40), 4};
        model.stem(stem, {0.002, green, fresh}, 3);
        addDaisyFlower(model, stem.at(1), own[1].between(0.029, 0.036), own[2]);
        for (int node = 0; node < model.byLod(3, 2, 0); ++node)
            model.leaf({stem.at(0.25 + 0.17 * node).turned(kGoldenAngle * node).tilted(35), 0.09 - 0.018 * node, 40},
                       lance, {0.007, green, fresh}, model.byLod(3, 1, 1));
    }
    for (int index = 0; index < 5; ++index) {
        const Dice own = dice[2][index];
        model.leaf(
            {Frame().turned(kGoldenAngle * index).tilted(own[0].between(12, 38)), own[1].between(0.15, 0.24), 55},
            lance, {model.byLod(0.014, 0.016, 0.018), green, fresh}, model.byLod(3, 1, 1));
    }
}

constexpr std::string_view kDaisyText = R"({
  "name": "daisy",
  "density": 55,
  "tuft_blades": 1,
  "mesh": [
    { "file": "daisy_1.glb", "weight": 1 },
    { "file": "daisy_2.glb", "weight": 1 },
    { "file": "daisy_3.glb", "weight": 1 }
  ],
  "look": {
    "height": 0.52,
    "height_variation": 0.25,
    "bend": 0.12,
    "upright": 0.8,
    "curve": 2,
    "clumping": 0.2,
    "tip_color": "#ffffff",
    "shade_variation": 0.08,
    "dryness": 0,
    "patchiness": 0.3,
    "translucency": 0.4,
    "sheen": 0.05,
    "stiffness": 0.7,
    "root_shade": 0.4,
    "mesh_detail": 1.1
  }
}
)";

} // namespace

const Design kDaisy{{"daisy", "Ox-eye daisies", kDaisyText}, 3, buildDaisy};

} // namespace grassbake::plants
