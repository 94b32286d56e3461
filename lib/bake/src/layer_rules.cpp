#include "layer_rules.h"

#include "ground_checks.h"

#include "bake/avoidance.h"
#include "base/checksum.h"
#include "base/text.h"

#include <fmt/format.h>

namespace grassbake {
namespace {

using Kind = Varying::Kind;

/// What the rules of one layer share between its grounds.
struct LayerContext {
    const Recipe& recipe;
    size_t layer;
    const World& world;
    const Grid& grid;
    MadeImages& images;
    std::vector<AvoidedLayer> avoided; ///< with no factors yet
};

/// The layers whose factors `layer` avoids, and in turn those that they do.
std::vector<AvoidedLayer> findAvoided(const Recipe& recipe, size_t layer, const World& world) {
    if (recipe.layers[layer].avoid.empty())
        return {};
    std::vector<size_t> order = avoidOrder(recipe);
    std::vector<bool> isAvoided(order.size());
    std::for_each(order.rbegin(), order.rend(), [&](size_t each) {
        for (const Avoid& avoid : recipe.layers[each].avoid)
            if ((each == layer || isAvoided[each]) && !avoid.isOfRoots())
                isAvoided[avoidedLayer(recipe, recipe.layers[each], avoid)] = true;
    });
    std::erase_if(order, [&](size_t each) { return !isAvoided[each]; });

    std::vector<AvoidedLayer> avoided;
    for (const size_t each : order) {
        const auto growsOn = std::make_shared<std::vector<bool>>(world.ground().size());
        for (const auto& surface : world.groundFor(recipe.layers[each]))
            (*growsOn)[surface->number] = true;
        avoided.push_back({each, growsOn, lowestUp(recipe.layers[each].slopeLimit())});
    }
    return avoided;
}

/// Turns a layer's rules into factors, and those of the layers that it avoids.
class RulesBuilder {
public:
    RulesBuilder(const LayerContext& context, size_t groundIndex, std::vector<const Surface*> surfaces)
        : context_(context), recipe_(context.recipe), ground_(recipe_.ground[groundIndex]), groundIndex_(groundIndex),
          surfaces_(std::move(surfaces)) {}

    GroundRules build() && {
        rules_.avoided = context_.avoided;
        for (uint32_t index = 0; index < rules_.avoided.size(); ++index)
            addAvoided(index);

        layer_ = context_.layer;
        checked_ = surfaces_;
        if (ground_.heightmap && ground_.heightmap->holes)
            addMap(ruleNamed("map"), lookUp(placeHoles(ground_)), "holes");
        rules_.firstPaintable = factors_.size();
        if (ground_.displacement)
            rules_.displacement = lookUp(ground_.displacement->map, 0);
        addFactors();
        addShapes(ruleNamed("blocker"), {0, static_cast<uint32_t>(recipe_.blockers.size())});
        addClearings();
        rules_.factors = std::move(factors_);

        if (layer().sizeMap)
            rules_.size = lookUp(*layer().sizeMap, groundIndex_);
        if (layer().combMap)
            rules_.comb =
                lookUp(*layer().combMap, context_.images.directions(layer().combMap->images.at(groundIndex_)));
        if (layer().colorMap)
            addColorMap(*layer().colorMap, layer().colorMap->images.at(groundIndex_));
        else if (layer().colorFromGround)
            addGroundColors();
        rules_.stepsWithVaryings = countStepsWithVaryings();
        return std::move(rules_);
    }

private:
    [[nodiscard]] const LayerRecipe& layer() const { return recipe_.layers[layer_]; }

    [[nodiscard]] size_t countStepsWithVaryings() const {
        if (rules_.size || rules_.comb || !rules_.colors.empty() || layer().tuftBlades > 1)
            return SIZE_MAX;
        const auto last = std::find_if(rules_.factors.rbegin(), rules_.factors.rend(), [](const Factor& factor) {
            return std::holds_alternative<Lookup>(factor.field) || std::holds_alternative<LayersField>(factor.field);
        });
        return static_cast<size_t>(rules_.factors.rend() - last);
    }

    void addAvoided(uint32_t index) {
        AvoidedLayer& other = rules_.avoided[index];
        const auto growsOn = [&](const Surface* surface) { return (*other.growsOn)[surface->number]; };
        layer_ = other.layer;
        if (!std::ranges::all_of(surfaces_, growsOn) ||
            layer().slopeLimit() < recipe_.layers[context_.layer].slopeLimit())
            factors_.push_back({ruleNamed("avoid"), Lookup{attributeOf({Kind::Grows, index})}});
        if (std::ranges::any_of(surfaces_, growsOn))
            addFactors();
        other.factors = std::exchange(factors_, {});
    }

    void addFactors() {
        forEachRuleRow(layer(), [&](Rule rule, std::string_view /*key*/, const auto& member) {
            if constexpr (requires { member.has_value(); }) {
                if (member)
                    add(rule, *member);
            } else if (!member.empty()) {
                add(rule, member);
            }
        });
    }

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

    Lookup lookUp(const MapLookup& map, const Image& image) {
        requireUvsForMap(ground_, checked_, map);
        return lookUp(placeMap(map, image, ground_));
    }

    Lookup lookUp(const MapLookup& map, size_t image) { return lookUp(map, map.images.at(image)); }

    void addMap(Rule rule, Lookup lookup, std::string label) {
        if (layer_ == context_.layer && layer().tuftBlades > 1)
            lookup.rateAttribute = attributeOf({Kind::UvPerMetre, lookup.attribute});
        factors_.push_back({rule, lookup, std::move(label)});
    }

    void addShapes(Rule rule, RuleRange range) {
        ShapesField field{range};
        bool isFirst = true;
        for (const PlacedRule& each : context_.world.rules().subspan(range.first, range.end - range.first))
            if (each.unites)
                field.farAway = std::max(std::exchange(isFirst, false) ? 0 : field.farAway, each.ramp(kFarAway));
        if (range.end > range.first)
            factors_.push_back({rule, field});
    }

    void addClearings() {
        for (const Avoid& avoid : layer().avoid)
            if (avoid.isOfRoots())
                factors_.push_back({ruleNamed("avoid"),
                                    RootsField{avoidedLayer(recipe_, layer(), avoid), shapeRuleOf(avoid)},
                                    "roots of " + avoid.layer});
    }

    // How each row of kRules becomes factors.

    void add(Rule rule, const SlopeRange& range) {
        const Ramp ramp = rampBetween(range.min > 0 ? range.min : -HUGE_VAL, range.max, range.soft);
        factors_.push_back({rule, Lookup{attributeOf({Kind::Slope}), {}, ramp.with(range.invert, range.strength)}});
    }

    void add(Rule rule, const AltitudeRange& range) {
        const double unit = context_.grid.stepsPerMetre;
        const Ramp ramp = rampBetween(range.min * unit, range.max * unit, range.soft * unit);
        factors_.push_back({rule, Lookup{kAttributeY, {}, ramp.with(range.invert, range.strength)}});
    }

    void add(Rule rule, const std::vector<MapLookup>& maps) {
        for (const MapLookup& map : maps)
            addMap(rule, lookUp(map, groundIndex_), map.file.empty() ? map.name : toUtf8(map.file.filename()));
    }

    void add(Rule rule, const VertexColorFactor& factor) {
        if (ground_.heightmap)
            throw Error("heightmap-no-color", toUtf8(ground_.file) + ": a heightmap has no vertex colours",
                        "Give the layer a visibility map in place of \"vertex_color\", or \"include\" only meshes.");
        for (const Surface* surface : checked_)
            if (surface->mesh->colorSet(factor.set).empty())
                throw Error("mesh-no-color",
                            fmt::format("{}: mesh \"{}\" has no {}", toUtf8(ground_.file), surface->mesh->name,
                                        factor.set == 0 ? "vertex colours" : fmt::format("colour set {}", factor.set)),
                            "Export the mesh with its colours, or exclude it from the layer.");
        const uint32_t attribute = attributeOf({Kind::VertexColor, static_cast<uint32_t>(factor.channel), factor.set});
        factors_.push_back({rule, Lookup{attribute, {}, rampOf(factor.remap).with(false, factor.strength)}});
    }

    void add(Rule rule, const Noise& noise) {
        const MapProjection projection{.fromAbove = true, .size = glm::dvec2(noise.size * kNoisePatchesAcross)};
        const uint64_t salt =
            noise.name.empty() ? layerHash(layer()) : Digest().addRange(lowerCase(noise.name)).value();
        const Sampler sampler{context_.images.noise(static_cast<uint32_t>(salt)), {Wrap::Repeat, Wrap::Repeat}};
        const Ramp ramp = rampCovering(noise.coverage, noise.soft).with(noise.invert, noise.strength);
        factors_.push_back({rule, lookUp({projection, sampler, ramp}), noise.name});
    }

    void add(Rule rule, const std::vector<Near>& nears) {
        const uint32_t first = context_.world.rulesOf(layer_).first;
        addShapes(rule, {first, first + static_cast<uint32_t>(nears.size())});
    }

    void add(Rule rule, const std::vector<Blocker>& blockers) {
        const uint32_t end = context_.world.rulesOf(layer_).end;
        addShapes(rule, {end - static_cast<uint32_t>(blockers.size()), end});
    }

    void add(Rule rule, const std::vector<Avoid>& avoids) {
        LayersField sum{.ramp = Ramp().with(true, 1)};
        std::vector<std::string_view> names;
        for (const Avoid& avoid : avoids) {
            if (avoid.isOfRoots())
                continue;
            const auto other =
                std::ranges::find(rules_.avoided, avoidedLayer(recipe_, layer(), avoid), &AvoidedLayer::layer);
            const auto index = static_cast<size_t>(other - rules_.avoided.begin());
            if (avoid.invert) {
                factors_.push_back({rule, LayersField{{{index, 1}}, Ramp().with(false, avoid.strength)}, avoid.layer});
                continue;
            }
            sum.terms.push_back({index, static_cast<float>(avoid.strength)});
            names.push_back(avoid.layer);
        }
        if (!names.empty())
            factors_.push_back({rule, sum, fmt::to_string(fmt::join(names, ", "))});
    }

    void add(Rule rule, const Paint& paint) { factors_.push_back({rule, PaintField{&paint}}); }

    void add(Rule rule, const RowPattern& rows) {
        const glm::dvec3 count = glm::dvec3(-rows.offset, cosSinDegrees(rows.bearing)) / rows.spacing;
        factors_.push_back(
            {rule, RowsField{count, rampCovering(rows.coverage, rows.soft).with(rows.invert, rows.strength)}});
    }

    void addColorMap(const MapLookup& map, const Image& image) {
        const Lookup lookup = lookUp(map, context_.images.srgb(image, glm::vec3(1)));
        rules_.colorAttribute = lookup.attribute;
        rules_.colors.push_back(lookup.sampler);
    }

    void addGroundColors() {
        if (ground_.heightmap && ground_.heightmap->color.empty())
            throw Error("heightmap-no-color", toUtf8(ground_.file) + ": this heightmap has no colour to take",
                        R"(Give it a "color" image, or the layer a "color_map".)");
        if (ground_.heightmap)
            return addColorMap({}, ground_.textures.at(0));
        rules_.colorAttribute = attributeOf({Kind::TextureUv});
        rules_.colors.resize(ground_.scene->materials.size());
        for (const Surface* surface : surfaces_) {
            const Mesh* mesh = surface->mesh;
            const Material& material = ground_.scene->materials[mesh->material];
            const Image& texture = ground_.textures.at(mesh->material);
            if (texture.pixels)
                requireUvs(ground_, *mesh, material.uvSet, "its base colour texture");
            if (Sampler& sampler = rules_.colors[mesh->material]; !sampler.image.pixels)
                sampler = checked({context_.images.srgb(texture, material.baseColor), material.wrap});
            if (!mesh->colors.empty())
                rules_.tintAttribute = attributeOf({Kind::VertexTint});
        }
    }

    const LayerContext& context_;
    const Recipe& recipe_;
    const Ground& ground_;
    size_t groundIndex_;
    std::vector<const Surface*> surfaces_;
    GroundRules rules_;

    // Of the layer in hand.
    size_t layer_ = 0;
    std::vector<const Surface*> checked_; ///< for what it needs of them; none if it is avoided, and so checks its own
    std::vector<Factor> factors_;
};

} // namespace

const Varying& GroundRules::varyingAt(uint32_t attribute) const {
    const Varying* varying = varyings.data();
    for (uint32_t first = kFirstLayerAttribute; first < attribute; ++varying)
        first += varying->attributeCount();
    return *varying;
}

uint64_t layerHash(const LayerRecipe& layer) {
    return checksum(std::as_bytes(std::span(layer.name)), layer.seed);
}

std::vector<GroundRules> makeRules(const Recipe& recipe, size_t layerIndex, const World& world,
                                   const Surfaces& surfaces, const Grid& grid, MadeImages& images) {
    const LayerRecipe& layer = recipe.layers[layerIndex];
    std::vector<std::vector<const Surface*>> byGround(recipe.ground.size());
    for (const auto& surface : surfaces)
        byGround[surface->owner].push_back(surface.get());
    const bool asksForWalls = layer.maxSlope.value_or(0) >= 90 || (layer.slope && layer.slope->min >= 60);
    for (size_t index = 0; !asksForWalls && index < byGround.size(); ++index)
        requireUpright(recipe.ground[index], byGround[index]);
    const LayerContext context{recipe, layerIndex, world, grid, images, findAvoided(recipe, layerIndex, world)};
    std::vector<GroundRules> rules(recipe.ground.size());
    for (size_t index = 0; index < rules.size(); ++index)
        if (!byGround[index].empty())
            rules[index] = RulesBuilder(context, index, std::move(byGround[index])).build();
    return rules;
}

} // namespace grassbake
