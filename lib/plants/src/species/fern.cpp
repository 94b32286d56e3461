// A male fern: a crown of arching fronds, of which the young ones stand in the middle.

#include "catalogue.h"

namespace grassbake::plants {
namespace {

constexpr double kBareStalk = 0.14; ///< as a share of a frond

/// `along` runs over the leafy part of a frond.
double frondOutline(double along) {
    return 2.55 * (along + 0.27) * (1 - along) * (1 - 0.1 * along) + 0.02;
}

/// A stalk with a row of leaflets on each side. They merge into a few teeth, and then into one strip.
void addFrond(Model& model, const Curve& stalk, Color dark, Color light, Dice dice) {
    const double reach = 0.15 * stalk.length;
    if (model.lod() == 2)
        return model.leaf(stalk, lance, {0.55 * reach, glm::mix(dark, light, 0.3), light}, 2);
    if (model.lod() == 0)
        model.leaf(stalk, strap, {0.003, rgb(0x5C4C24), light}, 8);
    const int pairs = model.byLod(21, 11, 0);
    const auto placeOf = [&](double pair) {
        const double share = pair / pairs;
        return share * (1.3 - 0.3 * share); // they crowd toward the tip
    };
    const auto frameAt = [&](double pair) { return stalk.at(glm::mix(kBareStalk, 1.0, placeOf(pair))); };
    const auto pointAt = [&](double pair) {
        return Point{frameAt(pair).origin, glm::mix(dark, light, 0.7 * placeOf(pair))};
    };
    for (int pair = 0; pair < pairs; ++pair) {
        const double along = placeOf(pair + 0.5);
        const double spacing = glm::distance(pointAt(pair).position, pointAt(pair + 1).position);
        const Color color = pointAt(pair + 0.5).color;
        const Color tip = glm::mix(color, light, model.byLod(0.7, 0.4, 0.0));
        for (const int side : {0, 1}) {
            const Frame foot = frameAt(pair + 0.5).swung((2 * side - 1) * (84 - 26 * along));
            const Curve leaflet{foot.tilted(-12), reach * frondOutline(along), dice[pair][side].between(20, 50)};
            if (model.lod() == 0)
                model.tube(leaflet, 2, {{0, 0.26 * spacing, color}, {0.55, 0.21 * spacing, color}, {1, 0, tip}});
            else
                model.triangle(pointAt(pair + 1 - side), pointAt(pair + side), {leaflet.at(1.15).origin, tip});
        }
    }
}

void buildFern(Model& model, int variant, Dice dice) {
    const int fronds = 10 - variant;
    for (int index = 0; index < fronds; ++index) {
        const Dice own = dice[index];
        const double age = index / (fronds - 1.0);
        const Frame foot = Frame().turned(kGoldenAngle * index).moved(0, 0, 0.02).tilted(8 + 26 * age);
        const Curve stalk{foot, own[0].between(0.72, 0.92), own[1].between(70, 100), 2, own[2].between(-25, 25)};
        addFrond(model, stalk, glm::mix(rgb(0x386C28), rgb(0x245024), age), glm::mix(rgb(0x84B040), rgb(0x508834), age),
                 own[3]);
    }
}

constexpr std::string_view kFernText = R"({
  "name": "fern",
  "density": 2.2,
  "tuft_blades": 1,
  "mesh": [
    { "file": "fern_1.glb", "weight": 1 },
    { "file": "fern_2.glb", "weight": 1 }
  ],
  "look": {
    "height": 0.63,
    "height_variation": 0.3,
    "bend": 0.08,
    "upright": 0.5,
    "curve": 2,
    "clumping": 0.2,
    "tip_color": "#ffffff",
    "shade_variation": 0.2,
    "dryness": 0,
    "patchiness": 0.3,
    "translucency": 0.6,
    "sheen": 0.15,
    "stiffness": 0.8,
    "root_shade": 0.6,
    "mesh_detail": 1.1
  }
}
)";

} // namespace

const Design kFern{{"fern", "A crown of arching fronds", kFernText}, 2, buildFern};

} // namespace grassbake::plants
