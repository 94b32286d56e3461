// Clover: a patch of leaves in threes, alone or with a white or a pink head.

#include "catalogue.h"

namespace grassbake::plants {
namespace {

/// The midrib's corners lie ahead of the edges', which bends the pale row into a chevron.
void addCloverLeaflet(Model& model, const Frame& foot, double length, Color green) {
    struct Row {
        double midrib, edge, halfWidth, paleness;
    };
    static constexpr std::array kRows{Row{0, 0, 0, 0}, Row{0.42, 0.24, 0.24, 0}, Row{0.56, 0.42, 0.37, 1},
                                      Row{0.68, 0.76, 0.39, 0}, Row{1, 0.97, 0.17, 0}};
    model.sheet(4, 2, [&](int row, int column) {
        const Row& at = kRows[static_cast<size_t>(row)];
        const double across = (column - 1) * at.halfWidth;
        const glm::dvec3 place =
            length * glm::dvec3(across, column == 1 ? at.midrib : at.edge, -0.2 * std::abs(across));
        return Point{foot.point(place.x, place.y, place.z), glm::mix(green * (0.55 + 0.7 * at.midrib), rgb(0xB4D49C),
                                                                     at.paleness * (column == 1 ? 0.6 : 0.3))};
    });
}

void addCloverLeaf(Model& model, const Frame& hub, double length, Color green) {
    const Color mean = glm::mix(green, rgb(0xB4D49C), 0.1);
    if (model.lod() == 2) {
        const auto corner = [&](double turn) {
            return Point{hub.turned(turn).point(0, turn == 0 ? 0.5 * length : 0, 1.2 * length), mean};
        };
        return model.triangle(corner(0), corner(120), corner(240));
    }
    for (int index = 0; index < 3; ++index) {
        const Frame foot = hub.turned(120 * index).tilted(78);
        if (model.lod() == 0)
            addCloverLeaflet(model, foot, length, green);
        else
            model.tube({foot, 1.05 * length}, 2, {{0, 0, mean}, {1, 0.34 * length, mean}});
    }
}

/// A globe that bristles with florets.
void addCloverHead(Model& model, const Frame& neck, Color heart, Color floret) {
    constexpr double kRadius = 0.014;
    const Curve axis{neck, 2 * kRadius};
    const Color mean = glm::mix(heart, floret, 0.65);
    if (model.lod() > 0)
        return model.tube(axis, model.byLod(0, 4, 3), {{0, 0, heart}, {0.5, 1.15 * kRadius, mean}, {1.1, 0, floret}});
    model.tube(axis, 4, {{0.1, 0, heart}, {0.5, 0.7 * kRadius, heart}, {0.9, 0, mean}});
    constexpr int kFlorets = 64;
    for (int index = 0; index < kFlorets; ++index) {
        const Frame seat = axis.at(0.5).turned(kGoldenAngle * index).tilted(125 * std::sqrt((index + 0.5) / kFlorets));
        const Frame tip = seat.turned(50 * index);
        const glm::dvec3 out = seat.axes[1];
        model.triangle({seat.origin, heart, out}, {tip.point(-0.0022, 1.05 * kRadius, 0), floret, out},
                       {tip.point(0.0018, 1.15 * kRadius, 0), floret, out});
    }
}

void buildClover(Model& model, int variant, Dice dice) {
    const Skin stalkSkin{0.001, rgb(0x4C7830), rgb(0x7CA450)};
    for (int index = 0; index < (variant == 0 ? 7 : 5); ++index) {
        const Dice own = dice[index];
        const Curve stalk{Frame().turned(kGoldenAngle * index).tilted(13 * std::sqrt(index + 0.3)),
                          own[0].between(0.095, 0.115) - 0.005 * index, -2.0 * index};
        if (model.lod() < 2)
            model.leaf(stalk, strap, stalkSkin, model.byLod(2, 1, 1));
        addCloverLeaf(model, stalk.at(1).turned(own[1].between(0, 120)), own[2].between(0.021, 0.027),
                      glm::mix(rgb(0x609838), rgb(0x204C24), index / 8.0 + own[3].between(0, 0.25)));
    }
    if (variant == 0)
        return;
    const Curve stalk{Frame().turned(200).tilted(6), 0.12, 8};
    model.stem(stalk, stalkSkin, 1);
    if (variant == 1)
        addCloverHead(model, stalk.at(0.98), rgb(0x9CA060), rgb(0xFFFAF0));
    else
        addCloverHead(model, stalk.at(0.98), rgb(0x842454), rgb(0xE884B8));
}

constexpr std::string_view kCloverText = R"({
  "name": "clover",
  "density": 220,
  "tuft_blades": 1,
  "mesh": [
    { "file": "clover_1.glb", "weight": 16 },
    { "file": "clover_2.glb", "weight": 3 },
    { "file": "clover_3.glb", "weight": 1 }
  ],
  "look": {
    "height": 0.15,
    "height_variation": 0.25,
    "bend": 0.12,
    "upright": 0,
    "curve": 2,
    "clumping": 0.2,
    "tip_color": "#ffffff",
    "shade_variation": 0.15,
    "dryness": 0,
    "patchiness": 0.3,
    "translucency": 0.35,
    "sheen": 0.1,
    "stiffness": 0.85,
    "root_shade": 0.5,
    "mesh_detail": 1.5
  }
}
)";

} // namespace

const Design kClover{{"clover", "A carpet of clover with white and pink heads", kCloverText}, 3, buildClover};

} // namespace grassbake::plants
