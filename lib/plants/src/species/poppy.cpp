// The field poppy: scarlet bowls on bare stems, over cut leaves, with a nodding bud or a seed pod.

#include "catalogue.h"

#include "scene/exact_math.h"

namespace grassbake::plants {
namespace {

/// Four crumpled petals in two pairs, each with a black blotch, around a ring of stamens and the young pod.
void addPoppyFlower(Model& model, const Frame& neck, double radius, double depth, Dice dice) {
    const Color black = rgb(0x140A12);
    const Color crimson = rgb(0xB01008);
    const Color scarlet = rgb(0xD8200A);
    const Curve axis{neck, depth};
    if (model.lod() == 2)
        return model.tube(axis, 5, {{-0.3, 0, crimson}, {1, radius, glm::mix(crimson, scarlet, 0.6)}});
    if (model.lod() == 1) {
        model.tube(axis, 7, {{0, 0, crimson}, {0.15, 0.5 * radius, crimson}, {0.95, 0.97 * radius, scarlet}});
        return model.tube(axis, 5, {{0.2, 0.33 * radius, black}, {0.45, 0, black}});
    }

    const std::array bowl{Ring{0.05, 0.24, black}, Ring{0.22, 0.54, crimson}, Ring{1, 1, scarlet}};
    for (int petal = 0; petal < 4; ++petal) {
        const bool isInner = petal % 2 == 1;
        model.sheet(2, 10, [&](int row, int column) {
            const Ring& ring = bowl[static_cast<size_t>(row)];
            const glm::dvec2 rim = cosSinDegrees(16.0 * (column - 5)); // the petal's outline is an arc
            const double rounded = row == 2 ? 0.68 + 0.32 * rim.x : 1;
            const double crumple = row * dice[petal][column].between(-0.5, 0.5);
            const double height = depth * ring.along * (rounded * rounded + 0.1 * crumple) * (isInner ? 1.15 : 0.85);
            const double reach = radius * ring.radius * rounded * (isInner ? 0.92 : 1.08);
            return Point{neck.turned(90 * petal + 62 * rim.y).point(0, height, reach),
                         ring.color * (0.9 + 0.2 * crumple)};
        });
    }
    model.tube(axis, 6, {{-0.03, 0, black}, {0.07, 0.3 * radius, black}});
    model.tube({neck, 0.015}, 5, {{0, 0.004, black}, {0.8, 0.0055, rgb(0x546438)}, {1, 0, rgb(0xB4BC74)}});
    for (int index = 0; index < 24; ++index)
        model.tube({neck.turned(kGoldenAngle * index).tilted(30 + index), 0.02}, 2,
                   {{0, 0, black}, {1, 0.0006, black}});
}

/// A bud, or a seed pod.
void addPoppyKnob(Model& model, const Curve& axis, Color cap) {
    const Color sage = rgb(0x84A048);
    if (model.lod() == 0)
        model.tube(axis, 5, {{0, 0, sage}, {0.3, 0.0065, sage}, {0.8, 0.0065, sage}, {1, 0, cap}});
    else if (model.lod() == 1)
        model.tube(axis, 2, {{0, 0, sage}, {0.5, 0.009, sage}, {1, 0, cap}});
}

/// A midrib with pointed lobes on both sides.
void addPoppyLeaf(Model& model, const Curve& midrib, const Skin& skin) {
    if (model.lod() > 0)
        return model.leaf(midrib, lance, {0.095 * midrib.length, glm::mix(skin.root, skin.tip, 0.2), skin.tip},
                          model.byLod(0, 2, 1));
    model.leaf(midrib, lance, skin, 3);
    for (int index = 0; index < 6; ++index) {
        const double along = 0.25 + 0.095 * index;
        const Curve lobe{midrib.at(along).swung(index % 2 == 0 ? 42 : -42), 0.3 * midrib.length * lance(along)};
        const Color color = glm::mix(skin.root, skin.tip, along);
        model.tube(lobe, 2, {{0, 0, color}, {0.45, 0.85 * skin.radius, color}, {1, 0, skin.tip}});
    }
}

void buildPoppy(Model& model, int variant, Dice dice) {
    const Color green = rgb(0x446420);
    const Color sage = rgb(0x84A048);
    const Skin stemSkin{0.0018, green, sage};
    const Curve stem{Frame().tilted(3), 0.58 - 0.05 * variant, 18.0 + 16 * variant, 4};
    model.stem(stem, stemSkin, 4);
    addPoppyFlower(model, stem.at(1), 0.05 - 0.003 * variant, variant == 1 ? 0.042 : 0.03, dice[0]);

    const Frame foot = Frame().turned(150).tilted(9);
    if (variant == 1) {
        const Curve stalk{foot, 0.56, -8};
        model.stem(stalk, stemSkin, 2);
        addPoppyKnob(model, {stalk.at(1), 0.02}, rgb(0x504038));
    } else {
        const Curve hook{foot, 0.46, 170, 9};
        model.stem(hook, stemSkin, 5);
        addPoppyKnob(model, {hook.at(1), 0.03}, sage);
    }

    for (int index = 0; index < 4; ++index) {
        const Dice own = dice[1][index];
        const Frame node = stem.at(0.02 + 0.09 * index).turned(kGoldenAngle * index).tilted(own[0].between(25, 45));
        addPoppyLeaf(model, {node, 0.24 - 0.025 * index, own[1].between(25, 60)}, {0.0075, green, rgb(0x688830)});
    }
}

constexpr std::string_view kPoppyText = R"({
  "name": "poppy",
  "density": 45,
  "tuft_blades": 1,
  "mesh": [
    { "file": "poppy_1.glb", "weight": 3 },
    { "file": "poppy_2.glb", "weight": 2 },
    { "file": "poppy_3.glb", "weight": 2 }
  ],
  "look": {
    "height": 0.62,
    "height_variation": 0.25,
    "bend": 0.12,
    "upright": 0.8,
    "curve": 2,
    "clumping": 0.2,
    "tip_color": "#ffffff",
    "shade_variation": 0.15,
    "dryness": 0,
    "patchiness": 0.3,
    "translucency": 0.7,
    "sheen": 0,
    "stiffness": 0.7,
    "root_shade": 0.4,
    "mesh_detail": 0.95
  }
}
)";

} // namespace

const Design kPoppy{{"poppy", "Scarlet field poppies with buds and seed pods", kPoppyText}, 3, buildPoppy};

} // namespace grassbake::plants
