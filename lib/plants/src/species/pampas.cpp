// Pampas grass: a fountain of thin leaves, and tall canes with feathery plumes.

#include "catalogue.h"

namespace grassbake::plants {
namespace {

/// Wisps around a slim core, all combed toward the side to which the plume nods.
void addPlume(Model& model, const Curve& axis, Dice dice) {
    const Color buff = rgb(0xC8AC88);
    const Color silver = rgb(0xF8ECDC);
    const Color mean = glm::mix(buff, silver, 0.55);
    if (model.lod() == 2)
        return model.tube(axis, 2, {{0, 0, mean}, {0.45, 0.075, mean}, {1.15, 0, silver}});
    const double core = model.byLod(0.018, 0.036, 0.0);
    model.tube(axis, 3, {{0, 0, buff}, {0.45, core, mean}, {1.05, 0, silver}});
    const int whorls = model.byLod(21, 4, 0);
    const int wisps = model.byLod(6, 4, 0);
    // Normals along the plume light it softly, as down is lit.
    const auto spineAt = [&](int whorl) {
        const Frame spine = axis.at(0.95 * whorl / whorls);
        return Point{spine.origin, glm::mix(buff, mean, static_cast<double>(whorl) / whorls), spine.axes[1]};
    };
    for (int index = 0; index < whorls * wisps; ++index) {
        const Dice own = dice[index];
        const int whorl = index / wisps;
        const double along = 0.95 * (whorl + own[0].between(0, 1)) / whorls;
        const Frame spine = axis.at(along);
        const Frame foot = spine.turned(kGoldenAngle * index).tilted(own[1].between(16, 36));
        const double length = own[2].between(0.13, 0.2) * (0.5 + 0.55 * lance(along));
        const glm::dvec3 tip = foot.point(0, length, 0) + 0.25 * length * spine.axes[2];
        model.triangle(spineAt(whorl), spineAt(whorl + 1), {tip, silver, spine.axes[1] + 0.4 * foot.axes[2]});
    }
}

void buildPampas(Model& model, int variant, Dice dice) {
    const int leaves = model.byLod(60, 24, 11);
    for (int index = 0; index < leaves; ++index) {
        const Dice own = dice[0][index];
        const double age = (index + 0.5) / leaves;
        const Frame foot = Frame().turned(kGoldenAngle * index).moved(0, 0, 0.03 + 0.1 * age).tilted(3 + 26 * age);
        const Curve blade{foot, own[0].between(1.35, 1.75) - 0.4 * age, own[1].between(80, 160), 2,
                          own[2].between(-60, 60)};
        const Color tip = glm::mix(rgb(0x8CAC5C), rgb(0xD0C484), own[3].between(0, 1) * age);
        model.leaf(blade, strap, {model.byLod(0.014, 0.035, 0.072), rgb(0x48683A), tip}, model.byLod(6, 3, 2));
    }
    for (int index = 0; index < 6 - variant; ++index) {
        const Dice own = dice[1][index];
        const Frame foot = Frame().turned(kGoldenAngle * index).moved(0, 0, 0.05).tilted(2 + 2.5 * index);
        const Curve cane{foot, own[0].between(1.2, 1.55), own[1].between(3, 10), 2};
        model.stem(cane, {0.005, rgb(0x748848), rgb(0xD0C08C)}, 2);
        addPlume(model, {cane.at(0.99), own[2].between(0.48, 0.6), own[3].between(25, 70), 2}, own[4]);
    }
}

constexpr std::string_view kPampasText = R"({
  "name": "pampas",
  "density": 0.8,
  "tuft_blades": 1,
  "mesh": [
    { "file": "pampas_1.glb", "weight": 1 },
    { "file": "pampas_2.glb", "weight": 1 }
  ],
  "look": {
    "height": 2.04,
    "height_variation": 0.2,
    "bend": 0.05,
    "upright": 1,
    "curve": 2,
    "clumping": 0.2,
    "tip_color": "#ffffff",
    "shade_variation": 0.08,
    "dryness": 0,
    "patchiness": 0.3,
    "translucency": 0.6,
    "sheen": 0.2,
    "stiffness": 0.7,
    "root_shade": 0.5,
    "mesh_detail": 1.1
  }
}
)";

} // namespace

const Design kPampas{{"pampas", "Fountains of thin leaves under silver plumes", kPampasText}, 2, buildPampas};

} // namespace grassbake::plants
