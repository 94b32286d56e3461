// Bread wheat, ripe: one stalk with its ear.

#include "catalogue.h"

namespace grassbake::plants {
namespace {

/// Two rows of grains, in turn to the left and right, each of which ends in a bristle.
void addWheatEar(Model& model, const Curve& ear, Dice dice) {
    const Color husk = rgb(0x845A1E);
    const Color grain = rgb(0xC29A4A);
    const Color awn = rgb(0xD2B26C);
    if (model.lod() == 0) {
        constexpr int kGrains = 15;
        for (int index = 0; index < kGrains; ++index) {
            const double along = index / (kGrains - 1.0);
            const double size = 0.72 + 0.3 * lance(along);
            const Frame seat = ear.at(0.86 * along).turned(180 * index + dice[index][0].between(-25, 25));
            const Curve axis{seat.moved(0, 0, 0.001).tilted(index + 1 == kGrains ? 0 : 18), 0.027 * size};
            model.tube(axis, 3, {{0, 0, husk}, {0.45, 0.0042 * size, grain}, {1, 0, awn}});
            const Frame beard =
                axis.at(0.85).tilted(dice[index][1].between(-12, 2)).swung(dice[index][2].between(-12, 12));
            model.leaf({beard.turned(60 * index), 0.075}, strap, {0.0005, awn}, 1);
        }
        return;
    }
    if (model.lod() == 2)
        return model.tube(ear, 3, {{0, 0.0098, glm::mix(husk, grain, 0.7)}, {1.5, 0, awn}});
    model.tube(ear, 3, {{-0.05, 0, glm::mix(husk, grain, 0.5)}, {0.45, 0.0092, grain}, {1.25, 0, awn}});
    for (int index = 0; index < 5; ++index)
        model.leaf({ear.at(0.25 + 0.17 * index).turned(kGoldenAngle * index).tilted(14), 0.09}, strap, {0.0011, awn},
                   1);
}

void buildWheat(Model& model, int variant, Dice dice) {
    const Color shaded = rgb(0x947834);
    const Color straw = rgb(0xC0A058);
    const double nod = 8 + 18 * variant;
    const Curve stalk{Frame(), 0.84, nod, 5};
    if (model.lod() == 2)
        model.tube(stalk, 3, {{0, 0.003, shaded}, {1, 0, straw}});
    else
        model.stem(stalk, {0.002, shaded, straw}, 3);
    addWheatEar(model, {stalk.at(1), 0.1, 0.5 * nod, 1, 50}, dice[0]);
    for (int index = 0; index < 2; ++index) {
        const Dice own = dice[1][index];
        const Frame node = stalk.at(0.36 + 0.3 * index).turned(125 * index + own[0].between(70, 100));
        model.leaf({node.tilted(22), 0.27 - 0.05 * index, own[1].between(60, 120), 2, own[2].between(30, 70)}, strap,
                   {0.0055, glm::mix(shaded, straw, 0.5), straw}, model.byLod(4, 2, 1));
    }
}

constexpr std::string_view kWheatText = R"({
  "name": "wheat",
  "density": 260,
  "tuft_blades": 1,
  "mesh": [
    { "file": "wheat_1.glb", "weight": 2 },
    { "file": "wheat_2.glb", "weight": 2 },
    { "file": "wheat_3.glb", "weight": 1 }
  ],
  "look": {
    "height": 1.02,
    "height_variation": 0.12,
    "bend": 0.07,
    "upright": 1,
    "curve": 2,
    "clumping": 0.2,
    "tip_color": "#ffffff",
    "shade_variation": 0.14,
    "dryness": 0,
    "patchiness": 0.45,
    "translucency": 0.35,
    "sheen": 0.2,
    "stiffness": 0.6,
    "root_shade": 0.55,
    "mesh_detail": 0.65
  }
}
)";

} // namespace

const Design kWheat{{"wheat", "Ripe wheat with bearded ears", kWheatText}, 3, buildWheat};

} // namespace grassbake::plants
