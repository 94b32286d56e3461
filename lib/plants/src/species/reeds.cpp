// Cattail, or reedmace: a fan of strap leaves, most often around a stalk with a brown head.

#include "catalogue.h"

namespace grassbake::plants {
namespace {

void addCattail(Model& model, const Curve& stalk) {
    const Color dark = rgb(0x3C2414);
    const Color velvet = rgb(0x5C3A20);
    const Color straw = rgb(0xC4AC70);
    model.stem(stalk, {0.006, rgb(0x64803A), rgb(0x98A452)}, 3);
    const Curve head{stalk.at(1), 0.23};
    if (model.lod() == 0)
        model.tube(head, 7, {{-0.02, 0, dark}, {0.03, 0.016, dark}, {0.96, 0.016, velvet}, {1.02, 0, velvet}});
    else
        model.tube(head, model.byLod(0, 3, 2), {{0, 0.016, dark}, {1, 0.016, velvet}});
    if (model.lod() < 2)
        model.tube({head.at(0.98), 0.15}, model.byLod(3, 2, 2), {{0, 0.004, straw}, {1, 0, straw}});
}

void buildReeds(Model& model, int variant, Dice dice) {
    const bool hasHead = variant < 2;
    if (hasHead)
        addCattail(model, {Frame().tilted(1), 1.42 - 0.2 * variant, 4.0 + 5 * variant});
    for (int index = 0; index < (hasHead ? 7 : 9); ++index) {
        const Dice own = dice[index];
        const bool droops = index % 4 == 3;
        const Frame foot = Frame().turned(kGoldenAngle * index).moved(0, 0, 0.015).tilted(own[0].between(2, 10));
        const Curve blade{foot, own[1].between(1.15, 1.75), droops ? own[2].between(90, 150) : own[2].between(5, 30),
                          droops ? 5 : 3, own[3].between(-70, 70)};
        const Color tip = glm::mix(rgb(0x78A444), rgb(0xC0B860), droops ? 0.8 : own[4].between(0, 0.4));
        model.leaf(blade, strap, {0.0115, rgb(0x446C30), tip}, droops ? model.byLod(9, 4, 2) : model.byLod(5, 2, 1));
    }
}

constexpr std::string_view kReedsText = R"({
  "name": "reeds",
  "density": 20,
  "tuft_blades": 1,
  "mesh": [
    { "file": "reeds_1.glb", "weight": 1 },
    { "file": "reeds_2.glb", "weight": 1 },
    { "file": "reeds_3.glb", "weight": 2 }
  ],
  "look": {
    "height": 1.79,
    "height_variation": 0.2,
    "bend": 0.06,
    "upright": 1,
    "curve": 2,
    "clumping": 0.2,
    "tip_color": "#ffffff",
    "shade_variation": 0.15,
    "dryness": 0,
    "patchiness": 0.3,
    "translucency": 0.5,
    "sheen": 0.35,
    "stiffness": 0.7,
    "root_shade": 0.5,
    "mesh_detail": 0.9
  }
}
)";

} // namespace

const Design kReeds{{"reeds", "Cattails among tall strap leaves", kReedsText}, 3, buildReeds};

} // namespace grassbake::plants
