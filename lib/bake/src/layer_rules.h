#pragma once

#include "grid.h"
#include "made_images.h"
#include "placed_map.h"
#include "world.h"

#include "bake/baker.h"

#include <variant>

namespace grassbake {

/// A value that is known at a triangle's corners and interpolated to each candidate on it. setVarying(), in
/// corner_values.cpp, computes it. The blend is linear, so a direction goes as a vector and never as a bearing.
struct Varying {
    enum class Kind {
        Map,         ///< where a map is read, by `projection`
        TextureUv,   ///< where the material's base colour texture is read
        UvPerMetre,  ///< how fast the two attributes from `index` change along the ground
        VertexColor, ///< channel `index` of `colorSet`
        VertexTint,  ///< the first colour set, or white
        Slope,       ///< degrees
        Grows,       ///< 1 on the triangles that GroundRules::avoided[index] may grow on, and otherwise 0
    };

    Kind kind;
    uint32_t index = 0;
    uint32_t colorSet = 0;
    MapProjection projection;
    bool repeat = false;

    [[nodiscard]] uint32_t attributeCount() const {
        switch (kind) {
        case Kind::VertexColor:
        case Kind::Grows:
        case Kind::Slope: return 1;
        case Kind::Map:
        case Kind::TextureUv:
        case Kind::UvPerMetre: return 2;
        case Kind::VertexTint: return 3;
        }
        return 0;
    }
    bool operator==(const Varying&) const = default;
};

/// A map, or with no image the value of the attribute itself, through a ramp.
struct Lookup {
    uint32_t attribute = 0;
    Sampler sampler;
    Ramp ramp;
    uint32_t rateAttribute = 0; ///< of the map's UvPerMetre, if tufts must keep off its edges; else 0
};

/// Some Blockers, or a layer's Nears. Each has its own ramp.
struct ShapesField {
    RuleRange rules;
    float farAway = 1; ///< what those that unite give together, where none is in reach
};

/// The sum of some other layers' factors.
struct LayersField {
    struct Term {
        size_t avoided; ///< an index into GroundRules::avoided
        float weight;
    };

    std::vector<Term> terms;
    Ramp ramp;
};

/// The distance to the nearest root of another layer.
struct RootsField {
    size_t layer;
    ShapeRule rule;
};

/// How near the middle of a row a place is.
struct RowsField {
    glm::dvec3 rows; ///< counts them: at the world's origin, and per metre along X and Z
    Ramp ramp;
};

/// The layer's paint. It does not multiply, but lowers or raises the product so far.
struct PaintField {
    const Paint* paint;
};

/// One step in working out a layer's density: a number at each candidate, and a ramp that makes a factor of it.
struct Factor {
    Rule rule;
    std::variant<Lookup, ShapesField, LayersField, RootsField, RowsField, PaintField> field;
    std::string label; ///< tells it from others of its rule, for people
};

/// A layer whose factors are worked out at the candidates of one that avoids it.
struct AvoidedLayer {
    size_t layer;
    std::shared_ptr<const std::vector<bool>> growsOn; ///< by Surface::number
    double lowestUp;
    /// Without the level's blockers, and without clearings, so that the avoiding layer fills neither.
    std::vector<Factor> factors;
};

/// A layer's settings as they apply to one ground, in terms of attributes.
struct GroundRules {
    std::vector<Varying> varyings; ///< in the order of their attributes, from kFirstLayerAttribute
    uint32_t attributeCount = kFirstLayerAttribute;

    std::optional<Lookup> displacement;
    size_t firstPaintable = 0;         ///< among `factors`; paint cannot fill the holes in a heightmap
    std::vector<AvoidedLayer> avoided; ///< each after those that it avoids
    std::vector<Factor> factors;
    size_t stepsWithVaryings = 0; ///< no varying is read after so many `factors`; SIZE_MAX if finished roots need some
    std::optional<Lookup> size;
    std::optional<Lookup> comb; ///< of an image from directionImage()
    uint32_t colorAttribute = 0;
    std::vector<Sampler> colors; ///< none, one for a colour map, or one for each material
    std::optional<uint32_t> tintAttribute;

    /// The varying whose first attribute is `attribute`.
    [[nodiscard]] const Varying& varyingAt(uint32_t attribute) const;

    /// The colour sampler for a surface of this ground, or null.
    [[nodiscard]] const Sampler* colorFor(const Surface& surface) const {
        return colors.empty() ? nullptr : &colors[colors.size() > 1 ? surface.mesh->material : 0];
    }
};

/// Everything random about a layer follows from this, and so not from its place among the others.
[[nodiscard]] uint64_t layerHash(const LayerRecipe& layer);

/// For one layer, one for each of the recipe's grounds. Throws if one of `surfaces`, which it grows on, lacks the
/// UVs or colours that it needs.
[[nodiscard]] std::vector<GroundRules> makeRules(const Recipe& recipe, size_t layerIndex, const World& world,
                                                 const Surfaces& surfaces, const Grid& grid, MadeImages& images);

} // namespace grassbake
