#include "layer_rules.h"

#include "ground_checks.h"
#include "made_images.h"

#include <fmt/core.h>

#include <tuple>

namespace grassbake {
namespace {

using Kind = Varying::Kind;

/// Tiles of ground often share one large colour image, which is then converted once.
class SrgbImages {
public:
    const Image& of(const Image& image, glm::vec3 tint) {
        Image& converted = converted_[{image.pixels.get(), tint.r, tint.g, tint.b}];
        if (!converted.pixels)
            converted = srgbImage(image, tint);
        return converted;
    }

private:
    std::map<std::tuple<const void*, float, float, float>, Image> converted_;
};

/// What the rules of one layer share between its grounds.
struct LayerContext {
    const LayerRecipe& layer;
    const Grid& grid;
    Image noise;
    mutable SrgbImages srgbImages;
};

/// A rule becomes factors. Each is a ramp over an attribute of the candidates, or over an image, with two attributes as
/// its UV.
class RulesBuilder {
public:
    RulesBuilder(const LayerContext& context, const Ground& ground, size_t groundIndex,
                 std::vector<const Surface*> surfaces)
        : context_(context), ground_(ground), groundIndex_(groundIndex), surfaces_(std::move(surfaces)) {}

    GroundRules build() && {
        const LayerRecipe& layer = context_.layer;
        if (ground_.heightmap && ground_.heightmap->holes)
            addMap(ruleNamed("map"), lookUp(placeHoles(ground_)));
        if (ground_.displacement)
            rules_.displacement = lookUp(ground_.displacement->map, 0);
        forEachRule(layer, [&](Rule rule, std::string_view /*key*/, const auto& settings) { add(rule, settings); });
        if (layer.sizeMap)
            rules_.size = lookUp(*layer.sizeMap, groundIndex_);
        if (layer.colorMap)
            addColorMap(*layer.colorMap);
        else if (layer.colorFromGround)
            addGroundColors();
        return std::move(rules_);
    }

private:
    uint32_t attributeOf(const Varying& wanted) {
        uint32_t attribute = kFirstLayerAttribute;
        for (const Varying& varying : rules_.varyings) {
            if (varying == wanted)
                return attribute;
            attribute += varying.attributeCount();
        }
        rules_.varyings.push_back(wanted);
        rules_.attributeCount += wanted.attributeCount();
        return attribute;
    }

    /// Vector code finds texels by signed 32-bit offsets.
    [[nodiscard]] Sampler checked(Sampler sampler) const {
        if (sampler.image.byteSize() > INT32_MAX)
            throw Error("map-too-large", fmt::format("{}: one of its maps is over 2 GiB", toUtf8(ground_.file)),
                        "Use a smaller map, or split the ground into tiles with a map each.");
        return sampler;
    }

    Lookup lookUp(const PlacedMap& map) {
        const bool repeat = map.projection.fromAbove && map.sampler.repeats();
        return {attributeOf({.kind = Kind::Map, .projection = map.projection, .repeat = repeat}), checked(map.sampler),
                map.ramp};
    }

    Lookup lookUp(const MapLookup& map, size_t image) {
        requireUvsForMap(ground_, surfaces_, map);
        return lookUp(placeMap(map, map.images.at(image), ground_));
    }

    void addMap(Rule rule, const Lookup& lookup) {
        const uint32_t rateAttribute =
            context_.layer.tuftBlades > 1 ? attributeOf({Kind::UvPerMetre, lookup.attribute}) : 0;
        rules_.factors.push_back({rule, lookup, rateAttribute});
    }

    template <class Quantity>
    void addRange(Rule rule, uint32_t attribute, const SoftRange<Quantity>& range, double unit, double lowestValue) {
        if (range.min > lowestValue)
            rules_.factors.push_back({rule, {attribute, {}, rampTo(range.min * unit, range.soft * unit)}});
        if (range.max < HUGE_VAL)
            rules_.factors.push_back({rule, {attribute, {}, rampTo(range.max * unit, -range.soft * unit)}});
    }

    void add(Rule rule, const SlopeRange& range) {
        addRange(rule, attributeOf({Kind::Slope}), range, /*unit=*/1, /*lowestValue=*/0);
    }

    void add(Rule rule, const MapLookup& map) { addMap(rule, lookUp(map, groundIndex_)); }

    void add(Rule rule, const AltitudeRange& range) {
        addRange(rule, kAttributeY, range, context_.grid.stepsPerMetre, -HUGE_VAL);
    }

    void add(Rule rule, const VertexColorFactor& factor) {
        if (ground_.heightmap)
            throw Error("heightmap-no-color", toUtf8(ground_.file) + ": a heightmap has no vertex colours",
                        "Give the layer a visibility map in place of \"vertex_color\", or \"include\" only meshes.");
        for (const Surface* surface : surfaces_)
            if (surface->mesh->colorSet(factor.set).empty())
                throw Error("mesh-no-color",
                            fmt::format("{}: mesh \"{}\" has no {}", toUtf8(ground_.file), surface->mesh->name,
                                        factor.set == 0 ? "vertex colours" : fmt::format("colour set {}", factor.set)),
                            "Export the mesh with its colours, or exclude it from the layer.");
        const uint32_t attribute = attributeOf({Kind::VertexColor, static_cast<uint32_t>(factor.channel), factor.set});
        rules_.factors.push_back({rule, {attribute, {}, rampOf(factor.remap)}});
    }

    void add(Rule rule, const Noise& noise) {
        const MapProjection projection{.fromAbove = true, .size = glm::dvec2(noise.size * kNoisePatchesAcross)};
        const double soft = std::min({noise.soft, 2 * noise.coverage, 2 * (1 - noise.coverage)});
        const Ramp ramp = rampTo(1 - noise.coverage + soft / 2, soft);
        rules_.factors.push_back({rule, lookUp({projection, {context_.noise, {Wrap::Repeat, Wrap::Repeat}}, ramp})});
    }

    void add(Rule /*rule*/, const auto& /*settings*/) {}

    void addColorMap(const MapLookup& map) {
        requireUvsForMap(ground_, surfaces_, map);
        const Lookup lookup =
            lookUp(placeMap(map, context_.srgbImages.of(map.images.at(groundIndex_), glm::vec3(1)), ground_));
        rules_.colorAttribute = lookup.attribute;
        rules_.colors.push_back(lookup.sampler);
    }

    void addGroundColors() {
        if (ground_.heightmap)
            throw Error("heightmap-no-color",
                        fmt::format("{}: a heightmap has no material to take a colour from", toUtf8(ground_.file)),
                        "Give the layer a colour map instead.");
        rules_.colorAttribute = attributeOf({Kind::TextureUv});
        rules_.colors.resize(ground_.scene->materials.size());
        for (const Surface* surface : surfaces_) {
            const Mesh* mesh = surface->mesh;
            const Material& material = ground_.scene->materials[mesh->material];
            const Image& texture = ground_.textures.at(mesh->material);
            if (texture.pixels)
                requireUvs(ground_, *mesh, material.uvSet, "its base colour texture");
            if (Sampler& sampler = rules_.colors[mesh->material]; !sampler.image.pixels)
                sampler = checked({context_.srgbImages.of(texture, material.baseColor), material.wrap});
            if (!mesh->colors.empty())
                rules_.tintAttribute = attributeOf({Kind::VertexTint});
        }
    }

    const LayerContext& context_;
    const Ground& ground_;
    size_t groundIndex_;
    std::vector<const Surface*> surfaces_;
    GroundRules rules_;
};

} // namespace

const Varying& GroundRules::varyingAt(uint32_t attribute) const {
    const Varying* varying = varyings.data();
    for (uint32_t first = kFirstLayerAttribute; first < attribute; ++varying)
        first += varying->attributeCount();
    return *varying;
}

std::vector<GroundRules> makeRules(const Recipe& recipe, const LayerRecipe& layer, const Surfaces& surfaces,
                                   const Grid& grid, uint32_t salt) {
    std::vector<std::vector<const Surface*>> byGround(recipe.ground.size());
    for (const auto& surface : surfaces)
        byGround[surface->owner].push_back(surface.get());
    const bool asksForWalls = layer.maxSlope.value_or(0) >= 90 || (layer.slope && layer.slope->min >= 60);
    for (size_t index = 0; !asksForWalls && index < byGround.size(); ++index)
        requireUpright(recipe.ground[index], byGround[index]);
    const LayerContext context{layer, grid, layer.noise ? noiseImage(salt) : Image{}};
    std::vector<GroundRules> rules(recipe.ground.size());
    for (size_t index = 0; index < rules.size(); ++index)
        if (!byGround[index].empty())
            rules[index] = RulesBuilder(context, recipe.ground[index], index, std::move(byGround[index])).build();
    return rules;
}

} // namespace grassbake
